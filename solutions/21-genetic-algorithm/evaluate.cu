// Each thread works out the cost of one of n individuals.
// Gene g of individual i is genes[g * n + i].

__global__ void evaluate(const float* genes, float* costs, unsigned n, unsigned gene_count,
                         float ripple) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  float cost = 0.0f;
  for (unsigned g = 0; g < gene_count; ++g) {
    // Neighbouring threads read neighbouring floats.
    const float x = genes[g * n + i];
    const float off = x - rintf(x);
    cost += x * x + ripple * off * off;
  }
  costs[i] = cost;
}
