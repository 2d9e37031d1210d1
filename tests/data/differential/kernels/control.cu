// Kernels whose lanes go their own ways: loops, calls, recursion, local arrays and locks.

#define KERNEL extern "C" __global__ void

__device__ int globalIndex() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL mandelbrot(int* out) {
    const float cx = threadIdx.x / 24.0f - 2, cy = blockIdx.x / 16.0f - 1;
    float x = 0, y = 0;
    int steps = 0;
    for (; steps < 100 && x * x + y * y < 4; ++steps) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    out[globalIndex()] = steps;
}

__device__ __noinline__ unsigned fibonacci(unsigned n, unsigned seed) {
    return n < 2 ? seed + n : fibonacci(n - 1, seed) ^ 3 * fibonacci(n - 2, seed + 1);
}

KERNEL recursion(const unsigned* in, unsigned* out) {
    out[globalIndex()] = fibonacci(in[globalIndex()] % 9, threadIdx.x);
}

__device__ __noinline__ void mergeSort(int* keys, int* spare, int count) {
    if (count < 2)
        return;
    const int half = count / 2;
    mergeSort(keys, spare, half);
    mergeSort(keys + half, spare, count - half);
    for (int i = 0, left = 0, right = half; i < count; ++i)
        spare[i] = right == count || (left < half && keys[left] <= keys[right]) ? keys[left++] : keys[right++];
    for (int i = 0; i < count; ++i)
        keys[i] = spare[i];
}

KERNEL recursive_sort(const int* in, int* out) {
    int keys[12], spare[12];
    const int count = 5 + threadIdx.x % 8;
    for (int i = 0; i < count; ++i)
        keys[i] = in[globalIndex() * 12 + i];
    mergeSort(keys, spare, count);
    for (int i = 0; i < count; ++i)
        out[globalIndex() * 12 + i] = keys[i];
}

struct Mixed {
    char tag;
    short count;
    double weight;
    float values[3];
};

__device__ __noinline__ Mixed halve(Mixed in) {
    return {char(in.tag - 100), short(in.count / 2), in.weight / 2, {in.values[2], in.values[0], in.values[1]}};
}

__device__ __noinline__ Mixed square(Mixed in) {
    return {char(in.tag * in.tag), short(in.count * in.count), in.weight * in.weight, {in.values[1], 1, 2}};
}

__device__ Mixed (*steps[2])(Mixed) = {halve, square};

KERNEL function_pointers(const unsigned* in, double* out) {
    const unsigned bits = in[globalIndex()];
    Mixed value{char(bits), short(bits >> 8), bits / 4e9, {1.5f, float(threadIdx.x), -2}};
    for (int step = 0; step < 4; ++step)
        value = steps[bits >> step & 1](value);
    out[globalIndex()] = value.tag + value.count + value.weight + value.values[0];
}

KERNEL interpreter(const unsigned* in, unsigned* out) {
    unsigned program = in[globalIndex()], value = threadIdx.x;
    for (; program != 0; program >>= 3)
        switch (program & 7) {
        case 0: value += 77; break;
        case 1: value = __brev(value); break;
        case 2: value = __funnelshift_l(value, value, 5); continue;
        case 3: value = __byte_perm(value, program, 0x5140); break;
        case 4: value = __vaddus4(value, program) ^ __vabsdiffs2(value, program); break;
        case 5: value = __vsadu4(value, program) + __vcmpgts4(value, program) + __vavgs2(value, program); break;
        case 6: value = __dp4a(value, program, value) + __vimax3_s16x2_relu(value, program, 9); break;
        default:
            if (value % 16 == 0)
                return;
        }
    out[globalIndex()] = value;
}

KERNEL modular_power(const unsigned long long* in, unsigned long long* out) {
    constexpr unsigned long long prime = 0xffffffffffffffc5;
    unsigned __int128 base = in[globalIndex()], power = 1;
    for (unsigned exponent = threadIdx.x; exponent != 0; exponent /= 2, base = base * base % prime)
        if (exponent % 2 != 0)
            power = power * base % prime;
    out[globalIndex()] = power;
}

// Lanes of one warp wait for each other here.
KERNEL spin_lock(const unsigned* in, unsigned* out) {
    __shared__ unsigned lock, total;
    if (threadIdx.x == 0)
        lock = total = 0;
    __syncthreads();
    for (int tries = 0; tries < 10000000; ++tries)
        if (atomicCAS(&lock, 0, 1) == 0) {
            __threadfence_block();
            total += in[globalIndex()];
            __threadfence_block();
            atomicExch(&lock, 0);
            break;
        }
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = total;
}

// One warp hands rows to the other through two named barriers.
KERNEL named_barriers(const unsigned* in, unsigned* out) {
    __shared__ unsigned row[32];
    unsigned sum = 0;
    for (int step = 0; step < 8; ++step)
        if (threadIdx.x < 32) {
            row[threadIdx.x] = in[(blockIdx.x * 8 + step) * 32 + threadIdx.x];
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            sum = 3 * sum + row[(threadIdx.x + step) % 32];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    out[globalIndex()] = sum;
}
