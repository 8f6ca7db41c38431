// Seven steps from a naive matrix product to one with warp tiles: c = alpha * a * b + beta * c.
// a is m by k and b is k by n, row-major. The tiled kernels need sizes that their tiles divide.

// Groups of 32 by 32. Neighbouring lanes take neighbouring rows.
__global__ void lanes_down(const float* a, const float* b, float* c, int m, int n, int k,
                           float alpha, float beta) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;
  float dot = 0;
  for (int p = 0; p < k; p++) dot += a[row * k + p] * b[p * n + col];
  c[row * n + col] = alpha * dot + beta * c[row * n + col];
}

// Groups of 1024. Neighbouring lanes take neighbouring columns; the grid's x still picks rows.
__global__ void lanes_across(const float* a, const float* b, float* c, int m, int n, int k,
                             float alpha, float beta) {
  int row = blockIdx.x * 32 + threadIdx.x / 32, col = blockIdx.y * 32 + threadIdx.x % 32;
  if (row >= m || col >= n) return;
  float dot = 0;
  for (int p = 0; p < k; p++) dot += a[row * k + p] * b[p * n + col];
  c[row * n + col] = alpha * dot + beta * c[row * n + col];
}

// Groups of 1024, with 32 by 32 tiles in shared memory.
__global__ void shared_tiles(const float* a, const float* b, float* c, int m, int n, int k,
                             float alpha, float beta) {
  __shared__ float left[32 * 32], right[32 * 32];
  unsigned y = threadIdx.x / 32, x = threadIdx.x % 32;
  a += blockIdx.x * 32 * k;
  b += blockIdx.y * 32;
  c += blockIdx.x * 32 * n + blockIdx.y * 32;
  float dot = 0;
  for (int done = 0; done < k; done += 32, a += 32, b += 32 * n) {
    left[y * 32 + x] = a[y * k + x];
    right[y * 32 + x] = b[y * n + x];
    __syncthreads();
    for (int p = 0; p < 32; p++) dot += left[y * 32 + p] * right[p * 32 + x];
    __syncthreads();
  }
  c[y * n + x] = alpha * dot + beta * c[y * n + x];
}

// Groups of 512 make 64 by 64 outputs, a column of 8 in each thread.
__global__ void thread_columns(const float* a, const float* b, float* c, int m, int n, int k,
                               float alpha, float beta) {
  __shared__ float left[64 * 8], right[8 * 64];
  unsigned t = threadIdx.x;
  int y = t / 64 * 8, x = t % 64;
  a += blockIdx.y * 64 * k;
  b += blockIdx.x * 64;
  c += blockIdx.y * 64 * n + blockIdx.x * 64;
  float dot[8] = {};
  for (unsigned done = 0; done < k; done += 8, a += 8, b += 8 * n) {
    left[t] = a[t / 8 * k + t % 8];
    right[t] = b[t / 64 * n + t % 64];
    __syncthreads();
    for (unsigned p = 0; p < 8; p++) {
      float v = right[p * 64 + x];
      for (unsigned i = 0; i < 8; i++) dot[i] += left[(y + i) * 8 + p] * v;
    }
    __syncthreads();
  }
  for (unsigned i = 0; i < 8; i++) c[(y + i) * n + x] = alpha * dot[i] + beta * c[(y + i) * n + x];
}

// Groups of 256 make 128 by 128 outputs, a square of 8 by 8 in each thread.
__global__ void __launch_bounds__(256, 1)
    thread_squares(const float* a, const float* b, float* c, int m, int n, int k, float alpha,
                   float beta) {
  __shared__ float left[128 * 8], right[8 * 128];
  unsigned t = threadIdx.x;
  int y = t / 16 * 8, x = t % 16 * 8;
  a += blockIdx.y * 128 * k;
  b += blockIdx.x * 128;
  c += blockIdx.y * 128 * n + blockIdx.x * 128;
  float dot[8][8] = {};
  for (unsigned done = 0; done < k; done += 8, a += 8, b += 8 * n) {
    for (unsigned r = 0; r < 128; r += 32) left[r * 8 + t] = a[(t / 8 + r) * k + t % 8];
    for (unsigned r = 0; r < 8; r += 2) right[r * 128 + t] = b[(t / 128 + r) * n + t % 128];
    __syncthreads();
    for (unsigned p = 0; p < 8; p++) {
      float u[8], v[8];
      for (unsigned i = 0; i < 8; i++) u[i] = left[(y + i) * 8 + p];
      for (unsigned j = 0; j < 8; j++) v[j] = right[p * 128 + x + j];
      for (unsigned i = 0; i < 8; i++)
        for (unsigned j = 0; j < 8; j++) dot[i][j] += u[i] * v[j];
    }
    __syncthreads();
  }
  for (unsigned i = 0; i < 8; i++)
    for (unsigned j = 0; j < 8; j++) {
      float& out = c[(y + i) * n + x + j];
      out = alpha * dot[i][j] + beta * out;
    }
}

