#version 450
// y[i] is how much x[i] differs from the value before it.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  // TODO: find this thread's number, and write its element of y if it has one.
}
