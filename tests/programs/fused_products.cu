// cuBLASLt against plain loops, and the slips that are made with it.
// expect: clean
// prints: all right
#include <cublasLt.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

constexpr int kM = 8, kN = 3, kK = 5, kBatch = 2;
const char* slip = "";

float* filled(int count, int step) {
  float* memory;
  cudaMallocManaged(&memory, count * sizeof(float));
  for (int i = 0; i < count; ++i) memory[i] = (i * step % 7 - 3) / 4.0f;
  return memory;
}

cublasLtMatrixLayout_t layout(int rows, int columns, cublasLtOrder_t order = CUBLASLT_ORDER_COL) {
  cublasLtMatrixLayout_t made;
  cublasLtMatrixLayoutCreate(&made, CUDA_R_32F, rows, columns, order == CUBLASLT_ORDER_COL ? rows : columns);
  const long long stride = rows * columns;
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &kBatch, sizeof kBatch);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
  return made;
}

template <class T>
void set(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute, T value) {
  cublasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value);  // [narrow] bad-launch: 4 bytes for an attribute that has 8
}

double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * pow(x, 3)))); }
bool near(double got, double wanted) { return fabs(got - wanted) < 1e-5; }

// A is transposed, and B is stored row by row.
void check(cublasLtHandle_t handle, cublasLtEpilogue_t epilogue, cublasLtOrder_t order) {
  float *a = filled(kBatch * kK * kM, 2), *b = filled(kBatch * kK * kN, 3);
  float *c = filled(kBatch * kM * kN, 4), *d = filled(kBatch * kM * kN, 0);
  float *bias = filled(kBatch * kM, 5), *aux = filled(kBatch * kM * kN, 6);
  cublasLtMatmulDesc_t product;
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  set(product, CUBLASLT_MATMUL_DESC_TRANSA, strcmp(slip, "shape") ? CUBLAS_OP_T : CUBLAS_OP_N);
  set(product, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  set(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, strcmp(slip, "short") ? bias : bias + kM + 1);
  set<long long>(product, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, kM);
  set(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
  set<long long>(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, kM);
  set<long long>(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, kM * kN);
  if (!strcmp(slip, "narrow")) set<int>(product, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, kM);

  const auto of_a = layout(kK, kM), of_b = layout(kK, kN, CUBLASLT_ORDER_ROW), of_d = layout(kM, kN, order);
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulPreferenceCreate(&preference);
  cublasLtMatmulHeuristicResult_t best;
  int found = 0;
  cublasLtMatmulAlgoGetHeuristic(handle, product, of_a, of_b, of_d, of_d, preference, 1, &best, &found);  // [shape] bad-launch: 5 x 8 times 5 x 3
  if (!strcmp(slip, "shape")) return;
  assert(found == 1);
  const float alpha = 2, beta = 0.5f;
  if (cublasLtMatmul(handle, product, &alpha, a, of_a, b, of_b, &beta, c, of_d, d, of_d, &best.algo, nullptr, 0, 0)) return assert(*slip != 0);  // [short] out-of-bounds: past the end of `bias`
  cublasLtMatmulDescDestroy(product);
  if (!strcmp(slip, "early")) printf("%g\n", d[0]);  // [early] race: cublasLtMatmul only puts work
  cudaDeviceSynchronize();

  for (int n = 0; n < kBatch * kM * kN; ++n) {
    const int member = n / (kM * kN), i = n % kM, j = n / kM % kN;
    const int at = order == CUBLASLT_ORDER_COL ? n : (member * kM + i) * kN + j;
    double sum = 0, along_a = 0, along_b = 0;
    for (int k = 0; k < kK; ++k) {
      const double x = a[(member * kM + i) * kK + k], y = b[(member * kK + k) * kN + j];
      sum += x * y, along_a += x, along_b += y;
    }
    const double plain = alpha * sum + beta * c[at], biased = plain + bias[member * kM + i];
    const double slope = (gelu(aux[at] + 1e-6) - gelu(aux[at] - 1e-6)) / 2e-6;
    switch (epilogue) {
      case CUBLASLT_EPILOGUE_RELU_BIAS: assert(near(d[at], fmax(biased, 0))); break;
      case CUBLASLT_EPILOGUE_GELU_AUX_BIAS: assert(near(d[at], gelu(biased)) && near(aux[at], biased)); break;
      case CUBLASLT_EPILOGUE_DGELU: assert(near(d[at], plain * slope)); break;
      default: assert(near(d[at], plain));
    }
    assert(epilogue != CUBLASLT_EPILOGUE_BGRADA || near(bias[member * kM + i], along_a));
    assert(epilogue != CUBLASLT_EPILOGUE_BGRADB || near(bias[member * kM + j], along_b));
  }
  for (float* each : {a, b, c, d, bias, aux}) cudaFree(each);
}

int main(int count, char** arguments) {
  if (count > 1) slip = arguments[1];
  cublasLtHandle_t handle;
  cublasLtCreate(&handle);
  for (const cublasLtEpilogue_t epilogue : {CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB}) {
    check(handle, epilogue, CUBLASLT_ORDER_COL);
    if (*slip != 0) break;
  }
  if (*slip == 0) check(handle, CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_ORDER_ROW);
  cublasLtDestroy(handle);
  puts("all right");
}
