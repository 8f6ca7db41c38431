// cuBLAS's complex, triangular, symmetric and 8-bit routines, against answers worked by hand.
// expect: clean
// prints: all right
#include <cublas_v2.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <vector>

cublasHandle_t h;
const double one = 1, zero = 0;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kAsIs = CUBLAS_OP_N;

template <class T>
T* upload(std::vector<T> values) {
  T* memory;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cublasSetVectorAsync(values.size(), sizeof(T), values.data(), 1, memory, 1, 0);
  return memory;
}

template <class T>
bool holds(const T* memory, std::vector<T> wanted) {
  std::vector<T> got(wanted.size());
  cublasGetMatrixAsync(got.size(), 1, sizeof(T), memory, got.size(), got.data(), got.size(), 0);
  cudaStreamSynchronize(0);
  for (size_t i = 0; i < got.size(); ++i) {
    if constexpr (sizeof(T) == 16) {
      if (got[i].x != wanted[i].x || got[i].y != wanted[i].y) return false;
    } else if (got[i] != wanted[i]) {
      return false;
    }
  }
  return true;
}

void triangles(const char* slip) {
  // Its columns are (2, 1) and (never set, 4).
  double* a;
  cudaMalloc(&a, 4 * sizeof(double));
  const double known[] = {2, 1, 4};
  cudaMemcpy(a, known, 2 * sizeof(double), cudaMemcpyHostToDevice);
  cudaMemcpy(a + 3, known + 2, sizeof(double), cudaMemcpyHostToDevice);
  double *x = upload<double>({1, 2}), *y = upload<double>({0, 0});
  cublasDsymv(h, kLower, 2, &one, a, 2, x, 1, &zero, y, 1);
  assert(holds(y, {4, 9}));
  cublasDtrmv(h, kLower, kAsIs, CUBLAS_DIAG_NON_UNIT, 2, a, 2, x, 1);
  assert(holds(x, {2, 9}));
  cublasDtrsv(h, kLower, kAsIs, CUBLAS_DIAG_UNIT, 2, a, 2, x, 1);
  assert(holds(x, {2, 7}));
  cublasDswap(h, 2, x, 1, y, 1);
  assert(holds(x, {4, 9}) && holds(y, {2, 7}));

  double *b = upload<double>({1, 2, 3, 4}), *c = upload<double>({0, 0, 0, 0});
  cublasDtrmm(h, CUBLAS_SIDE_RIGHT, kLower, kAsIs, CUBLAS_DIAG_NON_UNIT, 2, 2, &one, a, 2, b, 2, c, 2);
  assert(holds(c, {5, 8, 12, 16}));
  cublasDtrsm(h, CUBLAS_SIDE_RIGHT, kLower, kAsIs, CUBLAS_DIAG_NON_UNIT, 2, 2, &one, a, 2, c, 2);
  assert(holds(c, {1, 2, 3, 4}));
  cublasDsymm(h, CUBLAS_SIDE_LEFT, kLower, 2, 2, &one, a, 2, b, 2, &zero, c, 2);
  assert(holds(c, {4, 9, 10, 19}));
  cublasDsyrk(h, CUBLAS_FILL_MODE_UPPER, kAsIs, 2, 2, &one, b, 2, &zero, c, 2);
  assert(holds(c, {10, 9, 14, 20}));
  cublasDger(h, 2, 2, &one, x, 1, y, 1, b, 2);
  assert(holds(b, {9, 20, 31, 67}));
  if (!strcmp(slip, "long")) cublasDtrsv(h, kLower, kAsIs, CUBLAS_DIAG_NON_UNIT, 2, a, 3, x, 1);  // [long] out-of-bounds: past the end of `A`
}

void complex_numbers() {
  using Z = cuDoubleComplex;
  const Z unit{1, 0}, none{0, 0}, i{0, 1};
  Z *x = upload<Z>({{3, 4}, {0, 1}}), *y = upload<Z>({{1, 0}, {0, 2}}), *c = upload<Z>({none, none});
  Z plain, conjugated;
  cublasZdotu(h, 2, x, 1, y, 1, &plain);
  cublasZdotc(h, 2, x, 1, y, 1, &conjugated);
  assert(plain.x == 1 && plain.y == 4 && conjugated.x == 5 && conjugated.y == -4);
  double length;
  int smallest;
  cublasDznrm2(h, 1, x, 1, &length);
  cublasIzamin(h, 2, x, 1, &smallest);
  assert(length == 5 && smallest == 2);
  cublasZgemm(h, CUBLAS_OP_C, kAsIs, 1, 1, 2, &i, x, 2, y, 2, &none, c, 1);
  assert(holds(c, {{4, 5}}));
  cublasZgeam(h, CUBLAS_OP_C, kAsIs, 2, 1, &unit, x, 1, &unit, y, 2, c, 2);
  assert(holds(c, {{4, -4}, {0, 1}}));
  cuComplex* narrow = upload<cuComplex>({{1, 2}});
  const cuComplex turn{0, 1};
  cublasCscal(h, 1, &turn, narrow, 1);
  assert(holds(reinterpret_cast<float*>(narrow), {-2, 1}));
}

void bytes(const char* slip) {
  const int twice = 2, once = 1;
  signed char* a = upload<signed char>({127, -128, 3, 4});
  int* c = upload<int>({1 << 30});
  const cudaDataType type = strcmp(slip, "type") ? CUDA_R_8I : CUDA_R_8F_E4M3;
  if (cublasGemmEx(h, CUBLAS_OP_T, kAsIs, 1, 1, 4, &twice, a, type, 4, a, type, 4, &once, c, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT)) return;  // [type] unsupported: these types
  assert(holds(c, {(1 << 30) + 2 * (127 * 127 + 128 * 128 + 25)}));
}

int main(int count, char** arguments) {
  const char* slip = count > 1 ? arguments[1] : "";
  cublasCreate(&h);
  triangles(slip);
  complex_numbers();
  bytes(slip);
  cublasDestroy(h);
  puts("all right");
}
