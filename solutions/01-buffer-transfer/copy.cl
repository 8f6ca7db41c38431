// Copies n floats, one for each work-item. `__global` marks a pointer to a buffer.
__kernel void copy(__global const float* source, __global float* target, uint n) {
  const uint i = get_global_id(0);
  // The last work-group may have more work-items than there are elements left.
  if (i < n) target[i] = source[i];
}
