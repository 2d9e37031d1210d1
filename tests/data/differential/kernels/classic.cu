// Everyday kernels on shared memory, warp collectives and atomics.

#define KERNEL extern "C" __global__ void

constexpr unsigned allLanes = 0xffffffff;

__device__ int globalIndex() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

template <typename T>
__device__ T warpSum(T value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(allLanes, value, distance);
    return value;
}

template <typename T>
__device__ T blockSum(T value) {
    __shared__ T sums[32];
    value = warpSum(value);
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = value;
    __syncthreads();
    return warpSum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : T{});
}

KERNEL axpy(const float* x, const float* y, float* out, int n) {
    for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x)
        out[i] = 1.7f * x[i] + y[i];
}

KERNEL reduce_tree(const float* in, float* out, int n) {
    extern __shared__ float partial[];
    partial[threadIdx.x] = globalIndex() < n ? in[globalIndex()] : 0;
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}

KERNEL reduce_shuffle(const double* in, double* out) {
    const double sum = blockSum(in[globalIndex()]);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

KERNEL reduce_atomic(const float* in, float* out) {
    const float sum = warpSum(in[globalIndex()]);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, sum);
}

// The block that finishes last adds up the others' sums.
KERNEL reduce_last_block(const unsigned* in, volatile unsigned* sums, unsigned* finished) {
    __shared__ bool isLast;
    const unsigned sum = blockSum(in[globalIndex()]);
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = sum;
        __threadfence();
        isLast = atomicInc(finished, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (isLast) {
        const unsigned total = blockSum(threadIdx.x < gridDim.x ? sums[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            sums[gridDim.x] = total;
    }
}

KERNEL arg_max(const unsigned* in, unsigned long long* best) {
    const unsigned value = in[globalIndex()];
    if (value == __reduce_max_sync(allLanes, value))
        atomicMax(best, static_cast<unsigned long long>(value) << 32 | globalIndex());
}

KERNEL scan_double_buffer(const float* in, float* out) {
    __shared__ float rows[2][256];
    int row = 0;
    rows[0][threadIdx.x] = in[globalIndex()];
    for (int distance = 1; distance < 256; distance *= 2, row ^= 1) {
        __syncthreads();
        rows[row ^ 1][threadIdx.x] =
            rows[row][threadIdx.x] + (threadIdx.x >= distance ? rows[row][threadIdx.x - distance] : 0);
    }
    out[globalIndex()] = rows[row][threadIdx.x];
}

KERNEL scan_up_down(const uint2* in, uint2* out) {
    __shared__ unsigned tree[512];
    const int t = threadIdx.x;
    tree[2 * t] = in[globalIndex()].x;
    tree[2 * t + 1] = in[globalIndex()].y;
    for (int step = 1; step < 512; step *= 2) {
        __syncthreads();
        if (const int right = 2 * step * (t + 1) - 1; right < 512)
            tree[right] = right == 511 && step == 256 ? 0 : tree[right] + tree[right - step];
    }
    for (int step = 256; step > 0; step /= 2) {
        __syncthreads();
        if (const int right = 2 * step * (t + 1) - 1; right < 512) {
            const unsigned left = tree[right - step];
            tree[right - step] = tree[right];
            tree[right] += left;
        }
    }
    __syncthreads();
    out[globalIndex()] = {tree[2 * t], tree[2 * t + 1]};
}

KERNEL scan_warp(const unsigned long long* in, unsigned long long* out) {
    unsigned long long value = in[globalIndex()];
    for (int distance = 1; distance < 32; distance *= 2)
        if (const auto below = __shfl_up_sync(allLanes, value, distance); threadIdx.x % 32 >= distance)
            value += below;
    out[globalIndex()] = value;
}

KERNEL compact(const int* in, int* out, int* counts) {
    const int value = in[globalIndex()];
    const unsigned kept = __ballot_sync(allLanes, value > 0);
    if (value > 0)
        out[globalIndex() / 32 * 32 + __popc(kept & ((1u << threadIdx.x % 32) - 1))] = value;
    const int count = __syncthreads_count(value > 0);
    if (threadIdx.x == 0)
        counts[blockIdx.x] = count;
}

KERNEL histogram(const uchar4* in, unsigned* bins, int n) {
    __shared__ unsigned own[256];
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x) {
        const uchar4 bytes = in[i];
        atomicAdd(&own[bytes.x], 1);
        atomicAdd(&own[bytes.y], 1);
        atomicAdd(&own[bytes.z], 1);
        atomicAdd(&own[bytes.w], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
        atomicAdd(&bins[bin], own[bin]);
}

KERNEL histogram_match(const unsigned* in, unsigned* bins) {
    const unsigned bin = in[globalIndex()];
    if (const unsigned peers = __match_any_sync(allLanes, bin); __ffs(peers) - 1 == threadIdx.x % 32)
        atomicAdd(&bins[bin], __popc(peers));
}

KERNEL bitonic_sort(const float* in, float* out) {
    __shared__ float keys[512];
    const unsigned t = threadIdx.x;
    keys[t] = in[globalIndex()];
    for (unsigned run = 2; run <= 512; run *= 2)
        for (unsigned distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads();
            if (const unsigned other = t ^ distance; other > t && (keys[t] > keys[other]) == ((t & run) == 0)) {
                const float key = keys[t];
                keys[t] = keys[other];
                keys[other] = key;
            }
        }
    __syncthreads();
    out[globalIndex()] = keys[t];
}

KERNEL stencil(const float* in, float* out, int width, int height) {
    __shared__ float tile[18][18];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256) {
        const int x = min(max(int(blockIdx.x) * 16 + i % 18 - 1, 0), width - 1);
        const int y = min(max(int(blockIdx.y) * 16 + i / 18 - 1, 0), height - 1);
        tile[i / 18][i % 18] = in[y * width + x];
    }
    __syncthreads();
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    const int u = threadIdx.x + 1, v = threadIdx.y + 1;
    if (x < width && y < height)
        out[y * width + x] = 0.6f * tile[v][u] + 0.1f * (tile[v - 1][u] + tile[v + 1][u] + tile[v][u - 1] + tile[v][u + 1]);
}

__constant__ double weights[3] = {0.21, 0.58, 0.21};

KERNEL convolve_3d(const double* in, double* out) {
    const int x = threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
    double sum = 0;
    for (int tap = 0; tap < 27; ++tap)
        sum += weights[tap % 3] * weights[tap / 3 % 3] * weights[tap / 9] *
               in[(z + tap / 9) % 12 * 144 + (y + tap / 3 % 3) % 12 * 12 + (x + tap % 3) % 12];
    out[z * 144 + y * 12 + x] = sum;
}

KERNEL transpose_naive(const float* in, float* out, int n) {
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[globalIndex() * n + y] = in[y * n + globalIndex()];
}

template <int padding>
__device__ void transposeThroughTile(const float* in, float* out, int n) {
    __shared__ float tile[32][32 + padding];
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        tile[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * n + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        out[(blockIdx.x * 32 + row) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][row];
}

KERNEL transpose_tiled(const float* in, float* out, int n) {
    transposeThroughTile<0>(in, out, n);
}

KERNEL transpose_padded(const float* in, float* out, int n) {
    transposeThroughTile<1>(in, out, n);
}

KERNEL gemm_naive(const float* a, const float* b, float* c, int n) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y, column = globalIndex();
    if (row >= n || column >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

KERNEL gemm_tiled(const float* a, const float* b, float* c, int n) {
    __shared__ float left[16][16], right[16][16];
    const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = globalIndex();
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        left[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
        right[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

KERNEL layer_norm(const float* in, float* out) {
    const float value = in[globalIndex()];
    const float centred = value - blockSum(value) / blockDim.x;
    out[globalIndex()] = centred / sqrtf(blockSum(centred * centred) / blockDim.x + 1e-5f);
}

KERNEL n_body(const float4* bodies, float4* forces) {
    __shared__ float4 tile[64];
    const float4 own = bodies[globalIndex()];
    float4 force{};
    for (int block = 0; block < gridDim.x; ++block) {
        tile[threadIdx.x] = bodies[block * 64 + threadIdx.x];
        __syncthreads();
        for (const float4& other : tile) {
            const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            const float inverse = rsqrtf(x * x + y * y + z * z + 0.25f);
            const float pull = other.w * inverse * inverse * inverse;
            force = {force.x + x * pull, force.y + y * pull, force.z + z * pull, force.w + pull};
        }
        __syncthreads();
    }
    forces[globalIndex()] = force;
}

KERNEL library_math(const float* in, float* singles, double* doubles) {
    const float x = in[globalIndex()] * 20;
    const double y = x;
    singles[globalIndex()] = sinf(x * 1e5f) + expf(x / 20) + logf(fabsf(x)) + atan2f(x, 3) + erff(x) + fmodf(x, 0.7f);
    doubles[globalIndex()] = cos(y * 1e12) + exp(y / 20) + log(fabs(y)) + pow(fabs(y), 0.3) + cbrt(y) + tanh(y);
}
