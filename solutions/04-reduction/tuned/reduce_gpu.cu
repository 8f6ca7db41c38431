// A sum or a dot product shaped for a GPU. The lesson's kernel pays for a tree and nine barriers
// for every 256 elements. Here each thread first adds many elements in a register, and the tree
// that follows has one barrier, so memory sets the pace.
//
// The host defines GROUP_SIZE, a multiple of 32, and PRODUCTS: 1 to add up x * y, or 0 to add up x
// and never read y.

constexpr unsigned kWarpSize = 32;
constexpr unsigned kWarps = GROUP_SIZE / kWarpSize;

// The 32 threads of a warp can read each other's registers, so their tree needs no shared memory.
// The first of them gets the total. Lesson 9 explains shuffles.
__device__ float warp_sum(float value) {
  for (unsigned stride = kWarpSize / 2; stride > 0; stride /= 2) {
    value += __shfl_down_sync(0xffffffff, value, stride);
  }
  return value;
}

__global__ void reduce_gpu(const float* __restrict__ x, const float* __restrict__ y,
                           float* __restrict__ totals, unsigned n) {
  __shared__ float warp_totals[kWarps];
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned t = threadIdx.x;

  // A float4 moves 16 bytes in one instruction. Stepping by the size of the whole launch covers any
  // n, and keeps neighbouring threads on neighbouring addresses.
  const float4* x4 = reinterpret_cast<const float4*>(x);
  const float4* y4 = reinterpret_cast<const float4*>(y);
  float sum = 0.0f;
  for (unsigned v = id; v < n / 4; v += gridDim.x * blockDim.x) {
    const float4 p = x4[v];
    const float4 q = PRODUCTS ? y4[v] : make_float4(1.0f, 1.0f, 1.0f, 1.0f);
    sum += (p.x * q.x + p.y * q.y) + (p.z * q.z + p.w * q.w);
  }

  // Up to three elements are left after the last whole vector.
  if (id < n % 4) sum += PRODUCTS ? x[n - 1 - id] * y[n - 1 - id] : x[n - 1 - id];

  sum = warp_sum(sum);
  if (t % kWarpSize == 0) warp_totals[t / kWarpSize] = sum;
  __syncthreads();

  // The first warp adds up the totals of all the warps.
  if (t < kWarpSize) {
    sum = warp_sum(t < kWarps ? warp_totals[t] : 0.0f);
    if (t == 0) totals[blockIdx.x] = sum;
  }
}
