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
  return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * pitch;
  for (uint i = t; i < n; i += GROUP_SIZE) line[0][i] = source[first + i * stride];

  uint from = 0;
  for (uint span = 1; span < n; span *= 2) {
    // One barrier does two jobs: line[from] is complete, and nobody still reads line[to].
    barrier();
    const uint to = 1 - from;
    for (uint j = t; j < n / 2; j += GROUP_SIZE) {
      const uint k = j & (span - 1);  // j % span, since span is a power of two.
      vec2 w = twiddles[span + k];
      w.y *= direction;
      const vec2 even = line[from][j];
      const vec2 odd = times(w, line[from][j + n / 2]);
      line[to][2 * j - k] = even + odd;
      line[to][2 * j - k + span] = even - odd;
    }
    from = to;
  }
  barrier();

  const float scale = direction > 0.0 ? 1.0 / n : 1.0;
  for (uint i = t; i < n; i += GROUP_SIZE) target[first + i * stride] = line[from][i] * scale;
}
