#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// c = a b, shaped for lavapipe, the Vulkan driver that runs on a processor. It does arithmetic for
// eight invocations at once, but loads one component of one invocation at a time, and shared memory
// is no faster than a buffer. So there are no tiles here and no barriers. Each invocation has a
// large block of ROWS x COLUMNS sums, and each load brings two floats in a 64-bit word.
//
// Launch one invocation for each block of c, in workgroups of any shape. COLUMNS is even. Set
// ALIGNED to 0 unless `columns` and `depth` are even too.
#ifndef ROWS
#define ROWS 16
#endif
#ifndef COLUMNS
#define COLUMNS 16
#endif
#ifndef ALIGNED
#define ALIGNED 1
#endif

layout(local_size_x_id = 0, local_size_y_id = 1) in;

// Each input is declared twice: as floats, and as words.
layout(std430, binding = 0) readonly buffer A { float a[]; };
layout(std430, binding = 0) readonly buffer A2 { uint64_t a2[]; };
layout(std430, binding = 1) readonly buffer B { float b[]; };
layout(std430, binding = 1) readonly buffer B2 { uint64_t b2[]; };
layout(std430, binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; uint depth; };

vec2 floats_in(uint64_t word) { return uintBitsToFloat(unpackUint2x32(word)); }

// A guard would cost as much as the load. These repeat the last row or column instead, and what is
// computed from that is not stored.
vec2 pair_of_a(uint row, uint k) {
  const uint start = min(row, rows - 1) * depth;
#if ALIGNED
  return floats_in(a2[(start + k) / 2]);
#else
  return vec2(a[start + k], a[start + min(k + 1, depth - 1)]);
#endif
}

vec2 pair_of_b(uint k, uint column) {
  const uint start = min(k, depth - 1) * columns;
#if ALIGNED
  return floats_in(b2[(start + min(column, columns - 1)) / 2]);
#else
  return vec2(b[start + min(column, columns - 1)], b[start + min(column + 1, columns - 1)]);
#endif
}

void main() {
  const uint left = gl_GlobalInvocationID.x * COLUMNS;
  const uint top = gl_GlobalInvocationID.y * ROWS;

  vec2 sums[ROWS][COLUMNS / 2];
  [[unroll]] for (uint i = 0; i < ROWS; ++i) {
    [[unroll]] for (uint j = 0; j < COLUMNS / 2; ++j) sums[i][j] = vec2(0.0);
  }

  // A word of a holds the factors for two values of k.
  for (uint k = 0; k < depth; k += 2) {
    vec2 upper[COLUMNS / 2];
    vec2 lower[COLUMNS / 2];
    [[unroll]] for (uint j = 0; j < COLUMNS / 2; ++j) {
      upper[j] = pair_of_b(k, left + 2 * j);
      lower[j] = pair_of_b(k + 1, left + 2 * j);
    }
    // An odd depth ends with a repeated term, which must add nothing.
    const bool has_two = k + 1 < depth;
    [[unroll]] for (uint i = 0; i < ROWS; ++i) {
      const vec2 factors = pair_of_a(top + i, k);
      const float second = has_two ? factors.y : 0.0;
      [[unroll]] for (uint j = 0; j < COLUMNS / 2; ++j) {
        sums[i][j] += factors.x * upper[j] + second * lower[j];
      }
    }
  }

  // The edges need indices that are not constants, which would slow every use of `sums`. So they
  // work on a copy.
  const vec2 block[ROWS][COLUMNS / 2] = sums;
  for (uint row = top; row < min(top + ROWS, rows); ++row) {
    for (uint column = left; column < min(left + COLUMNS, columns); ++column) {
      c[row * columns + column] = block[row - top][(column - left) / 2][column % 2];
    }
  }
}
