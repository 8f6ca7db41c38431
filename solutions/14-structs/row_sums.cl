// Adds up rows of different lengths, one for each work-item. The rows lie end to end in `values`.
// `offsets` has rows + 1 elements: where each row starts, and then where the last one ends.
__kernel void row_sums(__global const float* values, __global const uint* offsets,
                       __global float* sums, uint rows) {
  const uint row = get_global_id(0);
  if (row < rows) {
    // A row ends where the next begins. For an empty row the two are equal.
    const uint begin = offsets[row];
    const uint end = offsets[row + 1];
    float sum = 0.0f;
    for (uint i = begin; i < end; ++i) sum += values[i];
    sums[row] = sum;
  }
}
