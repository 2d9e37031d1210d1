extern "C" __global__ void product(float* c, const float* a, const float* b, int n) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// Keeps the checkers of shared memory busy, on a buffer whose size does not depend on the grid.
extern "C" __global__ void mirror(float* sums) {
    __shared__ float staged[128];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(sums, staged[126]);
}
