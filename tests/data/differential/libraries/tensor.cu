// Half precision and the tensor cores. The products are C = A × Bᵀ, of n × n matrices stored by rows.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

#define KERNEL extern "C" __global__ void

using namespace nvcuda;

template <int m, int n, int k, typename Factor, typename Stored, typename Sum>
__device__ void wmmaProduct(const Stored* a, const Stored* b, Sum* c, int size) {
    wmma::fragment<wmma::matrix_a, m, n, k, Factor, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, m, n, k, Factor, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, m, n, k, Sum> sum;
    wmma::fill_fragment(sum, 0);
    for (int first = 0; first < size; first += k) {
        wmma::load_matrix_sync(left, a + blockIdx.y * m * size + first, size);
        wmma::load_matrix_sync(right, b + blockIdx.x * n * size + first, size);
        wmma::mma_sync(sum, left, right, sum);
    }
    wmma::store_matrix_sync(c + blockIdx.y * m * size + blockIdx.x * n, sum, size, wmma::mem_row_major);
}

KERNEL wmma_f16(const half* a, const half* b, float* c, int n) {
    wmmaProduct<16, 16, 16, half>(a, b, c, n);
}

KERNEL wmma_f16_tall(const half* a, const half* b, half* c, int n) {
    wmmaProduct<32, 8, 16, half>(a, b, c, n);
}

KERNEL wmma_bf16_wide(const nv_bfloat16* a, const nv_bfloat16* b, float* c, int n) {
    wmmaProduct<8, 32, 16, nv_bfloat16>(a, b, c, n);
}

KERNEL wmma_tf32(const float* a, const float* b, float* c, int n) {
    wmmaProduct<16, 16, 8, wmma::precision::tf32>(a, b, c, n);
}

KERNEL wmma_s8(const signed char* a, const signed char* b, int* c, int n) {
    wmmaProduct<16, 16, 16, signed char>(a, b, c, n);
}

KERNEL wmma_f64(const double* a, const double* b, double* c, int n) {
    wmmaProduct<8, 8, 4, double>(a, b, c, n);
}

__device__ unsigned sharedAddress(const void* pointer) {
    return __cvta_generic_to_shared(pointer);
}

// A block of four warps makes 32 × 16 of C, while cp.async fetches the next 16 columns of A and B.
KERNEL mma_pipelined(const half* a, const half* b, float* c, int n) {
    __shared__ alignas(16) half tiles[2][48][24];
    const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 16, side = threadIdx.x / 32 % 2 * 8;
    const auto fetch = [&](int step) {
        const int row = threadIdx.x / 2, column = threadIdx.x % 2 * 8;
        const half* line = row < 32 ? a + (blockIdx.y * 32 + row) * n : b + (blockIdx.x * 16 + row - 32) * n;
        if (row < 48 && step * 16 < n)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(sharedAddress(&tiles[step % 2][row][column])),
                         "l"(__cvta_generic_to_global(line + step * 16 + column)));
        asm volatile("cp.async.commit_group;");
    };
    float sum[4] = {};
    fetch(0);
    for (int step = 0; step * 16 < n; ++step) {
        fetch(step + 1);
        asm volatile("cp.async.wait_group 1;" ::: "memory");
        __syncthreads();
        unsigned left[4], right[2];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
                     : "r"(sharedAddress(&tiles[step % 2][top + lane % 16][lane / 16 * 8])));
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                     : "=r"(right[0]), "=r"(right[1])
                     : "r"(sharedAddress(&tiles[step % 2][32 + side + lane % 8][lane / 8 % 2 * 8])));
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
                     "{%0, %1, %2, %3};"
                     : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                     : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i)
        c[(blockIdx.y * 32 + top + lane / 4 + i / 2 * 8) * n + blockIdx.x * 16 + side + lane % 4 * 2 + i % 2] = sum[i];
}

KERNEL half_polynomial(const half2* x, const nv_bfloat162* y, half2* halves, nv_bfloat162* brains) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    half2 p = __float2half2_rn(0.3f);
    nv_bfloat162 q = __float2bfloat162_rn(0.3f);
    for (int power = 0; power < 5; ++power) {
        p = __hfma2(p, x[i], __float2half2_rn(0.1f * power));
        q = __hfma2(q, y[i], __float2bfloat162_rn(0.1f * power));
    }
    halves[i] = __hmax2(p, __shfl_xor_sync(0xffffffff, __lowhigh2highlow(p), 1));
    brains[i] = __hmin2(__habs2(q), __hneg2(y[i]));
}

KERNEL quantize_fp8(const float4* in, __nv_fp8x4_e4m3* narrow, float4* back) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    narrow[i] = __nv_fp8x4_e4m3(in[i]);
    back[i] = float4(narrow[i]);
}
