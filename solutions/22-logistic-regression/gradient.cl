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

  // A work-item's samples are GROUP_SIZE apart, so that in each round the work-group reads one
  // unbroken run of memory.
  float total = 0.0f;
  for (uint item = 0; item < ITEMS; ++item) {
    const uint i = first + item * GROUP_SIZE + t;
    if (i < n) total += errors[i] * x[j * n + i];
  }

  partial[t] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) partials[j * chunks + chunk] = partial[0];
}
