// Finishes what gradient_gpu began. Work-group j adds up the `count` partial sums of row j, and
// steps weight j. The work-group after the last weight's records the epoch's loss.
//
// The host defines FEATURES, and GROUP_SIZE as a power of two.

__kernel void update_gpu(__global const float* restrict partials, __global float* restrict weights,
                         __global float* restrict curve, uint n, uint count, uint epoch, float rate,
                         float decay) {
  __local float tree[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint j = get_group_id(0);

  float total = 0.0f;
  for (uint k = t; k < count; k += GROUP_SIZE) total += partials[j * count + k];
  tree[t] = total;
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) tree[t] += tree[t + stride];
  }
  if (t != 0) return;

  if (j == FEATURES) {
    curve[epoch] = tree[0];
  } else {
    // Weight 0 is the bias, which should not be pulled towards zero.
    const float pull = j == 0 ? 0.0f : decay * weights[j];
    weights[j] -= rate * (tree[0] / n + pull);
  }
}
