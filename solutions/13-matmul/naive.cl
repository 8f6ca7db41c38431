// c = a b, with one work-item for each element of c.
// a is rows x depth, b is depth x columns and c is rows x columns, each stored row by row.
__kernel void naive(__global const float* a, __global const float* b, __global float* c, uint rows,
                    uint columns, uint depth) {
  // x runs along a row, so that neighbours read neighbouring elements of b and write those of c.
  const uint column = get_global_id(0);
  const uint row = get_global_id(1);
  if (row < rows && column < columns) {
    float sum = 0.0f;
    for (uint k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k * columns + column];
    c[row * columns + column] = sum;
  }
}
