#version 450
// Each invocation works out how the action would change if its site alone moved by shifts[i].
// The paths lie end to end, `sites` values each, and have n values in all.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer Paths { float paths[]; };
layout(std430, binding = 1) readonly buffer Shifts { float shifts[]; };
layout(std430, binding = 2) buffer Changes { float changes[]; };
layout(push_constant) uniform Arguments { uint n; uint sites; float spacing; float coupling; };

float potential(float x, float coupling) {
  const float square = x * x;
  return square / 2 + coupling * square * square;
}

// The terms of the action that depend on x: its two links and its own potential.
float local_action(float left, float x, float right, float spacing, float coupling) {
  // TODO: add up those three terms.
  return 0;
}

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  const uint site = i % sites;
  const uint first = i - site;  // Where this path starts.
  // TODO: load the site and its two neighbours. The path is a ring.
  // TODO: store the local action after the move, less that before it, in changes[i].
}
