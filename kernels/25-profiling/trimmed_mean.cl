// For each pixel, the mean of `count` photographs, leaving out the darkest and the brightest value.
// The photographs lie one after another in `frames`, and `count` is at least 3.
__kernel void trimmed_mean(__global const float* frames, __global float* mean, uint pixels,
                           uint count) {
  const uint i = get_global_id(0);
  if (i >= pixels) return;

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 1`, and mend what it shows.
  float sum = 0.0f;
  for (uint f = 0; f < count; ++f) sum += frames[f * pixels + i];

  float least = frames[i];
  for (uint f = 0; f < count; ++f) least = fmin(least, frames[f * pixels + i]);

  float most = frames[i];
  for (uint f = 0; f < count; ++f) most = fmax(most, frames[f * pixels + i]);

  mean[i] = (sum - least - most) / (count - 2);
}
