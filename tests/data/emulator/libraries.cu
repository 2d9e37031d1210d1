// Correct kernels on CUB, cooperative groups and libcu++. Blocks have 128 threads.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/barrier>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

#define KERNEL(name) extern "C" __global__ void name(int* out, const int* in)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

struct Less {
    __device__ bool operator()(int a, int b) const { return a < b; }
};

// These two sort the first 100 of a block's 128 values, and leave the rest.
KERNEL(radix_sort) {
    using Sort = cub::BlockRadixSort<int, 128, 2>;
    using Load = cub::BlockLoad<int, 128, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<int, 128, 2, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        Sort::TempStorage sort;
        Load::TempStorage load;
        Store::TempStorage store;
    } storage;
    int keys[2];
    Load(storage.load).Load(in + blockIdx.x * 128, keys, 100, INT_MAX);
    __syncthreads();
    Sort(storage.sort).Sort(keys);
    __syncthreads();
    Store(storage.store).Store(out + blockIdx.x * 128, keys, 100);
}

KERNEL(merge_sort) {
    using Sort = cub::BlockMergeSort<int, 128, 3>;
    __shared__ Sort::TempStorage storage;
    int keys[3];
    cub::LoadDirectBlocked(T, in + blockIdx.x * 128, keys, 100);
    Sort(storage).Sort(keys, Less(), 100, INT_MAX);
    cub::StoreDirectBlocked(T, out + blockIdx.x * 128, keys, 100);
}

template <cub::BlockScanAlgorithm algorithm>
__device__ void scanBlock(int* out, const int* in) {
    using Scan = cub::BlockScan<int, 128, algorithm>;
    __shared__ typename Scan::TempStorage storage;
    Scan(storage).InclusiveSum(in[I], out[I]);
}
KERNEL(raking_scan) { scanBlock<cub::BLOCK_SCAN_RAKING>(out, in); }
KERNEL(warp_scans) { scanBlock<cub::BLOCK_SCAN_WARP_SCANS>(out, in); }

template <cub::BlockReduceAlgorithm algorithm>
__device__ void sumFirstHundred(int* out, const int* in) {
    using Reduce = cub::BlockReduce<long long, 128, algorithm>;
    __shared__ typename Reduce::TempStorage storage;
    const long long sum = Reduce(storage).Sum(in[I], 100);
    if (T == 0)
        out[I] = int(sum);
}
KERNEL(raking_reduce) { sumFirstHundred<cub::BLOCK_REDUCE_RAKING>(out, in); }
KERNEL(warp_reductions) { sumFirstHundred<cub::BLOCK_REDUCE_WARP_REDUCTIONS>(out, in); }

KERNEL(histogram) {
    using Histogram = cub::BlockHistogram<int, 128, 1, 128, cub::BLOCK_HISTO_ATOMIC>;
    __shared__ Histogram::TempStorage storage;
    __shared__ int bins[128];
    int samples[1] = {in[I] % 128};
    Histogram(storage).Histogram(samples, bins);
    __syncthreads();
    out[I] = bins[T];
}

template <int size>
__device__ void sumTile(int* out, const int* in) {
    out[I] = cg::reduce(cg::tiled_partition<size>(cg::this_thread_block()), in[I], cg::plus<int>());
}
KERNEL(tiles_of_8) { sumTile<8>(out, in); }
KERNEL(tiles_of_64) { sumTile<64>(out, in); }

// Each odd value gets the sum of its warp's odd values up to itself.
KERNEL(coalesced_scan) {
    if (in[I] % 2 != 0)
        out[I] = cg::inclusive_scan(cg::coalesced_threads(), in[I]);
}

KERNEL(grid_reverse) {
    const cg::grid_group grid = cg::this_grid();
    out[I] = in[I];
    grid.sync();
    const int mirrored = out[grid.size() - 1 - I];
    grid.sync();
    out[I] = mirrored;
}

// These three reverse each block's values.
KERNEL(group_copy) {
    __shared__ int staged[128];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, staged, in + blockIdx.x * 128, sizeof staged);
    cg::wait(block);
    out[I] = staged[127 - T];
}

#pragma nv_diag_suppress static_var_with_dynamic_init
KERNEL(barrier_copy) {
    __shared__ int staged[128];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (T == 0)
        init(&barrier, 128);
    __syncthreads();
    cuda::memcpy_async(staged + T, in + I, cuda::aligned_size_t<4>(4), barrier);
    barrier.arrive_and_wait();
    out[I] = staged[127 - T];
}

KERNEL(pipeline_copy) {
    __shared__ int staged[2][128];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
    for (int step = 0; step < 5; ++step) {
        pipeline.producer_acquire();
        cuda::memcpy_async(&staged[step % 2][T], in + I, cuda::aligned_size_t<4>(4), pipeline);
        pipeline.producer_commit();
        pipeline.consumer_wait();
        out[I] = staged[step % 2][127 - T];
        pipeline.consumer_release();
    }
}
