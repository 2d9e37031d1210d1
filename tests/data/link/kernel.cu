// Kernel and callee both have a private adjust() and a private string, and share a template.

extern __device__ float weigh(float x, int index);
extern __constant__ float gain;

static __device__ __noinline__ float adjust(float x) { return x + 1; }
template <int N> __device__ __noinline__ float times(float x) { return x * N; }

// With maths.cu, and i in x[i], it leaves 6 * (2 * i + 1) there.
__global__ void apply(float* x) {
    const float weighed = weigh(adjust(x[threadIdx.x]), threadIdx.x);
    x[threadIdx.x] = times<1>(weighed) * gain;
    if (threadIdx.x == 0)
        printf("kernel\n");
}
