// An ordinary host program for the kernels that run_timing.py times, so that Nsight Compute measures them with none of
// Warpdesk in the way. It prints the card's copy bandwidth.
#include <cstdio>
#include <cuda_fp16.h>
#include <mma.h>

#include "../../resources/examples/reduction.cu"
#include "../../resources/examples/saxpy.cu"
#include "../../resources/examples/sgemm.cu"
#include "../../resources/examples/tensor_cores.cu"
namespace tiles {
#include "../../resources/examples/transpose.cu"
}

#include <algorithm>
#include <vector>

template <typename Number>
__global__ void scatter(Number* values, unsigned seed) {
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned mixed = (index + seed) * 2654435761u;
    values[index] = ((mixed ^ mixed >> 15) * 2246822519u >> 8) / 16777216.0f;
}

template <typename Number>
Number* randomBuffer(int count, unsigned seed) {
    Number* values = nullptr;
    cudaMalloc(&values, sizeof(Number) * count);
    scatter<<<count / 256, 256>>>(values, seed);
    return values;
}

double copyBytesPerSecond(const float* from, float* to, size_t bytes) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::vector<float> milliseconds(21);
    for (float& taken : milliseconds) {
        cudaEventRecord(start);
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&taken, start, end);
    }
    std::sort(milliseconds.begin(), milliseconds.end());
    return 2e3 * bytes / milliseconds[milliseconds.size() / 2];
}

int main() {
    constexpr int most = 1 << 28;
    float* const x = randomBuffer<float>(most, 1);
    float* const y = randomBuffer<float>(most, 2);
    float* const first = randomBuffer<float>(most, 3);
    half* const h = randomBuffer<half>(2 << 22, 4);
    // The second launch of each pair is the one that counts. It finds the cache as Warpdesk's warm runs do: after a run,
    // and after its output was restored.
    const auto twice = [&](size_t outputs, auto launch) {
        for (int run = 0; run < 2; ++run) {
            cudaMemcpy(y, first, outputs * sizeof(float), cudaMemcpyDeviceToDevice);
            launch();
        }
    };
    // Each round has all of run_timing.py's cases, in its order, so that a slow moment does not fall on one alone.
    for (int round = 0; round < ROUNDS; ++round) {
        for (const int n : {28 << 20, most})
            twice(n, [&] { saxpy<<<n / 256, 256>>>(n, 2.5f, x, y); });
        twice(1, [&] { sum<<<1024, 256>>>(x, y, 1 << 26); });
        twice(1 << 26, [&] { tiles::transpose<1><<<dim3(256, 256), dim3(32, 32)>>>(x, y, 8192); });
        for (const int n : {1024, 2048})
            twice(n * n, [&] { sgemm<<<dim3(n / Tile, n / Tile), dim3(16, 16)>>>(n, x, x + n * n, y); });
        twice(1 << 22, [&] { hgemm<<<dim3(128, 128), 32>>>(2048, h, h + (1 << 22), y); });
    }
    std::printf("copy %g\n", copyBytesPerSecond(x, y, most * sizeof(float)));
    return cudaDeviceSynchronize() != cudaSuccess;
}
