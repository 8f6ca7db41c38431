// Finishes the gradient and takes one step down it. Each work-item has one weight.
// Weight j has `chunks` partial sums, side by side in partials, over n samples in all.
__kernel void update(__global const float* partials, __global float* weights, uint n, uint features,
                     uint chunks, float rate, float decay) {
  const uint j = get_global_id(0);
  // TODO: if weight j exists, add up its partial sums and divide by n.

  // TODO: add decay * weights[j] to that, unless j is 0. Then take rate times the result from
  // weights[j].
}
