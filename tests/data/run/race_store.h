__device__ inline void store(int* slots, int index) {
    slots[index] = index; // stored
}
