// Five kernels for the debugger's tests. A comment "stop BLOCK THREAD VISIT: A; B" names expressions that must equal
// cuda-gdb's when that thread is about to execute its line for that time. record.py writes those to cuda-gdb.tsv.
#include <cuda_fp16.h>
#include <initializer_list>

#define KERNEL(name) extern "C" __global__ void name(float* out, const float* in, int n)

KERNEL(tiled) {
    __shared__ float left[8][8], right[8][8];
    int column = threadIdx.x % 8, row = threadIdx.x / 8;
    float sum = 0;
    for (int tile = 0; tile < n; ++tile) {
        left[row][column] = in[row * 16 + tile * 8 + column]; // stop 0 13 2: row; column; tile; sum; n
        right[row][column] = in[(tile * 8 + row) * 8 + column + blockIdx.x];
        __syncthreads();
        for (int k = 0; k < 8; ++k)
            sum += left[row][k] * right[k][column]; // stop 1 45 12: k; tile; sum; left[row]; right[k][column]
        __syncthreads(); // stop 0 63 1: sum; right
    }
    out[blockIdx.x * 64 + threadIdx.x] = sum; // stop 1 0 1: sum; in[5]; threadIdx.x + 2 * blockIdx.x
}

enum Shade { Dark, Light = 5 };

struct Particle {
    float3 place;
    short charge;
    unsigned isFree : 1;
    int level : 4;
    double history[2];
    Shade shade;
};

__device__ float energy(const Particle& particle, float4 field) {
    float total = particle.place.x * field.x + particle.charge * field.w; // stop 0 7 1: field; particle.charge
    return total + particle.history[1] * particle.level; // stop 1 40 1: total; particle.history; particle.level
}

KERNEL(particles) {
    int index = blockIdx.x * 64 + threadIdx.x;
    Particle particle{{in[index], 2, -3}, short(index - 20), unsigned(index & 1), index % 5 - 3, {0.1, index / 3.0}};
    particle.shade = index % 3 ? Light : Dark;
    Particle* own = &particle; // stop 0 11 1: particle; index
    float4 field = make_float4(0.5f, index, 0, in[n]);
    out[index] = energy(*own, field); // stop 1 3 1: own->place; own->shade; field.y
}

__device__ __forceinline__ float squared(float value) {
    float square = value * value;
    return square + 1; // stop 0 33 2: value; square
}

template <int POWER>
__device__ __forceinline__ float polynomial(float x) {
    float result = x;
    for (int step = 0; step < POWER; ++step)
        result = squared(result) - x; // stop 1 9 2: x; result; step
    return result;
}

__device__ int fibonacci(int depth) {
    if (depth < 2)
        return depth;
    int first = fibonacci(depth - 1);
    return first + fibonacci(depth - 2); // stop 0 5 3: depth; first
}

KERNEL(calls) {
    int index = blockIdx.x * 64 + threadIdx.x;
    float value = polynomial<2>(in[index]);
    int count = fibonacci(index % 7);
    out[index] = value + count; // stop 1 62 1: value; count
}

__constant__ int weights[4] = {3, -1, 4, 1};

KERNEL(branches) {
    int index = blockIdx.x * 64 + threadIdx.x;
    unsigned long long seed = index + 1;
    int counts[4] = {};
    int steps = 0;
    while (steps < index % 6) {
        seed = seed * 6364136223846793005ull + 1; // stop 0 35 4: seed; steps; counts
        if (seed >> 63) {
            int bin = seed >> 40 & 3;
            counts[bin] += weights[bin]; // stop 0 5 1: bin; weights; counts[bin]
        } else {
            counts[0] -= 2; // stop 1 1 1: steps; seed
        }
        ++steps;
    }
    out[index] = counts[0] + counts[1] * counts[2] + counts[3]; // stop 1 19 1: counts; steps
}

KERNEL(shuffles) {
    __shared__ __half2 pairs[2];
    int lane = threadIdx.x % 32;
    float total = in[blockIdx.x * 64 + threadIdx.x] * 3;
    for (int distance = 16; distance > 0; distance /= 2) {
        float other = __shfl_down_sync(~0u, total, distance);
        total += other; // stop 0 34 3: lane; distance; other; total
    }
    __half narrow = __float2half(total);
    const float* next = in + lane + 1;
    if (lane == 0)
        pairs[threadIdx.x / 32] = __half2(narrow, __float2half(*next)); // stop 1 32 1: narrow; *next; next[2]
    __syncthreads();
    double wide = __half2float(pairs[0].x) / 7.0; // stop 0 20 1: pairs[1].x; pairs[0].y
    out[blockIdx.x * 64 + threadIdx.x] = wide; // stop 1 50 1: wide; total
}

int main() {
    float *out, *in;
    cudaMallocManaged(&out, 128 * sizeof(float));
    cudaMallocManaged(&in, 256 * sizeof(float));
    for (int index = 0; index < 256; ++index)
        in[index] = index * 7 % 23 * 0.25f - 2;
    for (auto kernel : {tiled, particles, calls, branches, shuffles})
        kernel<<<2, 64>>>(out, in, 2);
    return cudaDeviceSynchronize();
}
