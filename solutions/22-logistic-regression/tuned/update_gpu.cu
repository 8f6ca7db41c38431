// Finishes what gradient_gpu began. Block j adds up the `count` partial sums of row j, and steps
// weight j. The block after the last weight's records the epoch's loss.
//
// The host defines FEATURES, and GROUP_SIZE as a power of two.

__global__ void update_gpu(const float* __restrict__ partials, float* __restrict__ weights,
                           float* __restrict__ curve, unsigned n, unsigned count, unsigned epoch,
                           float rate, float decay) {
  __shared__ float tree[GROUP_SIZE];
  const unsigned t = threadIdx.x;
  const unsigned j = blockIdx.x;

  float total = 0.0f;
  for (unsigned k = t; k < count; k += GROUP_SIZE) total += partials[j * count + k];
  tree[t] = total;
  for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    __syncthreads();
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
