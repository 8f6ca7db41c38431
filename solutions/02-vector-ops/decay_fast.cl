// y = exp(-x) again, giving up some accuracy for speed.
__kernel void decay_fast(__global const float* x, __global float* y, uint n) {
  const uint i = get_global_id(0);
  // Each driver decides for itself how accurate native_exp is.
  if (i < n) y[i] = native_exp(-x[i]);
}
