// For each pixel, the mean of `count` photographs, leaving out the darkest and the brightest value.
// The photographs lie one after another in `frames`, and `count` is at least 3.
__kernel void trimmed_mean(__global const float* frames, __global float* mean, uint pixels,
                           uint count) {
  const uint i = get_global_id(0);
  if (i >= pixels) return;

  // One walk through the photographs serves all three results, so each value is fetched once.
  float sum = 0.0f;
  float least = frames[i];
  float most = least;
  for (uint f = 0; f < count; ++f) {
    const float value = frames[f * pixels + i];
    sum += value;
    least = fmin(least, value);
    most = fmax(most, value);
  }

  mean[i] = (sum - least - most) / (count - 2);
}
