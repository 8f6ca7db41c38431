// y = weights[0] + weights[1] x + weights[2] x^2 + ..., for each x. Every x is above zero.
// The host defines TERMS, the number of weights.
__kernel void polynomial(__global const float* x, __global const float* weights, __global float* y,
                         uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  // Horner's rule, w0 + x (w1 + x (w2 + ...)), takes one multiply-add for each term.
  const float value = x[i];
  float sum = 0.0f;
  for (int k = TERMS - 1; k >= 0; --k) sum = sum * value + weights[k];
  y[i] = sum;
}
