// Finishes the gradient and takes one step down it. Each thread has one weight.
// Weight j has `chunks` partial sums, side by side in partials, over n samples in all.
__global__ void update(const float* partials, float* weights, unsigned n, unsigned features,
                       unsigned chunks, float rate, float decay) {
  const unsigned j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j >= features) return;

  float total = 0.0f;
  for (unsigned chunk = 0; chunk < chunks; ++chunk) total += partials[j * chunks + chunk];

  // Weight 0 is the bias, which should not be pulled towards zero.
  const float pull = j == 0 ? 0.0f : decay * weights[j];
  weights[j] -= rate * (total / n + pull);
}
