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
  // TODO: x is the real part and y the imaginary part, and i times i is -1.
  return a;
}

void main() {
  const uint j = gl_GlobalInvocationID.x;
  // TODO: do butterfly j, if there is one: read two numbers of source, and write two of target.
}
