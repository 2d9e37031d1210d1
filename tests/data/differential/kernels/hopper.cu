// Hopper's copies, clusters and register pool. Shared memory starts out known and is written out whole.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

constexpr int tileWords = 4096;

struct alignas(1024) Shared {
    unsigned words[tileWords];
    uint64_t barrier;
};

__device__ unsigned addressOf(const void* pointer) {
    return __cvta_generic_to_shared(pointer);
}

__device__ unsigned addressIn(int rank, const void* pointer) {
    unsigned address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(addressOf(pointer)), "r"(rank));
    return address;
}

__device__ Shared& prepare(const unsigned* words = nullptr, int arrivals = 1) {
    __shared__ Shared shared;
    for (int index = threadIdx.x; index < tileWords; index += blockDim.x)
        shared.words[index] = words ? words[index] + blockIdx.x : 0xeeeeeeee;
    if (threadIdx.x == 0)
        ptx::mbarrier_init(&shared.barrier, arrivals);
    ptx::fence_proxy_async();
    cg::this_cluster().sync();
    return shared;
}

__device__ void expect(Shared& shared, unsigned bytes) {
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &shared.barrier, bytes);
}

__device__ void await(Shared& shared) {
    for (int tries = 0; !ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &shared.barrier, 0);)
        if (++tries == 2000)
            __trap();
}

__device__ void writeOut(const Shared& shared, unsigned* out) {
    cg::this_cluster().sync();
    for (int index = threadIdx.x; index < tileWords; index += blockDim.x)
        out[blockIdx.x * tileWords + index] = shared.words[index];
}

__device__ void finishStores() {
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}

#define KERNEL extern "C" __global__ void
#define MAP const __grid_constant__ CUtensorMap map
#define CORNER int rank, int x, int y, int z, int v, int w
#define WITH_CORNER(call)                                                                                              \
    if (rank == 1) { const int32_t corner[]{x}; call; }                                                                \
    if (rank == 2) { const int32_t corner[]{x, y}; call; }                                                             \
    if (rank == 3) { const int32_t corner[]{x, y, z}; call; }                                                          \
    if (rank == 4) { const int32_t corner[]{x, y, z, v}; call; }                                                       \
    if (rank == 5) { const int32_t corner[]{x, y, z, v, w}; call; }

KERNEL load_box(MAP, unsigned* out, int offset, int bytes, CORNER) {
    Shared& shared = prepare();
    if (threadIdx.x == 0) {
        expect(shared, bytes);
        WITH_CORNER(ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, shared.words + offset / 4, &map,
                                              corner, &shared.barrier))
    }
    await(shared);
    writeOut(shared, out);
}

KERNEL multicast_box(MAP, unsigned* out, int bytes, int ranks, CORNER) {
    Shared& shared = prepare();
    if (threadIdx.x == 0)
        expect(shared, ranks >> cg::this_cluster().block_rank() & 1 ? bytes : 0);
    if (threadIdx.x == 0 && cg::this_cluster().block_rank() == 1) {
        WITH_CORNER(ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, shared.words, &map, corner,
                                              &shared.barrier, uint16_t(ranks)))
    }
    await(shared);
    writeOut(shared, out);
}

KERNEL store_box(MAP, const unsigned* words, int offset, CORNER) {
    Shared& shared = prepare(words);
    if (threadIdx.x == 0) {
        WITH_CORNER(ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, corner, shared.words + offset / 4))
        finishStores();
    }
}

#define REDUCE_BOX(name, operation)                                                                                    \
    KERNEL name##_box(MAP, const unsigned* words, CORNER) {                                                            \
        Shared& shared = prepare(words);                                                                               \
        if (threadIdx.x == 0) {                                                                                        \
            WITH_CORNER(ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::operation, &map,   \
                                                         corner, shared.words))                                        \
            finishStores();                                                                                            \
        }                                                                                                              \
    }
REDUCE_BOX(add, op_add)
REDUCE_BOX(min, op_min)
REDUCE_BOX(max, op_max)
REDUCE_BOX(inc, op_inc)
REDUCE_BOX(dec, op_dec)
REDUCE_BOX(and, op_and_op)
REDUCE_BOX(or, op_or_op)
REDUCE_BOX(xor, op_xor_op)

// From global memory to some blocks of the cluster.
KERNEL load_bytes(const char* in, unsigned* out, int bytes, int ranks) {
    Shared& shared = prepare();
    if (threadIdx.x == 0)
        expect(shared, ranks >> cg::this_cluster().block_rank() & 1 ? bytes : 0);
    if (threadIdx.x == 0 && ranks == 1 && blockIdx.x == 0)
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, shared.words + 4, in + 32, bytes, &shared.barrier);
    else if (threadIdx.x == 0 && blockIdx.x == 0)
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, shared.words + 4, in + 32, bytes, &shared.barrier,
                           uint16_t(ranks));
    await(shared);
    writeOut(shared, out);
}

