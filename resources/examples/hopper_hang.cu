// The Hopper GEMM with a planted bug: it hangs. On a GPU
// that is all you learn. Run it on the emulator, which
// says who waits for what, and what is missing.
#include <cuda/ptx>
#include <cuda_fp16.h>

using namespace cuda::ptx;

// As in cuda.h, which NVRTC cannot include.
struct alignas(64) CUtensorMap { char opaque[128]; };

constexpr int STAGES = 3, CONSUMERS = 2;

struct Stage {
    half a[128][32]; // Swizzled by 64 bytes.
    half b[32][64];  // Swizzled by 128.
};

__device__ void await(uint64_t* barrier, int round) {
    while (!mbarrier_try_wait_parity(barrier, round & 1)) {
    }
}

// `row` is the bytes of a row, and so of the swizzle.
__device__ uint64_t describe(half* tile, int row) {
    uint64_t swizzle = row == 128 ? 1 : 2, stride = 8 * row;
    uint64_t start = __cvta_generic_to_shared(tile) & 0x3ffff;
    return swizzle << 62 | stride >> 4 << 32 | start >> 4;
}

#define FOUR(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define ALL FOUR(0), FOUR(4), FOUR(8), FOUR(12), \
            FOUR(16), FOUR(20), FOUR(24), FOUR(28)

// Starts d += a * b, for 64 x 16 times 16 x 64.
__device__ void multiply(float* d, uint64_t a, uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
        "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,"
        "%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,"
        "%28,%29,%30,%31}, %32, %33, 1, 1, 1, 0, 1;"
        : ALL : "l"(a), "l"(b) : "memory");
}

__global__ void __launch_bounds__(384)
hopper_gemm(int n, const __grid_constant__ CUtensorMap A,
            const __grid_constant__ CUtensorMap B, float* C) {
    __shared__ alignas(1024) Stage stages[STAGES];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    int group = threadIdx.x / 128, member = threadIdx.x % 128;
    int row = blockIdx.y * 128, col = blockIdx.x * 64;

    if (threadIdx.x < STAGES) {
        mbarrier_init(&full[threadIdx.x], 1);
        // The mend: 4 for 128, as one thread of a warp arrives.
        mbarrier_init(&empty[threadIdx.x], CONSUMERS * 128);
    }
    __syncthreads();

    if (group == CONSUMERS) {
        for (int k = 0; member == 0 && k < n / 32; ++k) {
            int s = k % STAGES;
            await(&empty[s], k / STAGES - 1);
            mbarrier_arrive_expect_tx(sem_release, scope_cta,
                space_shared, &full[s], sizeof(Stage));
            cp_async_bulk_tensor(space_cluster, space_global,
                stages[s].a, &A, {k * 32, row}, &full[s]);
            cp_async_bulk_tensor(space_cluster, space_global,
                stages[s].b, &B, {col, k * 32}, &full[s]);
        }
        return;
    }

    float d[32] = {};
    for (int k = 0; k < n / 32; ++k) {
        int s = k % STAGES;
        await(&full[s], k / STAGES);
        asm volatile("wgmma.fence.sync.aligned;" : ALL);
        for (int i = 0; i < 32; i += 16)
            multiply(d, describe(&stages[s].a[group * 64][i], 64),
                     describe(stages[s].b[i], 128));
        asm volatile("wgmma.commit_group.sync.aligned;");
        asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL);
        if (member % 32 == 0)
            mbarrier_arrive(&empty[s]);
    }

    row += threadIdx.x / 32 * 16 + member % 32 / 4;
    col += member % 4 * 2;
    for (int i = 0; i < 32; ++i)
        C[(row + i / 2 % 2 * 8) * n + col + i / 4 * 8 + i % 2] = d[i];
}
