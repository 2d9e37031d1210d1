#include "race_store.h"

__global__ void swap(int* out) {
    __shared__ int slots[64];
    store(slots, threadIdx.x);
    out[threadIdx.x] = slots[63 - threadIdx.x]; // loaded
}
