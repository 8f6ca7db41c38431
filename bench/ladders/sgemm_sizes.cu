// Four matrix products whose order changes with the size: c = alpha * a * b + beta * c.
// a is m by k and b is k by n, row-major. There are no bounds checks: tiles must divide the sizes.

// Groups of 32 by 32, one output a thread.
__global__ void __launch_bounds__(1024)
    direct(float* a, float* b, float* c, int m, int n, int k, float alpha, float beta) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float dot = 0;
  for (int p = 0; p < k; p++) dot += a[row * k + p] * b[p * n + col];
  c[row * n + col] = alpha * dot + beta * c[row * n + col];
}

// Groups of 1024, with 32 by 32 tiles in shared memory.
__global__ void tiles32(float* a, float* b, float* c, int m, int n, int k, float alpha,
                        float beta) {
  __shared__ float left[32][32], right[32][32];
  int y = threadIdx.x / 32, x = threadIdx.x % 32, top = blockIdx.y * 32, side = blockIdx.x * 32;
  a += top * k, b += side, c += top * n + side;
  float dot = 0;
  for (int done = 0; done < k; done += 32, a += 32, b += 32 * n) {
    left[y][x] = a[y * k + x];
    right[y][x] = b[y * n + x];
    __syncthreads();
    for (int p = 0; p < 32; p++) dot += left[y][p] * right[p][x];
    __syncthreads();
  }
  c[y * n + x] = alpha * dot + beta * c[y * n + x];
}

// Groups of 256 make 128 by 128 outputs, 8 by 8 in each thread.
__global__ void tiles128(float* a, float* b, float* c, int m, int n, int k, float alpha,
                         float beta) {
  __shared__ float left[128 * 8], right[8 * 128];
  unsigned t = threadIdx.x;
  int y = t / 16 * 8, x = t % 16 * 8, top = blockIdx.y * 128, side = blockIdx.x * 128;
  int ay = t / 8, ax = t % 8, by = t / 128, bx = t % 128;
  a += top * k, b += side, c += top * n + side;
  float dot[8][8] = {};
#pragma unroll
  for (int done = 0; done < k; done += 8, a += 8, b += 8 * n) {
#pragma unroll
    for (int r = 0; r < 128; r += 32) left[(ay + r) * 8 + ax] = a[(ay + r) * k + ax];
#pragma unroll
    for (int r = 0; r < 8; r += 2) right[(by + r) * 128 + bx] = b[(by + r) * n + bx];
    __syncthreads();
#pragma unroll
    for (int p = 0; p < 8; p++)
#pragma unroll
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) dot[i][j] += left[(y + i) * 8 + p] * right[x + j + p * 128];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++)
      c[(y + i) * n + x + j] = alpha * dot[i][j] + beta * c[(y + i) * n + x + j];
}

__device__ float4& four(float& first) { return (float4&)first; }

// As tiles128, with 16-byte accesses and a's tile transposed.
__global__ void tiles128_wide(float* a, float* b, float* c, int m, int n, int k, float alpha,
                              float beta) {
  __shared__ __align__(16) float left[8][128], right[8][128];
  unsigned t = threadIdx.x;
  int y = t / 16 * 8, x = t % 16 * 8, top = blockIdx.y * 128, side = blockIdx.x * 128;
  int ay = t / 2, ax = t % 2 * 4, by = t / 32, bx = t % 32 * 4;
  a += top * k, b += side, c += top * n + side;
  float dot[8][8] = {};
#pragma unroll
  for (int done = 0; done < k; done += 8, a += 8, b += 8 * n) {
    float4 in = four(a[ay * k + ax]);
    left[ax][ay] = in.x, left[ax + 1][ay] = in.y, left[ax + 2][ay] = in.z, left[ax + 3][ay] = in.w;
    four(right[by][bx]) = four(b[by * n + bx]);
    __syncthreads();
#pragma unroll
    for (int p = 0; p < 8; p++) {
      __align__(16) float u[8], v[8];
      four(u[0]) = four(left[p][y]), four(u[4]) = four(left[p][y + 4]);
      four(v[0]) = four(right[p][x]), four(v[4]) = four(right[p][x + 4]);
#pragma unroll
      for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) dot[i][j] += u[i] * v[j];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; i++)
#pragma unroll
    for (int j = 0; j < 8; j += 4) {
      float4& out = four(c[(y + i) * n + x + j]);
      float4 old = out;
      out = {alpha * dot[i][j] + beta * old.x, alpha * dot[i][j + 1] + beta * old.y,
             alpha * dot[i][j + 2] + beta * old.z, alpha * dot[i][j + 3] + beta * old.w};
    }
}
