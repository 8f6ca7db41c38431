// y = exp(-x), one element for each work-item. y holds nothing of use beforehand.
__kernel void decay(__global const float* x, __global float* y, uint n) {
  const uint i = get_global_id(0);
  // exp is within 3 ulp on every device.
  if (i < n) y[i] = exp(-x[i]);
}
