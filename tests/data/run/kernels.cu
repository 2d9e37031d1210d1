// Kernels for the tests of launching. Each runs on a GPU and on the emulator.

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = globalIndex();
    if (i < n)
        y[i] = a * x[i] + y[i];
}

// It leaves its bounds to the guard.
__global__ void count(int* out, int width) {
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + globalIndex()] += 1; // counted
}

#ifndef EACH
#define EACH 4
#endif

__global__ void several(int* out) {
    for (int k = 0; k < EACH; ++k)
        out[globalIndex() * EACH + k] += 1;
}

__global__ void __launch_bounds__(96) bounded(int* out) { *out = blockDim.x; }

__constant__ float weights[4] = {1, 1, 1, 1};
__device__ int calls = 100;

__global__ void weigh(float* out) {
    for (int k = 0; k < 4; ++k)
        out[k] = weights[k];
    out[4] = ++calls;
}

struct Mixed {
    char flag;
    double scale;
    int offset;
};

__global__ void unpack(Mixed mixed, const float* optional, double* out) {
    out[0] = mixed.flag;
    out[1] = mixed.scale;
    out[2] = mixed.offset;
    out[3] = optional == nullptr;
}

__global__ void greet(int number) { printf("thread %d has %d\n", threadIdx.x, number); }

// Passes each thread's index through the far end of the dynamic shared memory.
__global__ void mirror(int* out, int words) {
    extern __shared__ int pool[];
    pool[words - 1 - threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = pool[words - blockDim.x + threadIdx.x];
}

__global__ void poke(int* out, long long index) {
    out[index] = 7; // poked
}

__global__ void insist(int limit) {
    assert(threadIdx.x < limit);
}

// Far longer than any test waits, but not for ever: about 10 s on a GPU.
__global__ void linger(float* out) {
    float x = *out;
    for (long long step = 0; step < 4000000000LL; ++step)
        x = x * 0.5f + 1;
    *out = x;
}

// A second run without its first inputs fails the assertion.
__global__ void once(int* flags) {
    assert(flags[threadIdx.x] == 0 && calls == 100);
    flags[threadIdx.x] = 1;
    __syncthreads();
    calls = 0;
    printf("once\n");
}
