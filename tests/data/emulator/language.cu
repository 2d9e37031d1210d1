// Correct kernels that nvcc and clang both compile, also for 32 bits. Blocks have 128 threads, and in[i] = i.
#define KERNEL(name) extern "C" __global__ void name(int* out, const int* in)
#define CALLED __device__ __attribute__((noinline))
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

CALLED int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
KERNEL(recursion) { out[I] = fibonacci(in[I] % 11); }

CALLED int twice(int x) { return 2 * x; }
CALLED int square(int x) { return x * x; }
CALLED int negative(int x) { return -x; }
__device__ int (*functions[3])(int) = {twice, square, negative};
KERNEL(function_pointers) { out[I] = functions[in[I] % 3](in[I]); }

struct Shape {
    __device__ virtual int area() const { return 0; }
};
struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};
CALLED int areaOf(const Shape& shape) { return shape.area(); }
KERNEL(virtual_functions) {
    Shape point;
    Square tile(in[I]);
    out[I] = areaOf(in[I] % 2 ? tile : point);
}

struct Padded {
    char tag;
    double weight;
    short parts[3];
};
CALLED Padded heavier(Padded value, int by) {
    value.weight += by;
    value.parts[by % 3] = 7;
    return value;
}
KERNEL(structs_by_value) {
    Padded value;
    value.tag = 2;
    value.weight = 0.5;
    const Padded result = heavier(value, in[I]);
    out[I] = int(result.tag * result.weight) + result.parts[in[I] % 3];
}

__constant__ int primes[2][3] = {{2, 3}, {5, 7, 11}};
__device__ int answer = 42;
__device__ const int* pointers[2] = {&answer, &primes[1][1]};
CALLED int fetch(const int* anywhere) { return *anywhere; }
KERNEL(generic_addresses) {
    __shared__ int staged[128];
    int own = -in[I];
    staged[T] = 1000 + T;
    __syncthreads();
    const int which = in[I] % 5;
    out[I] = fetch(which == 0 ? &own : which == 1 ? &staged[127 - T] : which == 2 ? in + I : pointers[which - 3]);
}

KERNEL(dynamic_shared) {
    extern __shared__ int staged[];
    staged[T] = in[I];
    __syncthreads();
    out[I] = staged[127 - T];
}

// The lanes leave the loop at different times and by different ways, and must all be together after it.
KERNEL(reconvergence) {
    int value = in[I] + 1;
    for (int step = 0; value != 1; ++step) {
        if (value % 2 == 0) {
            value /= 2;
            continue;
        }
        if (step > 20)
            break;
        value = 3 * value + 1;
        out[I] = value;
    }
    unsigned together;
    asm volatile("activemask.b32 %0;" : "=r"(together) : "r"(value));
    out[I] = together;
}

KERNEL(early_return) {
    __shared__ int staged[100];
    if (T >= 100)
        return;
    staged[T] = in[I];
    __syncthreads();
    out[I] = staged[99 - T];
}

// Half of the array is never written. It is read, and the value is dropped.
KERNEL(discarded_garbage) {
    __shared__ int staged[128];
    if (T < 64)
        staged[T] = in[I];
    __syncthreads();
    const int value = *(volatile int*)&staged[T] * 2;
    out[I] = T < 64 ? value : -1;
}

KERNEL(shared_lock) {
    __shared__ int lock, total;
    if (T == 0)
        lock = total = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence_block();
    total += 1;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    out[I] = total;
}

KERNEL(global_lock) {
    while (atomicCAS(out, 0, 1) != 0) {}
    __threadfence();
    *(volatile int*)(out + 1) += 1;
    __threadfence();
    atomicExch(out, 0);
}

// Each thread waits for the one after it, so the warps and their lanes must run in reverse.
KERNEL(volatile_flags) {
    __shared__ volatile int turn;
    __shared__ int counts[129];
    if (T == 0)
        turn = 127, counts[128] = 0;
    __syncthreads();
    while (turn != T) {}
    __threadfence_block();
    counts[T] = counts[T + 1] + 1;
    __threadfence_block();
    turn = T - 1;
    out[I] = counts[T];
}

// Each block waits for the one before it.
KERNEL(chained_blocks) {
    volatile int* totals = out;
    if (T == 0) {
        while (blockIdx.x > 0 && totals[I - 128] == 0) {}
        totals[I] = (blockIdx.x > 0 ? totals[I - 128] : 0) + 1;
    }
}

KERNEL(compare_and_swap_loop) {
    __shared__ int largest;
    if (T == 0)
        largest = 0;
    __syncthreads();
    int seen = largest, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(&largest, assumed, assumed > in[I] ? assumed : in[I]);
    } while (seen != assumed);
    __syncthreads();
    out[I] = largest;
}

// The two halves of a warp meet at different instructions, and share memory in between.
KERNEL(split_warp) {
    __shared__ int staged[128];
    if (T % 2 == 0) {
        staged[T] = in[I];
        __syncwarp();
        out[I] = __shfl_xor_sync(~0u, staged[T + 1], 1);
    } else {
        staged[T] = -in[I];
        __syncwarp();
        out[I] = 3 * __shfl_xor_sync(~0u, staged[T - 1], 1);
    }
}

KERNEL(counting_barriers) {
    out[I] = __syncthreads_count(T % 4 == 0) + 100 * !!__syncthreads_or(T == 77) + 1000 * !!__syncthreads_and(T != 77);
}

// The first two warps produce, and the last two consume.
KERNEL(named_barriers) {
    __shared__ int staged[64];
    int sum = 0;
    for (int step = 0; step < 3; ++step) {
        if (T < 64) {
            staged[T] = in[I] + step;
            asm volatile("bar.arrive 1, 128; bar.sync 2, 128;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 128;" ::: "memory");
            sum += staged[T - 64];
            asm volatile("bar.arrive 2, 128;" ::: "memory");
        }
    }
    out[I] = sum;
}

KERNEL(printing) {
    if (T == 33)
        printf("%d|%5.2f|%-4s|%c|%llx|%03u|%*d|%%|%e|%.2s\n", -in[I], 1.5f, "ab", 'z', 1ull << 40, blockIdx.x, 3, 7, 1e-3, "xyz");
}

// Half of the threads that are left return in each pass.
KERNEL(returning_reduction) {
    __shared__ int sums[128];
    sums[T] = in[I];
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (T >= half)
            return;
        sums[T] += sums[T + half];
    }
    out[I] = sums[0];
}
