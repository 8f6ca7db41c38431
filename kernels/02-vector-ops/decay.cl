// y = exp(-x), one element for each work-item. y holds nothing of use beforehand.
__kernel void decay(__global const float* x, __global float* y, uint n) {
  // TODO: find this work-item's global number, i.
  // TODO: if there is an element i, store e to the power -x[i] in y[i]. Use exp.
}
