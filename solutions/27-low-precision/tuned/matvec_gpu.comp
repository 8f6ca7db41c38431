#version 450
#extension GL_EXT_control_flow_attributes : require
// The product with 8-bit weights, shaped for a GPU. The lesson's kernel loads four bytes of x for
// each byte of weights, and has few loads in flight. Here an invocation takes 16 weights from each
// of ROWS rows at once, and all the rows use the same 16 floats of x.
//
// The host defines ROWS and GROUP_SIZE, a multiple of 8 and at least 8 * ROWS.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) restrict readonly buffer Weights { uvec4 weights[]; };
layout(std430, binding = 1) restrict readonly buffer Scales { float scales[]; };
layout(std430, binding = 2) restrict readonly buffer X { vec4 x[]; };
layout(std430, binding = 3) restrict buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; };

shared float partial[ROWS][GROUP_SIZE + 8];
shared float eighths[8 * ROWS];

// A card converts integers to floats at a fraction of the speed at which it adds. So each byte is
// put among the digits of a float instead, at the place that is worth 1: the lowest in 2^23, and
// the next in 2^15. Flipping its sign bit adds 128, and one subtraction leaves the level.
// Without `precise`, a driver could put that subtraction off until after the product.
float level_in(uint bits, float offset) {
  precise float level = uintBitsToFloat(bits) - offset;
  return level;
}
float low_level(uint word) { return level_in((word & 0xffu) ^ 0x4b000080u, 8388736.0); }
float next_level(uint word) { return level_in((word & 0xff00u) ^ 0x47008000u, 32896.0); }

float add_word(float sum, uint word, vec4 values) {
  sum += low_level(word) * values.x;
  sum += next_level(word) * values.y;
  sum += low_level(word >> 16) * values.z;
  return sum + next_level(word >> 16) * values.w;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint top = gl_WorkGroupID.x * ROWS;
  const uint vectors = columns / 16;

  float sums[ROWS];
  [[unroll]] for (uint r = 0; r < ROWS; ++r)
    sums[r] = 0.0;

  for (uint v = t; v < vectors; v += GROUP_SIZE) {
    // Rows past the end repeat the last one, so the loads need no guard.
    uvec4 words[ROWS];
    float scale[ROWS];
    [[unroll]] for (uint r = 0; r < ROWS; ++r) {
      const uint at = min(top + r, rows - 1) * vectors + v;
      words[r] = weights[at];
      scale[r] = scales[at / 2];
    }
    const vec4 a = x[4 * v], b = x[4 * v + 1], c = x[4 * v + 2], d = x[4 * v + 3];
    [[unroll]] for (uint r = 0; r < ROWS; ++r) {
      const float front = add_word(add_word(0.0, words[r].x, a), words[r].y, b);
      sums[r] += scale[r] * add_word(add_word(front, words[r].z, c), words[r].w, d);
    }
  }

  // Eight invocations add up each row. The padding puts neighbouring rows in different banks.
  [[unroll]] for (uint r = 0; r < ROWS; ++r)
    partial[r][t] = sums[r];
  barrier();
  if (t < 8 * ROWS) {
    float sum = 0.0;
    for (uint i = 0; i < GROUP_SIZE; i += 8) sum += partial[t / 8][i + t % 8];
    eighths[t] = sum;
  }
  barrier();
  if (t < ROWS && top + t < rows) {
    float sum = 0.0;
    for (uint i = 0; i < 8; ++i) sum += eighths[8 * t + i];
    y[top + t] = sum;
  }
}
