// For sm_100a these are instructions. For sm_90, the toolkit's headers work them out in software.
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

template <typename Pair>
__device__ unsigned bitsOf(Pair pair) {
    return pair.x | pair.y << 16;
}

extern "C" __global__ void convert(unsigned* out, const float2* in) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const float2 pair = in[index];
    const float2 sizes{fabsf(pair.x), fabsf(pair.y)};
    const unsigned short codes = index & 0x3f | (index >> 6 & 0x3f) << 8;
    const unsigned results[]{__nv_cvt_float2_to_fp4x2(pair, __NV_E2M1, cudaRoundNearest),
                             __nv_cvt_float2_to_fp6x2(pair, __NV_E2M3, cudaRoundNearest),
                             __nv_cvt_float2_to_fp6x2(pair, __NV_E3M2, cudaRoundNearest),
                             __nv_cvt_float2_to_e8m0x2(sizes, __NV_SATFINITE, cudaRoundZero),
                             __nv_cvt_float2_to_e8m0x2(sizes, __NV_SATFINITE, cudaRoundPosInf),
                             __nv_cvt_float2_to_e8m0x2(sizes, __NV_NOSAT, cudaRoundPosInf),
                             bitsOf(__nv_cvt_fp4x2_to_halfraw2(index & 0xff, __NV_E2M1)),
                             bitsOf(__nv_cvt_fp6x2_to_halfraw2(codes, __NV_E2M3)),
                             bitsOf(__nv_cvt_fp6x2_to_halfraw2(codes, __NV_E3M2)),
                             bitsOf(__nv_cvt_e8m0x2_to_bf162raw(index * 17))};
    memcpy(out + index * 10, results, sizeof results);
}

extern "C" __global__ void compute(unsigned* out, const float2* in) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const float2 a = in[index], b = in[index ^ 77], c = in[index ^ 1234];
    float most, mixed;
#if __CUDA_ARCH__ >= 1000
    const float2 fused = __ffma2_rn(a, b, c), sum = __fadd2_rz(a, b), product = __fmul2_ru(a, b);
    asm("max.abs.f32 %0, %1, %2, %3;" : "=f"(most) : "f"(a.x), "f"(b.x), "f"(c.x));
    asm("add.rn.f32.bf16 %0, %1, %2;" : "=f"(mixed) : "h"(short(index * 17)), "f"(a.y));
#else
    const float2 fused{__fmaf_rn(a.x, b.x, c.x), __fmaf_rn(a.y, b.y, c.y)};
    const float2 sum{__fadd_rz(a.x, b.x), __fadd_rz(a.y, b.y)}, product{__fmul_ru(a.x, b.x), __fmul_ru(a.y, b.y)};
    most = fmaxf(fmaxf(fabsf(a.x), fabsf(b.x)), fabsf(c.x));
    mixed = __fadd_rn(__uint_as_float(index * 17 << 16), a.y);
#endif
    const float2 results[]{fused, sum, product, {most, mixed}};
    memcpy(out + index * 10, results, sizeof results);
}
