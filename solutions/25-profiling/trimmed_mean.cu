// For each pixel, the mean of `count` photographs, leaving out the darkest and the brightest value.
// The photographs lie one after another in `frames`, and `count` is at least 3.
__global__ void trimmed_mean(const float* frames, float* mean, unsigned pixels, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;

  // One walk through the photographs serves all three results, so each value is fetched once.
  float sum = 0.0f;
  float least = frames[i];
  float most = least;
  for (unsigned f = 0; f < count; ++f) {
    const float value = frames[f * pixels + i];
    sum += value;
    least = fminf(least, value);
    most = fmaxf(most, value);
  }

  mean[i] = (sum - least - most) / (count - 2);
}
