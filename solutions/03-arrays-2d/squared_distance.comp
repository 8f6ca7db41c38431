#version 450
// Each of the n rows of `points` holds two points: x1 y1 z1 x2 y2 z2. One invocation for each row
// stores the square of the distance between them.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Points { float points[]; };
layout(std430, binding = 1) buffer Squared { float squared[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) {
    // Before row i come i rows of six floats.
    const uint start = 6 * i;
    const float dx = points[start + 0] - points[start + 3];
    const float dy = points[start + 1] - points[start + 4];
    const float dz = points[start + 2] - points[start + 5];
    squared[i] = dx * dx + dy * dy + dz * dz;
  }
}
