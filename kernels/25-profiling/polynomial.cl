// y = weights[0] + weights[1] x + weights[2] x^2 + ..., for each x. Every x is above zero.
// The host defines TERMS, the number of weights.
__kernel void polynomial(__global const float* x, __global const float* weights, __global float* y,
                         uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 3`, and mend what it shows.
  float sum = 0.0f;
  for (int k = 0; k < TERMS; ++k) sum += weights[k] * pow(x[i], (float)k);
  y[i] = sum;
}
