// Launches one kernel of planted_bugs.cu or transposes.cu as the tests do, for compute-sanitizer or Nsight Compute:
//   nvcc -arch=native -lineinfo -cubin planted_bugs.cu && nvcc -o on_gpu on_gpu.cu
//   compute-sanitizer --tool racecheck ./on_gpu planted_bugs.cubin missing_barrier
#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

int main(int argc, char** argv) {
    cudaLibrary_t library;
    cudaKernel_t kernel;
    if (argc != 3 || cudaLibraryLoadFromFile(&library, argv[1], nullptr, nullptr, 0, nullptr, nullptr, 0) != cudaSuccess ||
        cudaLibraryGetKernel(&kernel, library, argv[2]) != cudaSuccess)
        return std::puts("Usage: on_gpu CUBIN KERNEL"), 2;
    const bool isTranspose = std::strstr(argv[1], "transposes") != nullptr;
    std::vector<int> values(isTranspose ? 256 * 256 : 128);
    std::iota(values.begin(), values.end(), 0);
    const size_t bytes = values.size() * sizeof(int);
    int *out, *in;
    cudaMalloc(&out, bytes);
    cudaMalloc(&in, bytes);
    cudaMemset(out, 0, bytes);
    cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice);
    void* arguments[] = {&out, &in};
    cudaLaunchKernel(kernel, isTranspose ? dim3(8, 8) : dim3(2), isTranspose ? dim3(32, 8) : dim3(64), arguments);
    std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
