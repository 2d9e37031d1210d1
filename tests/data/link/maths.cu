// What kernel.cu leaves to another file.

__constant__ float gain = 2;

static __device__ __noinline__ float adjust(float x) { return x * 3; }
template <int N> __device__ __noinline__ float times(float x) { return x * N; }

// It needs more registers, stack and shared memory than the kernel that calls it.
__device__ float weigh(float x, int index) {
    __shared__ float slots[32];
    float table[40];
    for (int j = 0; j < 40; ++j)
        table[j] = adjust(x + j);
    slots[index] = table[index];
    __syncthreads();
    if (index == 0)
        printf("maths\n");
    return times<1>(slots[index]);
}
