#include "pipelines.cuh"

HELPER unsigned allocate(Shared& shared, unsigned columns = 32) {
    if (THREAD < 32)
        tcgen05_alloc(cta_group_1, &shared.address, columns);
    __syncthreads();
    return shared.address;
}

HELPER void release(unsigned address, unsigned columns = 32) {
    __syncthreads();
    if (THREAD < 32)
        tcgen05_dealloc(cta_group_1, address, columns);
}

// 128 x 32 times 32 x 16 bytes, into ints.
HELPER void multiply(Shared& shared, unsigned address, uint64_t version = 1) {
    const uint64_t matrix = describe(shared.tile) | version << 46;
    tcgen05_mma(kind_i8, cta_group_1, address, matrix, matrix, 2 << 4 | 2 << 17 | 8 << 24, false);
    tcgen05_commit(cta_group_1, &shared.empty);
}

HELPER int load(unsigned address, int warp = THREAD / 32 % 4) {
    int values[1];
    tcgen05_ld_32x32b(values, address + (warp * 32 << 16));
    tcgen05_wait_ld();
    return values[0];
}

KERNEL(read_before_product) {
    Shared& shared = prepareTile(in);
    const unsigned address = allocate(shared);
    if (THREAD == 0)
        multiply(shared, address); // with
    BUG(__syncthreads(), await(shared.empty));
    OWN = load(address); // finds data-race
    await(shared.empty);
    release(address);
}

KERNEL(refilled_while_multiplied) {
    Shared& shared = prepareTile(in);
    const unsigned address = allocate(shared);
    if (THREAD == 0) {
        multiply(shared, address); // with
        BUG(, await(shared.empty));
        expect(shared, 4096), copy(shared, in); // finds data-race
    }
    await(shared.empty);
    await(shared.full, 1);
    release(address);
}

KERNEL(store_not_awaited) {
    Shared& shared = prepare();
    const unsigned address = allocate(shared);
    if (const int values[]{THREAD}; THREAD < 32)
        tcgen05_st_32x32b(address, values); // with
    BUG(, tcgen05_wait_st());
    __syncthreads();
    if (THREAD / 32 == 4)
        OWN = load(address); // finds data-race
    tcgen05_wait_st();
    release(address);
}

KERNEL(never_freed) {
    Shared& shared = prepare();
    const unsigned address = allocate(shared); // finds tensor-memory
    BUG(, release(address));
    OWN = address;
}

KERNEL(freed_in_part) {
    Shared& shared = prepare();
    release(allocate(shared, 64), BUG(128, 64)); // finds tensor-memory
}

KERNEL(more_than_there_is) {
    Shared& shared = prepare();
    const unsigned first = allocate(shared, BUG(512, 256));
    __syncthreads();
    release(allocate(shared)); // finds deadlock
    release(first, BUG(512, 256));
}

KERNEL(lanes_of_another_warp) {
    Shared& shared = prepareTile(in);
    const unsigned address = allocate(shared);
    if (THREAD == 0)
        multiply(shared, address);
    await(shared.empty);
    OWN = load(address, BUG(0, THREAD / 32 % 4)); // finds tensor-memory
    release(address);
}

KERNEL(column_never_written) {
    Shared& shared = prepareTile(in);
    const unsigned address = allocate(shared);
    if (THREAD == 0)
        multiply(shared, address);
    await(shared.empty);
    OWN = load(address + BUG(16, 15)); // finds uninitialized-read
    release(address);
}

KERNEL(hoppers_descriptor) {
    Shared& shared = prepareTile(in);
    const unsigned address = allocate(shared);
    if (THREAD == 0)
        multiply(shared, address, BUG(0, 1)); // finds bad-descriptor
    await(shared.empty);
    release(address);
}
