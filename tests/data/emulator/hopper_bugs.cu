#include "pipelines.cuh"

#define ALL "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])

HELPER void multiply(int* d, uint64_t matrix) {
    asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %4, 1;"
                 "wgmma.commit_group.sync.aligned;" : ALL : "l"(matrix) : "memory");
}

template <int pending>
HELPER void awaitProducts(int* d) {
    asm volatile("wgmma.wait_group.sync.aligned %4;" : ALL : "n"(pending) : "memory");
}

HELPER void store(int* out, Shared& shared) {
    cp_async_bulk(space_global, space_shared, out + blockIdx.x * 1024, shared.tile, 1024);
    cp_async_bulk_commit_group();
}

HELPER void awaitStores() {
    cp_async_bulk_wait_group_read(n32_t<0>());
}

HELPER void loadBox(Shared& shared, const CUtensorMap* map, int at = 0, int column = 0) {
    cp_async_bulk_tensor(space_cluster, space_global, shared.tile + at, map, {column, 28}, &shared.full);
}

KERNEL(read_before_copy) {
    Shared& shared = prepare();
    if (THREAD == 0)
        expect(shared, 4096), copy(shared, in); // with
    BUG(__syncthreads(), await(shared.full));
    OWN = shared.tile[THREAD]; // finds data-race
    await(shared.full);
}

KERNEL(stale_parity) {
    Shared& shared = prepare();
    for (int round = 0; round < 2; ++round) {
        if (THREAD == 0)
            expect(shared, 4096), copy(shared, in);
        await(shared.full, BUG(0, round)); // finds deadlock
        OWN += shared.tile[THREAD];
        __syncthreads();
    }
}

KERNEL(too_few_bytes_expected) {
    Shared& shared = prepare();
    if (THREAD == 0) {
        expect(shared, BUG(2048, 4096));
        copy(shared, in, 2048);
        copy(shared, in, 2048, 512); // with
    }
    await(shared.full);
    OWN = shared.tile[THREAD * 4]; // finds data-race
}

KERNEL(refilled_while_read) {
    Shared& shared = prepare(1, 128);
    for (int round = 0; round < 2; ++round) {
        if (THREAD == 128) {
            await(shared.empty, 1 - round);
            expect(shared, 4096), copy(shared, in); // finds data-race
        } else if (THREAD < 128) {
            await(shared.full, round);
            BUG(mbarrier_arrive(&shared.empty), );
            OWN += shared.tile[THREAD]; // with
            BUG(, mbarrier_arrive(&shared.empty));
        }
    }
}

KERNEL(refilled_while_multiplied) {
    Shared& shared = prepare(1, 128);
    int d[4]{};
    for (int round = 0; round < 2; ++round) {
        if (THREAD == 128) {
            await(shared.empty, 1 - round);
            expect(shared, 4096), copy(shared, in); // finds data-race
        } else if (THREAD < 128) {
            await(shared.full, round);
            multiply(d, describe(shared.tile)); // with
            awaitProducts<BUG(1, 0)>(d);
            mbarrier_arrive(&shared.empty);
        }
    }
    awaitProducts<0>(d);
    OWN = d[0];
}

KERNEL(accumulator_in_flight) {
    Shared& shared = prepareTile(in);
    int d[4]{};
    multiply(d, describe(shared.tile)); // with
    awaitProducts<BUG(1, 0)>(d);
    OWN = d[0]; // finds data-race
    awaitProducts<0>(d);
}

KERNEL(no_fence_before_product) {
    Shared& shared = prepare();
    reinterpret_cast<int4*>(shared.tile)[THREAD] = {THREAD, 1, 2, 3}; // with
    BUG(, fence_proxy_async());
    __syncthreads();
    int d[4]{};
    multiply(d, describe(shared.tile)); // finds missing-fence
    awaitProducts<0>(d);
    OWN = d[0];
}

KERNEL(fence_before_the_write) {
    Shared& shared = prepare();
    BUG(fence_proxy_async(), );
    shared.tile[THREAD] = THREAD; // with
    BUG(, fence_proxy_async());
    __syncthreads();
    if (THREAD == 0)
        store(out, shared), awaitStores(); // finds missing-fence
}

