#version 450
// Adds up rows of different lengths, one for each invocation. The rows lie end to end in `values`.
// `offsets` has rows + 1 elements: where each row starts, and then where the last one ends.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Values { float values[]; };
layout(std430, binding = 1) readonly buffer Offsets { uint offsets[]; };
layout(std430, binding = 2) buffer Sums { float sums[]; };
layout(push_constant) uniform Arguments { uint rows; };

void main() {
  const uint row = gl_GlobalInvocationID.x;
  if (row < rows) {
    // A row ends where the next begins. For an empty row the two are equal.
    const uint begin = offsets[row];
    const uint end = offsets[row + 1];
    float sum = 0.0;
    for (uint i = begin; i < end; ++i) sum += values[i];
    sums[row] = sum;
  }
}
