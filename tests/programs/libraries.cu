// cuBLAS, cuFFT and cuRAND against plain loops, and the slips that are made with them.
// expect: clean
// prints: all right
#include <cublas_v2.h>
#include <cufftXt.h>
#include <curand.h>
#include <curand_kernel.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <initializer_list>

template <class T>
T* managed(int count) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  memset(memory, 0, count * sizeof(T));
  return memory;
}

void blas(const char* slip) {
  float *a = managed<float>(6), *b = managed<float>(12), *c = managed<float>(8);
  for (int i = 0; i < 6; ++i) a[i] = i;
  for (int i = 0; i < 12; ++i) b[i] = i % 5;
  cublasHandle_t h;
  cublasCreate(&h);
  const float one = 1, zero = 0;
  float on_host[6] = {}, dot = 0;
  const cublasOperation_t as_is = CUBLAS_OP_N;
  // clang-format off
  if (!strcmp(slip, "host")) cublasSscal(h, 6, &one, on_host, 1);  // [host] out-of-bounds: a host pointer for `x`
  if (!strcmp(slip, "long")) cublasSscal(h, 6, &one, a, 2);  // [long] out-of-bounds: past the end of `x`
  if (!strcmp(slip, "rows")) cublasSgemm(h, as_is, as_is, 2, 4, 3, &one, a, 2, b, 2, &zero, c, 2);  // [rows] bad-launch: column by column
  // clang-format on
  cublasSgemm(h, CUBLAS_OP_T, as_is, 2, 4, 3, &one, a, 3, b, 3, &zero, c, 2);
  if (!strcmp(slip, "early")) dot = c[0];  // [early] race: cublasSgemm only puts work in a stream
  printf("%g\n", dot);
  cublasSdot(h, 3, a, 2, b, 1, &dot);
  assert(dot == 0 * 0 + 2 * 1 + 4 * 2);
  for (int i = 0; i < 8; ++i) {
    float sum = 0;
    for (int k = 0; k < 3; ++k) sum += a[i % 2 * 3 + k] * b[i / 2 * 3 + k];
    assert(c[i] == sum);
  }
  int largest;
  cublasIsamax(h, 6, a, 1, &largest);
  assert(largest == 6);

  half* narrow = managed<half>(4);
  for (int i = 0; i < 4; ++i) narrow[i] = __float2half(i + 1);
  cublasGemmStridedBatchedEx(h, as_is, as_is, 1, 1, 2, &one, narrow, CUDA_R_16F, 1, 2, narrow,
                             CUDA_R_16F, 2, 2, &zero, c, CUDA_R_32F, 1, 1, 2, CUBLAS_COMPUTE_32F,
                             CUBLAS_GEMM_DEFAULT);
  cublasDestroy(h);
  assert(c[0] == 5 && c[1] == 25);
}

void fft(const char* slip) {
  constexpr int kRows = 3, kColumns = 10, kHalf = kColumns / 2 + 1;
  float *x = managed<float>(kRows * kColumns), *back = managed<float>(kRows * kColumns);
  cufftComplex* spectrum = managed<cufftComplex>(kRows * kHalf);
  for (int i = 0; i < kRows * kColumns; ++i) x[i] = i * i % 11;
  cufftHandle forwards, backwards;
  size_t work_bytes;
  long long sizes[] = {kRows, kColumns};
  cufftCreate(&forwards);
  cufftXtMakePlanMany(forwards, 2, sizes, nullptr, 1, 0, CUDA_R_32F, nullptr, 1, 0, CUDA_C_32F, 1, &work_bytes, CUDA_C_32F);
  cufftCreate(&backwards);
  if (!strcmp(slip, "unmade")) cufftExecC2R(backwards, spectrum, back);  // [unmade] bad-launch: no plan
  cufftMakePlan2d(backwards, kRows, kColumns, CUFFT_C2R, &work_bytes);
  cufftXtExec(forwards, x, spectrum, CUFFT_FORWARD);
  cudaDeviceSynchronize();
  for (int k = 0; k < kRows * kHalf; ++k) {
    double imaginary = 0;
    for (int i = 0; i < kRows * kColumns; ++i) {
      const double turns = 1.0 * (k / kHalf) * (i / kColumns) / kRows + 1.0 * (k % kHalf) * i / kColumns;
      imaginary -= x[i] * sin(2 * M_PI * turns);
    }
    assert(fabs(spectrum[k].y - imaginary) < 1e-3);
  }
  cufftDestroy(forwards);
  cufftPlan2d(&forwards, kRows, kColumns, CUFFT_R2C);
  cudaMemset(spectrum, 0, kRows * kHalf * sizeof(cufftComplex));
  cufftExecR2C(forwards, x, spectrum);
  cufftExecC2R(backwards, spectrum, back);
  cudaDeviceSynchronize();
  for (int i = 0; i < kRows * kColumns; ++i) assert(fabs(back[i] / (kRows * kColumns) - x[i]) < 1e-4);
}

__global__ void draw(float* normals, unsigned* first) {
  curandStatePhilox4_32_10_t state;
  curand_init(0, threadIdx.x, 0, &state);
  first[threadIdx.x] = curand(&state);
  for (int i = 0; i < 32; ++i) normals[i * 128 + threadIdx.x] = curand_normal(&state);
}

void random_numbers() {
  constexpr int kCount = 4096;
  float* normals = managed<float>(2 * kCount);
  unsigned* first = managed<unsigned>(128);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateNormal(generator, normals + kCount, kCount, 0, 1);
  draw<<<1, 128>>>(normals, first);
  cudaDeviceSynchronize();
  // Philox 4x32-10's published answer for a key and a counter of zero.
  assert(first[0] == 0x6627E8D5);
  for (const float* part : {normals, normals + kCount}) {
    double sum = 0, squares = 0;
    for (int i = 0; i < kCount; ++i) sum += part[i], squares += part[i] * part[i];
    assert(fabs(sum / kCount) < 0.06 && fabs(squares / kCount - 1) < 0.08);
  }
}

int main(int count, char** arguments) {
  const char* slip = count > 1 ? arguments[1] : "";
  blas(slip);
  fft(slip);
  random_numbers();
  puts("all right");
}
