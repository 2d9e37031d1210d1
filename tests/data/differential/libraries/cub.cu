// CUB's block and warp algorithms.

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#define KERNEL extern "C" __global__ void

constexpr int threads = 128;
constexpr int items = 4;

// Loads a tile through shared memory, lets `work` change each thread's items, and stores the tile.
template <typename Algorithm, typename T, typename Work>
__device__ void onTile(const T* in, T* out, Work work) {
    using Load = cub::BlockLoad<T, threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<T, threads, items, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        typename Load::TempStorage load;
        typename Algorithm::TempStorage algorithm;
        typename Store::TempStorage store;
    } storage;
    T values[items];
    Load(storage.load).Load(in + blockIdx.x * threads * items, values);
    __syncthreads();
    Algorithm algorithm(storage.algorithm);
    work(algorithm, values);
    __syncthreads();
    Store(storage.store).Store(out + blockIdx.x * threads * items, values);
}

KERNEL cub_radix_sort(const float* in, float* out) {
    onTile<cub::BlockRadixSort<float, threads, items>>(in, out, [](auto& sort, auto& keys) { sort.Sort(keys); });
}

KERNEL cub_merge_sort(const int* in, int* out) {
    onTile<cub::BlockMergeSort<int, threads, items>>(
        in, out, [](auto& sort, auto& keys) { sort.Sort(keys, [](int a, int b) { return a < b; }); });
}

KERNEL cub_scan_raking(const unsigned* in, unsigned* out) {
    onTile<cub::BlockScan<unsigned, threads>>(in, out, [](auto& scan, auto& own) { scan.ExclusiveSum(own, own); });
}

KERNEL cub_scan_warps(const unsigned long long* in, unsigned long long* out) {
    onTile<cub::BlockScan<unsigned long long, threads, cub::BLOCK_SCAN_WARP_SCANS>>(
        in, out, [](auto& scan, auto& own) { scan.InclusiveSum(own, own); });
}

KERNEL cub_reduce(const unsigned* in, unsigned* out, int valid) {
    using Reduce = cub::BlockReduce<unsigned, threads>;
    __shared__ Reduce::TempStorage storage;
    const unsigned sum = Reduce(storage).Sum(in[blockIdx.x * threads + threadIdx.x], valid);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

KERNEL cub_histogram(const unsigned char* in, unsigned* out) {
    using Histogram = cub::BlockHistogram<unsigned char, threads, items, 256, cub::BLOCK_HISTO_ATOMIC>;
    __shared__ Histogram::TempStorage storage;
    __shared__ unsigned bins[256];
    unsigned char values[items];
    cub::LoadDirectStriped<threads>(threadIdx.x, in + blockIdx.x * threads * items, values);
    Histogram(storage).Histogram(values, bins);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += threads)
        atomicAdd(&out[bin], bins[bin]);
}
