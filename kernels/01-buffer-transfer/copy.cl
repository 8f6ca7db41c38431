// Copies n floats, one for each work-item. `__global` marks a pointer to a buffer.
__kernel void copy(__global const float* source, __global float* target, uint n) {
  // TODO: find this work-item's global number, i.
  // TODO: if there is an element i, copy it from source to target.
}
