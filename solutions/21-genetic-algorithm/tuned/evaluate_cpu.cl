// The founders' costs, shaped for a processor. Each work-item takes `each` individuals and goes
// along one row of genes at a time, in a loop that the compiler can vectorise.
__kernel void evaluate_cpu(__global const float* restrict genes, __global float* restrict costs,
                           uint n, uint gene_count, uint each, float ripple) {
  const size_t first = get_global_id(0) * each;
  const size_t end = min(first + each, (size_t)n);

  for (size_t i = first; i < end; ++i) costs[i] = 0.0f;
  for (size_t g = 0; g < gene_count; ++g) {
#pragma clang loop vectorize_width(16)
    for (size_t i = first; i < end; ++i) {
      const float x = genes[g * n + i];
      // Adding and removing 1.5 * 2^23 rounds to a whole number.
      const float off = x - ((x + 12582912.0f) - 12582912.0f);
      costs[i] += x * x + ripple * off * off;
    }
  }
}
