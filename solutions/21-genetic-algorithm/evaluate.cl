// Each work-item works out the cost of one of n individuals.
// Gene g of individual i is genes[g * n + i].

__kernel void evaluate(__global const float* genes, __global float* costs, uint n, uint gene_count,
                       float ripple) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  float cost = 0.0f;
  for (uint g = 0; g < gene_count; ++g) {
    // Neighbouring work-items read neighbouring floats.
    const float x = genes[g * n + i];
    const float off = x - rint(x);
    cost += x * x + ripple * off * off;
  }
  costs[i] = cost;
}