// Stores four values down a column of a tile that is 128 wide.
__device__ void put_column(float* top, float4 v) {
  top[0] = v.x, top[128] = v.y, top[256] = v.z, top[384] = v.w;
}

__device__ void blend_four(float* out, const float* dot, float alpha, float beta) {
  float4 v = *(float4*)out;
  *(float4*)out = {alpha * dot[0] + beta * v.x, alpha * dot[1] + beta * v.y,
                   alpha * dot[2] + beta * v.z, alpha * dot[3] + beta * v.w};
}

// As thread_squares, with 16-byte global accesses and a's tile transposed.
__global__ void wide_loads(const float* a, const float* b, float* c, int m, int n, int k,
                           float alpha, float beta) {
  __shared__ __align__(16) float left[8 * 128], right[8 * 128];
  unsigned t = threadIdx.x;
  int y = t / 16 * 8, x = t % 16 * 8;
  a += blockIdx.y * 128 * k;
  b += blockIdx.x * 128;
  c += blockIdx.y * 128 * n + blockIdx.x * 128;
  float dot[8][8] = {};
  for (unsigned done = 0; done < k; done += 8, a += 8, b += 8 * n) {
    put_column(&left[t % 2 * 4 * 128 + t / 2], *(const float4*)&a[t / 2 * k + t % 2 * 4]);
    *(float4*)&right[t * 4] = *(const float4*)&b[t / 32 * n + t % 32 * 4];
    __syncthreads();
    for (unsigned p = 0; p < 8; p++) {
      float u[8], v[8];
      for (unsigned i = 0; i < 8; i++) u[i] = left[p * 128 + y + i];
      for (unsigned j = 0; j < 8; j++) v[j] = right[p * 128 + x + j];
      for (unsigned i = 0; i < 8; i++)
        for (unsigned j = 0; j < 8; j++) dot[i][j] += u[i] * v[j];
    }
    __syncthreads();
  }
  for (unsigned i = 0; i < 8; i++)
    for (unsigned j = 0; j < 8; j += 4)
      blend_four(&c[(y + i) * n + x + j], &dot[i][j], alpha, beta);
}

// Groups of 128 make 128 by 128 outputs. Each warp has 64 by 64 of them, and each thread four
// patches of 8 by 4 that are 16 columns apart. Three groups an SM holds it to 168 registers.
__global__ void __launch_bounds__(128, 3) warp_tiles(const float* a, const float* b, float* c,
                                                     int m, int n, int k, float alpha, float beta) {
  __shared__ __align__(16) float left[16 * 128], right[16 * 128];
  unsigned t = threadIdx.x, warp = t / 32, lane = t % 32;
  unsigned warp_y = warp / 2 * 64, warp_x = warp % 2 * 64, y = lane / 4 * 8, x = lane % 4 * 4;
  a += blockIdx.y * 128 * k;
  b += blockIdx.x * 128;
  c += (blockIdx.y * 128 + warp_y) * n + blockIdx.x * 128 + warp_x;
  float dot[8][16] = {};
  for (unsigned done = 0; done < k; done += 16, a += 16, b += 16 * n) {
    for (unsigned r = 0; r < 128; r += 32)
      put_column(&left[t % 4 * 4 * 128 + t / 4 + r],
                 *(const float4*)&a[(t / 4 + r) * k + t % 4 * 4]);
    for (unsigned r = 0; r < 16; r += 4)
      *(float4*)&right[r * 128 + t * 4] = *(const float4*)&b[(warp + r) * n + lane * 4];
    __syncthreads();
#pragma unroll
    for (unsigned p = 0; p < 16; p++) {
      float u[8], v[16];
      for (unsigned i = 0; i < 8; i++) u[i] = left[p * 128 + warp_y + y + i];
      for (unsigned q = 0; q < 4; q++)
        for (unsigned j = 0; j < 4; j++) v[q * 4 + j] = right[p * 128 + warp_x + q * 16 + x + j];
      for (unsigned q = 0; q < 4; q++)
        for (unsigned i = 0; i < 8; i++)
          for (unsigned j = 0; j < 4; j++) dot[i][q * 4 + j] += u[i] * v[q * 4 + j];
    }
    __syncthreads();
  }
  for (unsigned q = 0; q < 4; q++)
    for (unsigned i = 0; i < 8; i++)
      blend_four(c + q * 16 + ((y + i) * n + x), &dot[i][q * 4], alpha, beta);
}
