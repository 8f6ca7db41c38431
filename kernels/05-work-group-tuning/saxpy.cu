// y = a * x + y, for any shape of launch. The host launches enough threads, and says:
//   items        how many items each of them takes
//   interleaved  0: its items are next to each other; 1: they are a whole launch apart
//   vectors      0: an item is one float; 1: an item is four floats, or the last one to three
__global__ void saxpy(const float* x, float* y, float a, unsigned n, unsigned items,
                      unsigned interleaved, unsigned vectors) {
  // The same buffers seen as vectors: x4[i] holds x[4 * i] to x[4 * i + 3].
  const float4* x4 = reinterpret_cast<const float4*>(x);
  float4* y4 = reinterpret_cast<float4*>(y);

  // TODO (step 1): this is right only for blocks of 64.
  const unsigned thread = blockIdx.x * 64 + threadIdx.x;

  // TODO (step 2): loop over `items` items that are next to each other.
  // TODO (step 3): if `interleaved` is 1, take items that are a whole launch apart instead.
  const unsigned item = thread;

  // TODO (step 4): if `vectors` is 1, update four floats at once, and any tail one by one.
  if (item < n) y[item] += a * x[item];
}
