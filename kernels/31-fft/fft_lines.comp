#version 450
// Transforms many lines of n complex numbers, with a workgroup of GROUP_SIZE for each line.
// Number i of line l is at l * pitch + i * stride, so a line may be a row or a column.
// `direction` is -1 for the forward transform, and +1 for the inverse. n is at most MAX_N.
// twiddles[span + k] is (cos, sin) of the angle pi k / span.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Source { vec2 source[]; };
layout(std430, binding = 1) buffer Target { vec2 target[]; };
layout(std430, binding = 2) readonly buffer Twiddles { vec2 twiddles[]; };
layout(push_constant) uniform Arguments { uint n; uint stride; uint pitch; float direction; };

shared vec2 line[2][MAX_N];

// The product of two complex numbers.
vec2 times(vec2 a, vec2 b) {
  // TODO: as in step 1.
  return a;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * pitch;
  for (uint i = t; i < n; i += GROUP_SIZE) line[0][i] = source[first + i * stride];

  // TODO: do every pass, from one half of `line` to the other and back. A pass has n / 2
  //       butterflies, which may be more or fewer than the workgroup has invocations.
  // TODO: store the line in target, in the places that it came from. Scale it if it is an inverse.
}
