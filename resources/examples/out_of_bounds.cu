// Differences of neighbours, with a planted bug. A GPU
// reads past the end without a word. Run it on the
// emulator, which names the line, thread and buffer.

__global__ void differences(const float* in, float* out,
                            int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The mend: i + 1 < n.
    if (i < n)
        out[i] = in[i + 1] - in[i];
}
