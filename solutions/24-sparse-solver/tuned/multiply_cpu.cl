// q = A p and the parts of p . q, shaped for a processor. Each work-group is one work-item, which
// takes a band of rows and needs no tree.
__kernel void multiply_cpu(__global const uint* restrict row_offsets,
                           __global const uint* restrict columns,
                           __global const float* restrict values, __global const float* restrict p,
                           __global float* restrict q, __global float* restrict pq_parts, uint n) {
  const size_t band = get_global_id(0);
  const size_t first = band * n / get_global_size(0);
  const size_t end = (band + 1) * n / get_global_size(0);

  float pq = 0.0f;
  size_t k = row_offsets[first];
  for (size_t row = first; row < end; ++row) {
    const size_t stop = row_offsets[row + 1];
    float total = 0.0f;
    // Rows are short, so a loop's own cost matters. Take four entries a round while there are four.
    for (; k + 4 <= stop; k += 4) {
      total += values[k] * p[columns[k]] + values[k + 1] * p[columns[k + 1]] +
               values[k + 2] * p[columns[k + 2]] + values[k + 3] * p[columns[k + 3]];
    }
#pragma nounroll
    for (; k < stop; ++k) total += values[k] * p[columns[k]];
    q[row] = total;
    pq += p[row] * total;
  }
  pq_parts[band] = pq;
}
