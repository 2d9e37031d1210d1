// Kernels that need a real GPU of sm_90 or later.
#include <cooperative_groups.h>

namespace groups = cooperative_groups;

// Each block reads the next one's shared memory.
__device__ void passAround(int* out) {
    __shared__ int own;
    groups::cluster_group cluster = groups::this_cluster();
    own = blockIdx.x;
    cluster.sync();
    out[blockIdx.x] = *cluster.map_shared_rank(&own, (cluster.block_rank() + 1) % cluster.num_blocks());
    cluster.sync();
}

__global__ void ring(int* out) { passAround(out); }

__global__ void __cluster_dims__(2, 1, 1) pairs(int* out) { passAround(out); }

__global__ void census(int* total, int* out) {
    atomicAdd(total, 1);
    groups::this_grid().sync();
    out[blockIdx.x] = *total;
}

// It asks for the grid, but never waits for it.
__global__ void rank(int* out) {
    groups::grid_group grid = groups::this_grid();
    out[grid.thread_rank()] = grid.size();
}