KERNEL(overwritten_while_stored) {
    Shared& shared = prepareTile(in);
    if (THREAD == 0)
        store(out, shared); // with
    BUG(, awaitStores());
    __syncthreads();
    shared.tile[THREAD] = 0; // finds data-race
    awaitStores();
}

KERNEL(exit_before_store) {
    Shared& shared = prepareTile(in);
    // All lanes issue the same store, which is no race.
    if (THREAD < 32)
        store(out, shared); // finds block-lifetime
    BUG(, awaitStores());
}

KERNEL(exit_before_copy) {
    Shared& shared = prepare();
    if (THREAD == 0)
        expect(shared, 4096), copy(shared, in); // finds block-lifetime
    BUG(, await(shared.full));
}

KERNEL(exit_while_read_by_other) {
    Shared& shared = prepareTile(in);
    syncCluster();
    OWN = cooperative_groups::this_cluster().map_shared_rank(shared.tile, 1 - blockIdx.x)[THREAD]; // finds block-lifetime
    BUG(, syncCluster());
}

KERNEL(no_cluster_barrier) {
    Shared& shared = prepare();
    syncCluster();
    shared.tile[THREAD] = THREAD; // with
    BUG(__syncthreads(), syncCluster());
    OWN = cooperative_groups::this_cluster().map_shared_rank(shared.tile, 1 - blockIdx.x)[THREAD]; // finds data-race
    syncCluster();
}

KERNEL(too_many_bytes_expected) {
    Shared& shared = prepare();
    // The box leaves the tensor by half, and counts in full.
    if (THREAD == 0)
        expect(shared, BUG(2048, 1024)), loadBox(shared, &map);
    await(shared.full); // finds deadlock
}

KERNEL(too_many_arrivals_expected) {
    Shared& shared = prepare(BUG(256, 128));
    if (THREAD < 128)
        mbarrier_arrive(&shared.full);
    await(shared.full); // finds deadlock
}

KERNEL(producer_waits_for_first_phase) {
    Shared& shared = prepare();
    if (THREAD == 128) {
        await(shared.empty, BUG(0, 1)); // finds deadlock
        expect(shared, 4096), copy(shared, in);
    } else if (THREAD < 128) {
        await(shared.full);
    }
}

KERNEL(wait_with_a_time_limit) {
    Shared& shared = prepare(BUG(257, 256));
    mbarrier_arrive(&shared.full);
    for (int tries = 0; !mbarrier_try_wait_parity(&shared.full, 0); ++tries) // finds deadlock
        if (tries == 1000)
            __trap();
}

KERNEL(misaligned_box) {
    Shared& shared = prepare();
    if (THREAD == 0)
        expect(shared, 1024), loadBox(shared, &map, BUG(16, 32)); // finds misaligned
    await(shared.full);
}

KERNEL(copy_past_the_stage) {
    Shared& shared = prepare();
    if (THREAD == 0)
        expect(shared, 4096), copy(shared, in, 4096, BUG(1024, 0)); // finds out-of-bounds
    await(shared.full);
}

KERNEL(map_is_no_map) {
    Shared& shared = prepare();
    if (THREAD == 0)
        expect(shared, 1024), loadBox(shared, BUG(reinterpret_cast<const CUtensorMap*>(out), &map)); // finds bad-descriptor
    await(shared.full);
}

KERNEL(descriptor_leaves_memory) {
    Shared& shared = prepareTile(in);
    int d[4]{};
    multiply(d, describe(shared.tile, BUG(4096, 256))); // finds bad-descriptor
    awaitProducts<0>(d);
    OWN = d[0];
}

KERNEL(three_warps_multiply) {
    Shared& shared = prepareTile(in);
    int d[4]{};
    if (THREAD < BUG(96, 128))
        multiply(d, describe(shared.tile)), awaitProducts<0>(d); // finds deadlock
    OWN = d[0];
}

#undef KERNEL
#define KERNEL(name) extern "C" __global__ __launch_bounds__(256, 2) void name(int* out, const int* in, CUtensorMap map)

KERNEL(too_few_registers_given_up) {
    if (THREAD < 128)
        asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(BUG(40, 24)));
    else
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;"); // finds deadlock
    __syncthreads();
}

KERNEL(registers_lowered_upwards) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 64;");
    __syncthreads();
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(BUG(96, 48))); // finds register-count
}
