// One step of the Gray-Scott reaction between u and v, on a grid whose edges wrap round.

// How fast each chemical spreads.
#define DU 0.16f
#define DV 0.08f

__kernel void gray_scott(__global const float* u, __global const float* v, __global float* next_u,
                         __global float* next_v, uint width, uint height, float feed, float kill) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  // TODO: if (x, y) is in the grid, work out the Laplacians of u and of v there.

  // TODO: store the cell's new values in next_u and next_v. Use only old values for both.
}
