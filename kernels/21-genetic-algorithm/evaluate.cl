// Each work-item works out the cost of one of n individuals.
// Gene g of individual i is genes[g * n + i].

__kernel void evaluate(__global const float* genes, __global float* costs, uint n, uint gene_count,
                       float ripple) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  // TODO: add up x * x + ripple * off * off over the individual's genes, where `off` is x less the
  //       nearest whole number. Store the sum in costs[i].
}
