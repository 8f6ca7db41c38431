// One step of diffusion, on a grid whose edges wrap round.
__global__ void diffuse(const float* u, float* next, unsigned width, unsigned height, float rate) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start.
  const unsigned left = (x + width - 1) % width;
  const unsigned right = (x + 1) % width;
  const unsigned above = (y + height - 1) % height * width;
  const unsigned row = y * width;
  const unsigned below = (y + 1) % height * width;

  const float here = u[row + x];
  const float around = u[row + left] + u[row + right] + u[above + x] + u[below + x];
  next[row + x] = here + rate * (around - 4.0f * here);
}
