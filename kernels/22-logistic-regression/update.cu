// Finishes the gradient and takes one step down it. Each thread has one weight.
// Weight j has `chunks` partial sums, side by side in partials, over n samples in all.
__global__ void update(const float* partials, float* weights, unsigned n, unsigned features,
                       unsigned chunks, float rate, float decay) {
  const unsigned j = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: if weight j exists, add up its partial sums and divide by n.

  // TODO: add decay * weights[j] to that, unless j is 0. Then take rate times the result from
  // weights[j].
}
