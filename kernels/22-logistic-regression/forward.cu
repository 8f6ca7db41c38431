// What the model makes of each sample. Feature j of sample i is x[j * n + i].
// A label is 0 or 1.
__global__ void forward(const float* x, const float* labels, const float* weights, float* errors,
                        float* losses, unsigned n, unsigned features) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: if sample i exists, work out its score z from its features and the weights.

  // TODO: store its probability less its label in errors[i], and its loss in losses[i]. Both must
  // be right even if z is 200 or -200.
}
