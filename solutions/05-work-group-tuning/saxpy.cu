// y = a * x + y, for any shape of launch. The host launches enough threads, and says:
//   items        how many items each of them takes
//   interleaved  0: its items are next to each other; 1: they are a whole launch apart
//   vectors      0: an item is one float; 1: an item is four floats, or the last one to three
__global__ void saxpy(const float* x, float* y, float a, unsigned n, unsigned items,
                      unsigned interleaved, unsigned vectors) {
  // The same buffers seen as vectors: x4[i] holds x[4 * i] to x[4 * i + 3].
  const float4* x4 = reinterpret_cast<const float4*>(x);
  float4* y4 = reinterpret_cast<float4*>(y);

  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;
  const unsigned first = interleaved == 1 ? thread : thread * items;
  const unsigned stride = interleaved == 1 ? threads : 1;

  for (unsigned k = 0; k < items; ++k) {
    const unsigned item = first + k * stride;
    if (vectors == 0) {
      if (item < n) y[item] += a * x[item];
    } else if (item < n / 4) {
      // CUDA's vectors have no arithmetic, but each of them moves in one access.
      const float4 u = x4[item];
      const float4 v = y4[item];
      y4[item] = make_float4(a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w);
    } else if (item == n / 4) {
      // The tail: the floats, if any, that are too few to fill a vector.
      for (unsigned i = 4 * item; i < n; ++i) y[i] += a * x[i];
    }
  }
}
