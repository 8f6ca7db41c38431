// What the model makes of each sample. Feature j of sample i is x[j * n + i].
// A label is 0 or 1.
__global__ void forward(const float* x, const float* labels, const float* weights, float* errors,
                        float* losses, unsigned n, unsigned features) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // In each round, neighbouring threads read neighbouring values of one feature.
  float z = 0.0f;
  for (unsigned j = 0; j < features; ++j) z += weights[j] * x[j * n + i];

  // This lies between 0 and 1 for any z, so nothing below can overflow or take the log of 0.
  const float e = expf(-fabsf(z));
  const float p = (z >= 0.0f ? 1.0f : e) / (1.0f + e);

  errors[i] = p - labels[i];
  losses[i] = fmaxf(z, 0.0f) - z * labels[i] + logf(1.0f + e);
}
