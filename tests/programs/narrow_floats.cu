// Half precision, bfloat16, tensor cores and directed rounding, against values worked out by hand.
// expect: clean
// prints: all right
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cassert>
#include <cstdio>

namespace wmma = nvcuda::wmma;

__global__ void arithmetic(half* total, __nv_bfloat162* pair) {
  // Above 2,048 a half holds only even numbers, and a tie goes to an even last digit.
  assert(__half2float(__hadd(__float2half(2048.0f), __float2half(1.0f))) == 2048.0f);
  assert(__half2float(__float2half(2051.0f)) == 2052.0f);
  assert(__half2float(__float2half_rz(2051.0f)) == 2050.0f);
  assert(__half2float(__float2half_rd(-2049.0f)) == -2050.0f);
  assert(__half2float(__double2half(2049.0000001)) == 2050.0f);
  assert(__bfloat16_as_ushort(__float2bfloat16(1.0f)) == 0x3F80);
  assert(__bfloat162float(__float2bfloat16(259.0f)) == 260.0f);
  const half2 squares = __hmul2(__floats2half2_rn(3, 4), __floats2half2_rn(3, 4));
  assert(__low2float(squares) + __high2float(squares) == 25.0f);
  assert(__half2float(__shfl_xor_sync(~0u, __int2half_rn(threadIdx.x), 1)) == (threadIdx.x ^ 1));
  atomicAdd(total, __float2half(0.5f));
  atomicAdd(pair, __floats2bfloat162_rn(1, 2));

  assert(__fadd_ru(1.0f, 1e-30f) == 1.0f + 0x1p-23f && __fadd_rd(1.0f, 1e-30f) == 1.0f);
  assert(__dadd_rz(-1.0, 1e-30) == -1.0 + 0x1p-53);
  assert(__fdiv_ru(1.0f, 3.0f) - __fdiv_rd(1.0f, 3.0f) == 0x1p-25f);
  assert(__dmul_ru(0.5, 6.0) == 3.0 && __int2float_ru(16777217) == 16777218.0f);
  const long long start = clock64();
  assert(clock64() >= start);
}

__global__ void product(const half* a, const half* b, float* c) {
  wmma::fragment<wmma::matrix_a, 32, 8, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 32, 8, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 32, 8, 16, float> sums;
  wmma::fill_fragment(sums, 1.0f);
  wmma::load_matrix_sync(left, a, 16);
  wmma::load_matrix_sync(right, b, 16);
  wmma::mma_sync(sums, left, right, sums);
  for (int i = 0; i < sums.num_elements; ++i) sums.x[i] *= 2;
  wmma::store_matrix_sync(c, sums, 8, wmma::mem_row_major);
}

int main() {
  half *a, *b, *total;
  __nv_bfloat162* pair;
  float* c;
  cudaMallocManaged(&a, 512 * sizeof(half));
  cudaMallocManaged(&b, 128 * sizeof(half));
  cudaMallocManaged(&c, 256 * sizeof(float));
  cudaMallocManaged(&total, sizeof(half));
  cudaMallocManaged(&pair, sizeof(*pair));
  for (int i = 0; i < 512; ++i) a[i] = __float2half(i % 7);
  for (int i = 0; i < 128; ++i) b[i] = __float2half(i % 5);
  *total = __float2half(0);
  *pair = __floats2bfloat162_rn(0, 0);
  arithmetic<<<1, 32>>>(total, pair);
  product<<<1, 32>>>(a, b, c);
  cudaDeviceSynchronize();
  assert(__half2float(*total) == 16 && __high2float(*pair) == 64);
  for (int i = 0; i < 256; ++i) {
    int sum = 1;
    for (int k = 0; k < 16; ++k) sum += (i / 8 * 16 + k) % 7 * ((i % 8 * 16 + k) % 5);
    assert(c[i] == 2 * sum);
  }
  puts("all right");
}
