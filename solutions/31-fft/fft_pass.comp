#version 450
// One pass of the forward transform of n complex numbers, with an invocation for each butterfly.
// It joins transforms of length `span` into transforms of length 2 span.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

layout(local_size_x = 128) in;

layout(std430, binding = 0) readonly buffer Source { vec2 source[]; };
layout(std430, binding = 1) buffer Target { vec2 target[]; };
layout(std430, binding = 2) readonly buffer Twiddles { vec2 twiddles[]; };
layout(push_constant) uniform Arguments { uint n; uint span; };

// The product of two complex numbers.
vec2 times(vec2 a, vec2 b) {
  return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

void main() {
  const uint j = gl_GlobalInvocationID.x;
  if (j >= n / 2) return;

  const uint k = j % span;
  vec2 w = twiddles[span + k];
  w.y = -w.y;  // The forward transform turns clockwise.

  const vec2 even = source[j];
  const vec2 odd = times(w, source[j + n / 2]);
  target[2 * j - k] = even + odd;
  target[2 * j - k + span] = even - odd;
}
