// y = a * x + y, one element for each work-item.
__kernel void saxpy(__global const float* x, __global float* y, float a, uint n) {
  const uint i = get_global_id(0);
  // y is read and then written, which is safe because no other work-item touches y[i].
  if (i < n) y[i] = a * x[i] + y[i];
}
