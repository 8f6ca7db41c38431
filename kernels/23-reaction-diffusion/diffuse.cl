// One step of diffusion, on a grid whose edges wrap round.
__kernel void diffuse(__global const float* u, __global float* next, uint width, uint height,
                      float rate) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  // TODO: if (x, y) is in the grid, work out the Laplacian of u there from its four neighbours.
  // Store u + rate * Laplacian in next.
}
