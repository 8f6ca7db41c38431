// Transposes a rows x columns matrix, one element for each work-item.
__kernel void naive(__global const float* source, __global float* target, uint rows, uint columns) {
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  // TODO: if the matrix has this row and column, store that element in its place in target.
}
