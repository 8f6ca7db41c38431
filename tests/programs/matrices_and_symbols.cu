// Pointers inside structs and inside buffers, a pointer into the middle of an allocation, pitched
// memory, and variables that kernels share.
// expect: clean
// prints: product 64, stencil 6, rows 7, pitched 21 0, calls 12, managed 42
#include <stdio.h>

#define TILE 8

struct Matrix {
  int width;
  float* elements;
};

__constant__ float taps[3];
__device__ int calls = 10;
__managed__ int answer = 40;

__global__ void multiply(Matrix a, Matrix b, Matrix c) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int m = 0; m < a.width; m += TILE) {
    left[y][x] = a.elements[row * a.width + m + x];
    right[y][x] = b.elements[(m + y) * b.width + column];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c.elements[row * c.width + column] = sum;
  if (row + column == 0) ++calls;
}

__global__ void stencil(const float* in, float* out) {
  int i = threadIdx.x;
  out[i] = taps[0] * in[i - 1] + taps[1] * in[i] + taps[2] * in[i + 1];
  if (i == 0) {
    ++calls;
    answer += 2;
  }
}

__global__ void mark_rows(float** rows) { rows[blockIdx.x][threadIdx.x] = 7; }

__global__ void number(int* table, size_t pitch) {
  ((int*)((char*)table + threadIdx.y * pitch))[threadIdx.x] += 10 * threadIdx.y + threadIdx.x;
}

Matrix filled(int n, float value) {
  float* host = new float[n * n];
  for (int i = 0; i < n * n; ++i) host[i] = value;
  Matrix m = {n};
  cudaMalloc(&m.elements, n * n * sizeof(float));
  cudaMemcpy(m.elements, host, n * n * sizeof(float), cudaMemcpyHostToDevice);
  delete[] host;
  return m;
}

float element(const float* device, int i) {
  float value;
  cudaMemcpy(&value, device + i, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

int main() {
  Matrix a = filled(32, 1), b = filled(32, 2), c = filled(32, 0);
  multiply<<<dim3(4, 4), dim3(TILE, TILE)>>>(a, b, c);
  printf("product %g, ", element(c.elements, 1023));

  const float weights[3] = {1, 2, 3};
  cudaMemcpyToSymbol(taps, weights, sizeof weights);
  stencil<<<1, 30>>>(a.elements + 1, c.elements);
  printf("stencil %g, ", element(c.elements, 0));

  float* rows[2] = {a.elements, b.elements};
  float** d_rows;
  cudaMalloc(&d_rows, sizeof rows);
  cudaMemcpy(d_rows, rows, sizeof rows, cudaMemcpyDefault);
  mark_rows<<<2, 32>>>(d_rows);
  printf("rows %g, ", element(b.elements, 31));

  int table[3][5], *d_table;
  size_t pitch;
  cudaMallocPitch(&d_table, &pitch, sizeof table[0], 3);
  cudaMemset2D(d_table, pitch, 0, sizeof table[0], 3);
  number<<<1, dim3(4, 3)>>>(d_table, pitch);
  cudaMemcpy2D(table, sizeof table[0], d_table, pitch, sizeof table[0], 3, cudaMemcpyDeviceToHost);

  int count;
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  printf("pitched %d %d, calls %d, managed %d\n", table[2][1], table[2][4], count, answer);
  return cudaGetLastError();
}
