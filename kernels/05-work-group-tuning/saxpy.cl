// y = a * x + y, for any shape of launch. The host launches enough work-items, and says:
//   items        how many items each of them takes
//   interleaved  0: its items are next to each other; 1: they are a whole launch apart
//   vectors      0: an item is one float; 1: an item is four floats, or the last one to three
__kernel void saxpy(__global const float* x, __global float* y, float a, uint n, uint items,
                    uint interleaved, uint vectors) {
  // TODO (step 1): this is right only for work-groups of 64.
  const uint thread = get_group_id(0) * 64 + get_local_id(0);

  // TODO (step 2): loop over `items` items that are next to each other.
  // TODO (step 3): if `interleaved` is 1, take items that are a whole launch apart instead.
  const uint item = thread;

  // TODO (step 4): if `vectors` is 1, update four floats at once, and any tail one by one.
  if (item < n) y[item] += a * x[item];
}