#define TO_GLOBAL(name, opcode)                                                                                        \
    KERNEL name(char* out, const unsigned* words, int bytes) {                                                         \
        Shared& shared = prepare(words);                                                                               \
        if (threadIdx.x == 0) {                                                                                        \
            asm volatile(opcode " [%0], [%1], %2;" ::"l"(__cvta_generic_to_global(out + 16)),                          \
                         "r"(addressOf(shared.words + 8)), "r"(bytes) : "memory");                                     \
            finishStores();                                                                                            \
        }                                                                                                              \
    }
#define REDUCE_BYTES(operation, type, modifier)                                                                        \
    TO_GLOBAL(operation##_##type, "cp.reduce.async.bulk.global.shared::cta.bulk_group." #operation modifier "." #type)
#define REDUCE_NUMBERS(type, modifier)                                                                                 \
    REDUCE_BYTES(add, type, modifier) REDUCE_BYTES(min, type, "") REDUCE_BYTES(max, type, "")
TO_GLOBAL(store_bytes, "cp.async.bulk.global.shared::cta.bulk_group")
REDUCE_NUMBERS(u32, "") REDUCE_NUMBERS(s32, "") REDUCE_NUMBERS(u64, "")
REDUCE_NUMBERS(f16, ".noftz") REDUCE_NUMBERS(bf16, ".noftz")
REDUCE_BYTES(add, f32, "") REDUCE_BYTES(add, f64, "") REDUCE_BYTES(min, s64, "") REDUCE_BYTES(max, s64, "")
REDUCE_BYTES(inc, u32, "") REDUCE_BYTES(dec, u32, "")
REDUCE_BYTES(and, b32, "") REDUCE_BYTES(or, b64, "") REDUCE_BYTES(xor, b32, "")

// Each block sends to the next of its cluster.
#define TO_NEXT(name, bytes, senders, text)                                                                            \
    KERNEL name(const unsigned* words, unsigned* out) {                                                                \
        Shared& shared = prepare(words);                                                                               \
        const int next = (cg::this_cluster().block_rank() + 1) % cg::this_cluster().num_blocks();                      \
        const unsigned value = shared.words[threadIdx.x];                                                              \
        if (threadIdx.x == 0)                                                                                          \
            expect(shared, bytes * senders);                                                                           \
        if (threadIdx.x < senders)                                                                                     \
            asm volatile(text ::"r"(addressIn(next, shared.words + 2048) + threadIdx.x * bytes),                       \
                         "r"(addressIn(next, &shared.barrier)), "r"(addressOf(shared.words)), "r"(value),              \
                         "l"(value * 0x100000001ull) : "memory");                                                      \
        await(shared);                                                                                                 \
        writeOut(shared, out);                                                                                         \
    }
#define SIGNALS ".mbarrier::complete_tx::bytes"
#define REDUCE_IN_NEXT(operation, type)                                                                                \
    TO_NEXT(send_##operation##_##type, 512, 1,                                                                         \
            "cp.reduce.async.bulk.shared::cluster.shared::cta" SIGNALS "." #operation "." #type " [%0], [%2], 512, [%1];") \
    TO_NEXT(red_##operation##_##type, 4, 32,                                                                           \
            "red.async.relaxed.cluster.shared::cluster" SIGNALS "." #operation "." #type " [%0], %3, [%1];")
TO_NEXT(send_bytes, 512, 1, "cp.async.bulk.shared::cluster.shared::cta" SIGNALS " [%0], [%2], 512, [%1];")
TO_NEXT(send_word, 4, 32, "st.async.weak.shared::cluster" SIGNALS ".b32 [%0], %3, [%1];")
TO_NEXT(send_pair, 16, 32, "st.async.weak.shared::cluster" SIGNALS ".v2.b64 [%0], {%4, %4}, [%1];")
TO_NEXT(send_four, 16, 32, "st.async.weak.shared::cluster" SIGNALS ".v4.b32 [%0], {%3, 1, 2, %3}, [%1];")
TO_NEXT(red_add_u64, 8, 32, "red.async.relaxed.cluster.shared::cluster" SIGNALS ".add.u64 [%0], %4, [%1];")
REDUCE_IN_NEXT(add, u32) REDUCE_IN_NEXT(min, s32) REDUCE_IN_NEXT(max, u32) REDUCE_IN_NEXT(inc, u32)
REDUCE_IN_NEXT(dec, u32) REDUCE_IN_NEXT(and, b32) REDUCE_IN_NEXT(or, b32) REDUCE_IN_NEXT(xor, b32)

KERNEL cluster_places(unsigned* out) {
    const cg::grid_group grid = cg::this_grid();
    const cg::cluster_group cluster = cg::this_cluster();
    __shared__ int word;
    unsigned isExplicit;
    asm("{.reg .pred p; mov.pred p, %is_explicit_cluster; selp.u32 %0, 1, 0, p;}" : "=r"(isExplicit));
    const dim3 triples[]{grid.cluster_index(), grid.dim_clusters(), cluster.block_index(), cluster.dim_blocks(),
                         {cluster.block_rank(), cluster.num_blocks(), isExplicit},
                         {cluster.query_shared_rank(&word),
                          cluster.query_shared_rank(cluster.map_shared_rank(&word, cluster.num_blocks() - 1)),
                          __isClusterShared(&word)}};
    memcpy(out + grid.block_rank() * 18, triples, sizeof triples);
}

// Loads, stores and atomics on other blocks' memory, and an arrival at their mbarrier.
KERNEL distributed(const unsigned* words, unsigned* out) {
    const cg::cluster_group cluster = cg::this_cluster();
    Shared& shared = prepare(words, blockDim.x);
    const int next = (cluster.block_rank() + 1) % cluster.num_blocks();
    Shared& other = *cluster.map_shared_rank(&shared, next);
    unsigned value;
    asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(addressIn(next, shared.words + threadIdx.x)));
    reinterpret_cast<uint4*>(other.words + 1024)[threadIdx.x] = {value, other.words[threadIdx.x + 64], 0, 1};
    atomicAdd(cluster.map_shared_rank(shared.words + 512, 0) + value % 16, value);
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(addressIn(next, &shared.barrier))
                 : "memory");
    await(shared);
    shared.words[2048 + threadIdx.x] = shared.words[1024 + (threadIdx.x * 12 + 1) % 256];
    cluster.barrier_wait(cluster.barrier_arrive());
    writeOut(shared, out);
}

// Turns a map of 2 dimensions into another, field by field, and loads with that.
KERNEL edit_map(MAP, CUtensorMap* spare, const char* tensor, unsigned* out) {
    __shared__ alignas(128) CUtensorMap draft;
    Shared& shared = prepare();
    reinterpret_cast<unsigned*>(&draft)[threadIdx.x] = reinterpret_cast<const unsigned*>(&map)[threadIdx.x];
    __syncwarp();
#define REPLACE(field, rest) "tensormap.replace.tile." field ".shared::cta.b1024." rest ";"
    if (threadIdx.x == 0)
        asm volatile(REPLACE("global_address", "b64 [%0], %1") REPLACE("rank", "b32 [%0], 2")
                     REPLACE("elemtype", "b32 [%0], 7") REPLACE("swizzle_mode", "b32 [%0], 2")
                     REPLACE("fill_mode", "b32 [%0], 1") REPLACE("interleave_layout", "b32 [%0], 0")
                     REPLACE("box_dim", "b32 [%0], 0, 16") REPLACE("box_dim", "b32 [%0], 1, 8")
                     REPLACE("box_dim", "b32 [%0], 2, 2") REPLACE("global_dim", "b32 [%0], 0, 22")
                     REPLACE("global_dim", "b32 [%0], 1, 10") REPLACE("global_dim", "b32 [%0], 2, 3")
                     REPLACE("global_stride", "b64 [%0], 0, 96") REPLACE("global_stride", "b64 [%0], 1, 1024")
                     REPLACE("element_stride", "b32 [%0], 1, 2") REPLACE("element_stride", "b32 [%0], 2, 1")
                     ::"r"(addressOf(&draft)), "l"(tensor) : "memory");
    __syncwarp();
    ptx::tensormap_cp_fenceproxy(ptx::sem_release, ptx::scope_gpu, spare, &draft, ptx::n32_t<128>());
    if (threadIdx.x == 0) {
        ptx::fence_proxy_tensormap_generic(ptx::sem_acquire, ptx::scope_gpu, spare, ptx::n32_t<128>());
        expect(shared, 16 * 4 * 4 * 2);
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, shared.words, spare, {8, 5, 1}, &shared.barrier);
    }
    await(shared);
    writeOut(shared, out);
}

// The second warpgroup can take its registers only when the first has given them up.
extern "C" __global__ void __launch_bounds__(256, 2) trade_registers(const unsigned* words, unsigned* out) {
    if (threadIdx.x < 128) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
        out[threadIdx.x] = words[threadIdx.x] + 1;
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        out[threadIdx.x] = words[threadIdx.x] * 3;
    }
}

// The tensor's address is the first 8 bytes.
KERNEL show_map(MAP, unsigned* out) {
    out[threadIdx.x] = threadIdx.x < 2 ? 0 : reinterpret_cast<const unsigned*>(&map)[threadIdx.x];
}
