// What the model makes of each sample. Feature j of sample i is x[j * n + i].
// A label is 0 or 1.
__kernel void forward(__global const float* x, __global const float* labels,
                      __global const float* weights, __global float* errors, __global float* losses,
                      uint n, uint features) {
  const uint i = get_global_id(0);
  // TODO: if sample i exists, work out its score z from its features and the weights.

  // TODO: store its probability less its label in errors[i], and its loss in losses[i]. Both must
  // be right even if z is 200 or -200.
}
