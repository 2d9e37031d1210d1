// Transposes of a 256×256 matrix by blocks of 32×8 threads, and accesses of other widths and strides.
constexpr int size = 256;

extern "C" __global__ void naive(float* out, const float* in) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int row = 0; row < 32; row += 8)
        out[x * size + y + row] = in[(y + row) * size + x];
}

template <int padding>
__device__ void throughTile(float* out, const float* in) {
    __shared__ float tile[32][32 + padding];
    for (int row = threadIdx.y; row < 32; row += 8)
        tile[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * size + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += 8)
        out[(blockIdx.x * 32 + row) * size + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][row];
}

extern "C" __global__ void tiled(float* out, const float* in) { throughTile<0>(out, in); }
extern "C" __global__ void padded(float* out, const float* in) { throughTile<1>(out, in); }

template <typename Element, int stride>
__device__ void strided(float* out, const float* in) {
    __shared__ Element staged[256 * stride];
    const int thread = threadIdx.y * 32 + threadIdx.x;
    staged[thread * stride] = reinterpret_cast<const Element*>(in)[thread * stride + 1];
    __syncthreads();
    reinterpret_cast<Element*>(out)[(blockIdx.y * 8 + blockIdx.x) * 256 + thread] = staged[(thread ^ 32) * stride];
}

extern "C" __global__ void strided_bytes(float* out, const float* in) { strided<char, 8>(out, in); }
extern "C" __global__ void strided_doubles(float* out, const float* in) { strided<double, 2>(out, in); }
extern "C" __global__ void strided_vectors(float* out, const float* in) { strided<float4, 4>(out, in); }
