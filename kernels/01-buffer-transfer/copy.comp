#version 450
// Copies n floats, one for each invocation.

// A shader states its own workgroup size. The host defines GROUP_SIZE when it compiles this file.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) buffer Target { float target[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  // TODO: find this invocation's global number, i.
  // TODO: if there is an element i, copy it from source to target.
}
