// Kernels for the tests of launching on OpenCL.

__kernel void saxpy(int n, float a, __global const float* x, __global float* y) {
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

__kernel __attribute__((reqd_work_group_size(8, 2, 1)))
void mirror(__global int* out, __local int* pool, __constant int* offset) {
    int own = get_local_id(1) * 8 + get_local_id(0);
    pool[own] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[own] = pool[15 - own] + *offset;
}

__kernel void poke(__global int* out, long index) {
    out[index] = 7;
}

// With its flag set, as a run leaves it, this takes about 10 s.
__kernel void once(__global int* flag, __global float* out) {
    printf("flag %d\n", *flag);
    float x = *out;
    for (long steps = 4000000000L * *flag; steps > 0; --steps)
        x = x * 0.5f + 1;
    *out = x;
    *flag = 1;
}
