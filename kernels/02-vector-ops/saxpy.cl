// y = a * x + y, one element for each work-item.
__kernel void saxpy(__global const float* x, __global float* y, float a, uint n) {
  // TODO: find this work-item's global number, i.
  // TODO: if there is an element i, add a times x[i] to what y[i] holds.
}
