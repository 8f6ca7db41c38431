// Each thread works out the cost of one of n individuals.
// Gene g of individual i is genes[g * n + i].

__global__ void evaluate(const float* genes, float* costs, unsigned n, unsigned gene_count,
                         float ripple) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // TODO: add up x * x + ripple * off * off over the individual's genes, where `off` is x less the
  //       nearest whole number. Store the sum in costs[i].
}
