// For kernels that each have one planted bug, and none with MENDED. Never run them on a GPU.
// They get 2 blocks of 256 threads, 4096 ints in and out, and a map of 32 x 128 ints whose box is 8 x 32.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/ptx>

using namespace cuda::ptx;

#ifdef MENDED
#define BUG(wrong, right) right
#else
#define BUG(wrong, right) wrong
#endif
#define KERNEL(name) extern "C" __global__ void name(int* out, const int* in, const __grid_constant__ CUtensorMap map)
#define HELPER __device__ __forceinline__
#define THREAD int(threadIdx.x)
#define OWN out[blockIdx.x * 256 + THREAD]

struct alignas(1024) Shared {
    int tile[1024];
    uint64_t full, empty;
    unsigned address;
};

HELPER Shared& prepare(int fullCount = 1, int emptyCount = 1) {
    __shared__ Shared shared;
    if (THREAD == 0) {
        mbarrier_init(&shared.full, fullCount);
        mbarrier_init(&shared.empty, emptyCount);
    }
    __syncthreads();
    return shared;
}

HELPER void expect(Shared& shared, unsigned bytes) {
    mbarrier_arrive_expect_tx(sem_release, scope_cta, space_shared, &shared.full, bytes);
}

HELPER void copy(Shared& shared, const int* from, unsigned bytes = 4096, int at = 0) {
    cp_async_bulk(space_cluster, space_global, shared.tile + at, from, bytes, &shared.full);
}

HELPER void await(uint64_t& barrier, int parity = 0) {
    while (!mbarrier_try_wait_parity(&barrier, parity)) {
    }
}

HELPER Shared& prepareTile(const int* in) {
    Shared& shared = prepare();
    if (THREAD == 0)
        expect(shared, 4096), copy(shared, in);
    await(shared.full);
    return shared;
}

// With no swizzle: 8 rows of 32 bytes take 256.
HELPER uint64_t describe(const void* tile, uint64_t stride = 256) {
    return (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 8 << 16 | stride >> 4 << 32;
}

HELPER void syncCluster() {
    cooperative_groups::this_cluster().sync();
}
