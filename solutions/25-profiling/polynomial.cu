// y = weights[0] + weights[1] x + weights[2] x^2 + ..., for each x. Every x is above zero.
// The host defines TERMS, the number of weights.
__global__ void polynomial(const float* x, const float* weights, float* y, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // Horner's rule, w0 + x (w1 + x (w2 + ...)), takes one multiply-add for each term.
  const float value = x[i];
  float sum = 0.0f;
  for (int k = TERMS - 1; k >= 0; --k) sum = sum * value + weights[k];
  y[i] = sum;
}
