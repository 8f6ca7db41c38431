// One step of diffusion, on a grid whose edges wrap round.
__kernel void diffuse(__global const float* u, __global float* next, uint width, uint height,
                      float rate) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start.
  const uint left = (x + width - 1) % width;
  const uint right = (x + 1) % width;
  const uint above = (y + height - 1) % height * width;
  const uint row = y * width;
  const uint below = (y + 1) % height * width;

  const float here = u[row + x];
  const float around = u[row + left] + u[row + right] + u[above + x] + u[below + x];
  next[row + x] = here + rate * (around - 4.0f * here);
}
