// Finishes gradient_cpu's sums, updates the weights and notes the loss. That is so little work that
// one work-item does it all.
__kernel void update_cpu(__global const float* partials, __global float* weights,
                         __global float* curve, uint n, uint features, uint chunks, uint epoch,
                         float rate, float decay) {
  for (uint j = 0; j <= features; ++j) {
    float total = 0.0f;
    for (uint chunk = 0; chunk < chunks; ++chunk) total += partials[chunk * (features + 1) + j];
    if (j == features) {
      curve[epoch] = total;
    } else {
      weights[j] -= rate * (total / n + (j == 0 ? 0.0f : decay * weights[j]));
    }
  }
}
