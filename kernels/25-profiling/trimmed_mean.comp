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

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 1`, and mend what it shows.
  float sum = 0.0;
  for (uint f = 0; f < count; ++f) sum += frames[f * pixels + i];

  float least = frames[i];
  for (uint f = 0; f < count; ++f) least = min(least, frames[f * pixels + i]);

  float most = frames[i];
  for (uint f = 0; f < count; ++f) most = max(most, frames[f * pixels + i]);

  mean[i] = (sum - least - most) / (count - 2);
}
