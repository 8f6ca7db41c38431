#version 450
// y = a * x + y, for any shape of launch. The host launches enough invocations, and says:
//   items        how many items each of them takes
//   interleaved  0: its items are next to each other; 1: they are a whole launch apart
//   vectors      0: an item is one float; 1: an item is four floats, or the last one to three

// The launch chooses the workgroup's size.
layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
// The same buffers seen as vectors: x4[i] holds x[4 * i] to x[4 * i + 3].
layout(std430, binding = 0) readonly buffer X4 { vec4 x4[]; };
layout(std430, binding = 1) buffer Y4 { vec4 y4[]; };
layout(push_constant) uniform Arguments {
  float a;
  uint n;
  uint items;
  uint interleaved;
  uint vectors;
};

void main() {
  const uint thread = gl_GlobalInvocationID.x;
  const uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  const uint first = interleaved == 1 ? thread : thread * items;
  const uint stride = interleaved == 1 ? threads : 1;

  for (uint k = 0; k < items; ++k) {
    const uint item = first + k * stride;
    if (vectors == 0) {
      if (item < n) y[item] += a * x[item];
    } else if (item < n / 4) {
      y4[item] += a * x4[item];
    } else if (item == n / 4) {
      // The tail: the floats, if any, that are too few to fill a vector.
      for (uint i = 4 * item; i < n; ++i) y[i] += a * x[i];
    }
  }
}
