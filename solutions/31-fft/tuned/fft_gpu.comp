#version 450
// Transforms rows of N complex numbers, with a workgroup of N / 4 for each row.
//
// Each invocation does two of the lesson's passes at once on four numbers in its registers, which
// halves the barriers and the traffic through shared memory. The first round reads global memory
// and the last writes it, both coalesced. N is a constant, so the rounds can be unrolled.

#ifndef N
#define N 1024
#endif
#define QUARTER (N / 4)

layout(local_size_x = QUARTER) in;

layout(std430, binding = 0) restrict readonly buffer Source { vec2 source[]; };
layout(std430, binding = 1) restrict buffer Target { vec2 target[]; };
layout(std430, binding = 2) restrict readonly buffer Twiddles { vec2 twiddles[]; };
layout(push_constant) uniform Arguments { float direction; };

shared vec2 line[2][N];

// The product of two complex numbers.
vec2 times(vec2 a, vec2 b) {
  return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

vec2 turned(vec2 w, float direction) { return vec2(w.x, direction * w.y); }

// Where number i is kept. The first two rounds write with strides of 4 and 16, and this spreads
// them over all the banks. It only shuffles each run of 16, so the reads stay free of conflicts.
uint scattered(uint i) { return i ^ (5 * ((i >> 4) & 3)); }

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * N + t;

  vec2 v[4];
  for (uint q = 0; q < 4; ++q) v[q] = source[first + q * QUARTER];

  uint side = 0;
  for (uint span = 1; span <= QUARTER; span *= 4) {
    const uint k = t & (span - 1);
    const vec2 inner = turned(twiddles[span + k], direction);
    const vec2 outer = turned(twiddles[2 * span + k], direction);
    // A quarter turn further round.
    const vec2 beyond = vec2(-direction * outer.y, direction * outer.x);

    const vec2 a = times(inner, v[2]);
    const vec2 b = times(inner, v[3]);
    const vec2 c = times(outer, v[1] + b);
    const vec2 d = times(beyond, v[1] - b);
    const vec2 sum = v[0] + a;
    const vec2 difference = v[0] - a;
    v[0] = sum + c;
    v[1] = difference + d;
    v[2] = sum - c;
    v[3] = difference - d;
    // After the last round, each number is already with the invocation that stores it.
    if (span == QUARTER) break;

    for (uint q = 0; q < 4; ++q) line[side][scattered(4 * t - 3 * k + q * span)] = v[q];
    barrier();
    for (uint q = 0; q < 4; ++q) v[q] = line[side][scattered(t + q * QUARTER)];
    side = 1 - side;
  }

  // If N is not a power of four, one of the lesson's passes is left.
  if ((N & 0x5555) == 0) {
    for (uint q = 0; q < 2; ++q) {
      const vec2 odd = times(turned(twiddles[N / 2 + t + q * QUARTER], direction), v[q + 2]);
      v[q + 2] = v[q] - odd;
      v[q] = v[q] + odd;
    }
  }

  const float scale = direction > 0.0 ? 1.0 / N : 1.0;
  for (uint q = 0; q < 4; ++q) target[first + q * QUARTER] = v[q] * scale;
}
