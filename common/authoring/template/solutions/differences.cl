// y[i] is how much x[i] differs from the value before it.
__kernel void differences(__global const float* x, __global float* y, uint n) {
  const uint i = get_global_id(0);
  if (i < n) y[i] = i == 0 ? x[0] : x[i] - x[i - 1];
}
