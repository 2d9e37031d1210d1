// Reverses each block's 256 floats, with a planted bug.
// A GPU often gets it right by luck. Run it on the
// emulator, which names the two lines that race.

__global__ void reverse(const float* in, float* out) {
    __shared__ float tile[256];
    int i = blockIdx.x * 256 + threadIdx.x;
    tile[threadIdx.x] = in[i];
    // The mend: a __syncthreads() here.
    out[i] = tile[255 - threadIdx.x];
}
