#version 450
// One step of diffusion, on a grid whose edges wrap round.

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(std430, binding = 0) readonly buffer U { float u[]; };
layout(std430, binding = 1) buffer Next { float next[]; };
layout(push_constant) uniform Arguments { uint width; uint height; float rate; };

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  // TODO: if (x, y) is in the grid, work out the Laplacian of u there from its four neighbours.
  // Store u + rate * Laplacian in next.
}
