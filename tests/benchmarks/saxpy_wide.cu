// The saxpy example with four floats for each thread, which keeps four times the bytes in flight.
__global__ void saxpy_wide(int n, float a, const float4* x, float4* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        const float4 from = x[i], to = y[i];
        y[i] = {a * from.x + to.x, a * from.y + to.y, a * from.z + to.z, a * from.w + to.w};
    }
}
