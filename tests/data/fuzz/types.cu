enum Side { Left, Right };
struct Pair { float x[2][2]; unsigned low : 3; Side side; union { int i; Pair* next; }; };
__device__ __forceinline__ float first(const Pair& pair) { return pair.x[0][0]; }
__global__ void types(Pair pair, float* out) { for (int i = 0; i < 2; ++i) out[i] = first(pair); }
