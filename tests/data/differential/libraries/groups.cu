// Cooperative groups, and libcu++'s barriers and pipelines, which are mbarrier and cp.async.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/barrier>
#include <cuda/pipeline>

#define KERNEL extern "C" __global__ void
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

KERNEL tile_collectives(const unsigned* in, uint3* out) {
    const auto block = cg::this_thread_block();
    const int i = cg::this_grid().thread_rank();
    out[i] = {cg::reduce(cg::tiled_partition<8>(block), in[i], cg::plus<unsigned>()),
              cg::inclusive_scan(cg::tiled_partition<32>(block), in[i]),
              cg::reduce(cg::tiled_partition<64>(block), in[i], cg::greater<unsigned>())};
}

KERNEL labeled_groups(const unsigned* labels, const unsigned* in, uint2* out) {
    const int i = cg::this_grid().thread_rank();
    const auto peers = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), labels[i]);
    out[i] = {cg::reduce(peers, in[i], cg::plus<unsigned>()), peers.shfl(in[i], peers.size() - 1)};
}

KERNEL group_copy(const float* in, float* out) {
    __shared__ alignas(16) float tile[512];
    const auto block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in + blockIdx.x * 512, cuda::aligned_size_t<16>(sizeof tile));
    cg::wait(block);
    out[cg::this_grid().thread_rank()] = tile[511 - threadIdx.x] * tile[2 * threadIdx.x];
}

KERNEL staged_pipeline(const float* in, float* out) {
    __shared__ float stages[3][64];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 3> state;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
    float sum = 0;
    for (int step = 0, fetched = 0; step < 8; ++step) {
        for (; fetched < 8 && fetched < step + 3; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[fetched % 3][threadIdx.x], in + (blockIdx.x * 8 + fetched) * 64 + threadIdx.x,
                               sizeof(float), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum = 0.5f * sum + stages[step % 3][63 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[blockIdx.x * 64 + threadIdx.x] = sum;
}

// The first warp fills two buffers in turn, and the second empties them.
KERNEL producer_consumer(const unsigned* in, unsigned* out) {
    __shared__ unsigned buffers[2][32];
    __shared__ Barrier isFree[2], isFull[2];
    if (threadIdx.x < 2) {
        init(&isFree[threadIdx.x], 64);
        init(&isFull[threadIdx.x], 64);
    }
    __syncthreads();
    const int lane = threadIdx.x % 32;
    if (threadIdx.x < 32) {
        for (int step = 0; step < 8; ++step) {
            isFree[step % 2].arrive_and_wait();
            buffers[step % 2][lane] = in[(blockIdx.x * 8 + step) * 32 + lane];
            (void)isFull[step % 2].arrive();
        }
        return;
    }
    (void)isFree[0].arrive();
    (void)isFree[1].arrive();
    unsigned sum = 0;
    for (int step = 0; step < 8; ++step) {
        isFull[step % 2].arrive_and_wait();
        sum = 3 * sum + buffers[step % 2][31 - lane];
        (void)isFree[step % 2].arrive();
    }
    out[blockIdx.x * 32 + lane] = sum;
}
