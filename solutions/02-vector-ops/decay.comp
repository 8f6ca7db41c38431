#version 450
// y = exp(-x), one element for each invocation. y holds nothing of use beforehand.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  // Vulkan lets exp be out by 3 + 2|x| ulp. GLSL has no more precise version.
  if (i < n) y[i] = exp(-x[i]);
}
