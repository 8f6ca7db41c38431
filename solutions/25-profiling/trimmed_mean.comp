#version 450
// For each pixel, the mean of `count` photographs, leaving out the darkest and the brightest value.
// The photographs lie one after another in `frames`, and `count` is at least 3.

layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Frames { float frames[]; };
layout(std430, binding = 1) buffer Mean { float mean[]; };
layout(push_constant) uniform Arguments { uint pixels; uint count; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= pixels) return;

  // One walk through the photographs serves all three results, so each value is fetched once.
  float sum = 0.0;
  float least = frames[i];
  float most = least;
  for (uint f = 0; f < count; ++f) {
    const float value = frames[f * pixels + i];
    sum += value;
    least = min(least, value);
    most = max(most, value);
  }

  mean[i] = (sum - least - most) / (count - 2);
}
