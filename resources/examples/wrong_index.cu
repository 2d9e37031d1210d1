// Two products of n x n matrices. The second has no
// fault, and is wrong all the same. Run the first, pin
// its results, run the second, and ask who wrote a red cell.

__global__ void plain(int n, const float* a, const float* b, float* c) {
    int col = blockIdx.x * 16 + threadIdx.x;
    int row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

__global__ void tiled(int n, const float* a, const float* b, float* c) {
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * 16 + x;
    int row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int k0 = 0; k0 < n; k0 += 16) {
        as[y][x] = a[row * n + k0 + x];
        bs[y][x] = b[col * n + k0 + y];
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}
