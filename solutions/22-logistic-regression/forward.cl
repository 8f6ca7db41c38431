// What the model makes of each sample. Feature j of sample i is x[j * n + i].
// A label is 0 or 1.
__kernel void forward(__global const float* x, __global const float* labels,
                      __global const float* weights, __global float* errors, __global float* losses,
                      uint n, uint features) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  // In each round, neighbouring work-items read neighbouring values of one feature.
  float z = 0.0f;
  for (uint j = 0; j < features; ++j) z += weights[j] * x[j * n + i];

  // This lies between 0 and 1 for any z, so nothing below can overflow or take the log of 0.
  const float e = exp(-fabs(z));
  const float p = (z >= 0.0f ? 1.0f : e) / (1.0f + e);

  errors[i] = p - labels[i];
  losses[i] = fmax(z, 0.0f) - z * labels[i] + log(1.0f + e);
}
