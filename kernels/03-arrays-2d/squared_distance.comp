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
  // TODO: if there is a row i, find where it starts in `points`.
  // TODO: square the differences along x, y and z, and store their sum in squared[i].
}
