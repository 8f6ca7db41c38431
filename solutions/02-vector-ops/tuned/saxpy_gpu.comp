#version 450
// saxpy shaped for a GPU. Each element moves 12 bytes for two operations, so memory sets the pace,
// and all that a shader can do is to keep many bytes on their way at once.

// The launch chooses the workgroup size.
layout(local_size_x_id = 0) in;

// GLSL has no pointers to cast, but a binding may be declared twice. A vec4 moves 16 bytes in one
// instruction.
layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 0) readonly buffer X4 { vec4 x4[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(std430, binding = 1) buffer Y4 { vec4 y4[]; };
layout(push_constant) uniform Arguments { float a; uint n; };

void main() {
  const uint id = gl_GlobalInvocationID.x;

  // Stepping by the size of the whole launch covers any n, and keeps neighbouring invocations on
  // neighbouring addresses, which the memory system serves together.
  for (uint v = id; v < n / 4; v += gl_NumWorkGroups.x * gl_WorkGroupSize.x) y4[v] += a * x4[v];

  // Up to three elements are left after the last whole vector.
  if (id < n % 4) y[n - 1 - id] += a * x[n - 1 - id];
}
