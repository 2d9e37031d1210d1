// One kernel for each piece of advice. With FOLLOWED=1, each does as its advice says, and gives the same results.

__global__ void uncoalesced(int n, const float* in, float* out) {
    int across = blockIdx.x * blockDim.x + threadIdx.x;
    int down = blockIdx.y * blockDim.y + threadIdx.y;
    int index = FOLLOWED ? down * n + across : across * n + down;
    out[index] = 2 * in[index]; // uncoalesced
}

__global__ void conflicts(int n, const float* in, float* out) {
    __shared__ float tile[32][32 + FOLLOWED];
    int x = blockIdx.x * 32, y = blockIdx.y * 32;
    for (int row = threadIdx.y; row < 32; row += 8)
        tile[row][threadIdx.x] = in[(y + row) * n + x + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += 8)
        out[(x + row) * n + y + threadIdx.x] = tile[threadIdx.x][row]; // bank-conflicts
}

__global__ void __launch_bounds__(FOLLOWED ? 256 : 1024, 1) spills(int n, float* data) {
    constexpr int N = 96;
    float v[N];
    data += blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
    for (int i = 0; i < N; ++i)
        v[i] = data[i * gridDim.x * blockDim.x];
#pragma unroll 1
    for (int step = 0; step < n; ++step)
#pragma unroll
        for (int i = 0; i < N; ++i)
            v[i] = 0.5f * (v[i] + v[(i + 1) % N]); // spill
#pragma unroll
    for (int i = 0; i < N; ++i)
        data[i * gridDim.x * blockDim.x] = v[i];
}

__global__ void localArray(int n, const unsigned* in, unsigned* out) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = in[thread];
#if FOLLOWED
    __shared__ unsigned all[32][256];
#define COUNT(bin) all[bin][threadIdx.x]
#else
    unsigned own[32];
#define COUNT(bin) own[bin]
#endif
    for (int bin = 0; bin < 32; ++bin)
        COUNT(bin) = 0;
    for (int i = 0; i < n; ++i) {
        state = state * 1664525 + 1013904223;
        ++COUNT(state >> 27); // local-array
    }
    for (int bin = 0; bin < 32; ++bin)
        state ^= COUNT(bin) << bin;
    out[thread] = state;
}

__global__ void doubles(int n, float* data) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    float value = data[thread];
    for (int i = 0; i < n; ++i)
#if FOLLOWED
        value = value * 0.3f + 0.1f;
#else
        value = value * 0.3 + 0.1; // double-arithmetic
#endif
    data[thread] = value;
}

// One element in four needs work.
__global__ void idleLanes(int n, float* data) {
    int first = blockIdx.x * blockDim.x;
    if (FOLLOWED ? threadIdx.x >= blockDim.x / 4 : threadIdx.x % 4 != 0)
        return;
    float* element = data + first + (FOLLOWED ? 4 * threadIdx.x : threadIdx.x);
    float value = *element;
    for (int i = 0; i < n; ++i)
        value = fmaf(value, 0.5f, 0.25f); // idle-lanes
    *element = value;
}

// The advice for this one is about its launch.
__global__ void scale(int n, const float* in, float* out) { // small-grid, small-block
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = 2 * in[i];
}
