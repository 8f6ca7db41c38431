// One step of the Gray-Scott reaction between u and v, on a grid whose edges wrap round.

// How fast each chemical spreads.
#define DU 0.16f
#define DV 0.08f

__kernel void gray_scott(__global const float* u, __global const float* v, __global float* next_u,
                         __global float* next_v, uint width, uint height, float feed, float kill) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start.
  const uint left = (x + width - 1) % width;
  const uint right = (x + 1) % width;
  const uint above = (y + height - 1) % height * width;
  const uint row = y * width;
  const uint below = (y + 1) % height * width;

  const float old_u = u[row + x];
  const float old_v = v[row + x];
  const float around_u = u[row + left] + u[row + right] + u[above + x] + u[below + x];
  const float around_v = v[row + left] + v[row + right] + v[above + x] + v[below + x];

  // What u loses here, v gains. Both are worked out from the old values.
  const float reaction = old_u * old_v * old_v;
  next_u[row + x] = old_u + DU * (around_u - 4.0f * old_u) - reaction + feed * (1.0f - old_u);
  next_v[row + x] = old_v + DV * (around_v - 4.0f * old_v) + reaction - (feed + kill) * old_v;
}
