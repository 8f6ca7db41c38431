// Adds up rows of different lengths, one for each work-item. The rows lie end to end in `values`.
// `offsets` has rows + 1 elements: where each row starts, and then where the last one ends.
__kernel void row_sums(__global const float* values, __global const uint* offsets,
                       __global float* sums, uint rows) {
  const uint row = get_global_id(0);
  // TODO: if there is such a row, find where it begins and ends, and store its sum in sums[row]. A
  //       row may be empty.
}
