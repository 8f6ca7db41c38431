// For each pixel, the mean of `count` photographs, leaving out the darkest and the brightest value.
// The photographs lie one after another in `frames`, and `count` is at least 3.
__global__ void trimmed_mean(const float* frames, float* mean, unsigned pixels, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pixels) return;

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 1`, and mend what it shows.
  float sum = 0.0f;
  for (unsigned f = 0; f < count; ++f) sum += frames[f * pixels + i];

  float least = frames[i];
  for (unsigned f = 0; f < count; ++f) least = fminf(least, frames[f * pixels + i]);

  float most = frames[i];
  for (unsigned f = 0; f < count; ++f) most = fmaxf(most, frames[f * pixels + i]);

  mean[i] = (sum - least - most) / (count - 2);
}
