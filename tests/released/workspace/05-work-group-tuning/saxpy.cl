// y = a * x + y, for any shape of launch. The host launches enough work-items, and says:
//   items        how many items each of them takes
//   interleaved  0: its items are next to each other; 1: they are a whole launch apart
//   vectors      0: an item is one float; 1: an item is four floats, or the last one to three
__kernel void saxpy(__global const float* x, __global float* y, float a, uint n, uint items,
                    uint interleaved, uint vectors) {
  const uint thread = get_global_id(0);
  const uint threads = get_global_size(0);
  const uint first = interleaved == 1 ? thread : thread * items;
  const uint stride = interleaved == 1 ? threads : 1;

  for (uint k = 0; k < items; ++k) {
    const uint item = first + k * stride;
    if (vectors == 0) {
      if (item < n) y[item] += a * x[item];
    } else if (item < n / 4) {
      vstore4(a * vload4(item, x) + vload4(item, y), item, y);
    } else if (item == n / 4) {
      // The tail: the floats, if any, that are too few to fill a vector.
      for (uint i = 4 * item; i < n; ++i) y[i] += a * x[i];
    }
  }
}
