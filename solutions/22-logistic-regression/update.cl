// Finishes the gradient and takes one step down it. Each work-item has one weight.
// Weight j has `chunks` partial sums, side by side in partials, over n samples in all.
__kernel void update(__global const float* partials, __global float* weights, uint n, uint features,
                     uint chunks, float rate, float decay) {
  const uint j = get_global_id(0);
  if (j >= features) return;

  float total = 0.0f;
  for (uint chunk = 0; chunk < chunks; ++chunk) total += partials[j * chunks + chunk];

  // Weight 0 is the bias, which should not be pulled towards zero.
  const float pull = j == 0 ? 0.0f : decay * weights[j];
  weights[j] -= rate * (total / n + pull);
}
