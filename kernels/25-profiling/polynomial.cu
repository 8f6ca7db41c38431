// y = weights[0] + weights[1] x + weights[2] x^2 + ..., for each x. Every x is above zero.
// The host defines TERMS, the number of weights.
__global__ void polynomial(const float* x, const float* weights, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 3`, and mend what it shows.
  float sum = 0.0f;
  for (int k = 0; k < TERMS; ++k) sum += weights[k] * powf(x[i], (float)k);
  y[i] = sum;
}
