// The first pass of the gradient. The work-group (chunk, j) adds up errors[i] * x[j * n + i] over
// one chunk of GROUP_SIZE * ITEMS samples.
// The host defines ITEMS, and GROUP_SIZE as a power of two.
__kernel void gradient(__global const float* x, __global const float* errors,
                       __global float* partials, uint n) {
  __local float partial[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint chunk = get_group_id(0);
  const uint chunks = get_num_groups(0);
  const uint j = get_group_id(1);
  const uint first = chunk * GROUP_SIZE * ITEMS;

  // TODO: add up the terms of ITEMS of the chunk's samples, in a variable. The chunk starts at
  // sample `first`, and the last chunk may be short.

  // TODO: add those sums as a tree, and store the result in partials[j * chunks + chunk].
}
