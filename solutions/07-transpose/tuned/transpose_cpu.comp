#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// A transpose shaped for lavapipe, the Vulkan driver that runs on a processor. It loads and stores
// one component of one invocation at a time, in shared memory too, and that sets the pace. So there
// is no tile here, and each component holds two floats. An invocation transposes a square of 8 x 8
// in its own variables.
//
// Launch one invocation for each square, in workgroups of any shape.
layout(local_size_x_id = 0, local_size_y_id = 1) in;

// Each matrix is declared twice: as floats, and as packets of eight floats in four 64-bit words.
layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 0) readonly buffer Source8 { u64vec4 source8[]; };
layout(std430, binding = 1) writeonly buffer Target { float target[]; };
layout(std430, binding = 1) writeonly buffer Target8 { u64vec4 target8[]; };
layout(push_constant) uniform Arguments { uint rows; uint columns; };

void main() {
  const uint left = gl_GlobalInvocationID.x * 8;
  const uint top = gl_GlobalInvocationID.y * 8;

  // Unless every row of both matrices starts on a packet, go one element at a time.
  if (rows % 8 != 0 || columns % 8 != 0) {
    for (uint column = left; column < min(left + 8, columns); ++column) {
      for (uint row = top; row < min(top + 8, rows); ++row) {
        target[column * rows + row] = source[row * columns + column];
      }
    }
  } else if (top < rows && left < columns) {
    u64vec4 packets[8];
    [[unroll]] for (uint y = 0; y < 8; ++y) packets[y] = source8[((top + y) * columns + left) / 8];

    // A word of the result takes one float from each of two neighbouring rows.
    [[unroll]] for (uint x = 0; x < 8; ++x) {
      u64vec4 turned;
      [[unroll]] for (uint word = 0; word < 4; ++word) {
        const uvec2 upper = unpackUint2x32(packets[2 * word][x / 2]);
        const uvec2 lower = unpackUint2x32(packets[2 * word + 1][x / 2]);
        turned[word] = packUint2x32(uvec2(upper[x % 2], lower[x % 2]));
      }
      target8[((left + x) * rows + top) / 8] = turned;
    }
  }
}
