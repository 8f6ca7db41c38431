// One step of the Gray-Scott reaction between u and v, on a grid whose edges wrap round.

// How fast each chemical spreads.
constexpr float DU = 0.16f;
constexpr float DV = 0.08f;

__global__ void gray_scott(const float* u, const float* v, float* next_u, float* next_v,
                           unsigned width, unsigned height, float feed, float kill) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The columns on each side, and where the three rows start.
  const unsigned left = (x + width - 1) % width;
  const unsigned right = (x + 1) % width;
  const unsigned above = (y + height - 1) % height * width;
  const unsigned row = y * width;
  const unsigned below = (y + 1) % height * width;

  const float old_u = u[row + x];
  const float old_v = v[row + x];
  const float around_u = u[row + left] + u[row + right] + u[above + x] + u[below + x];
  const float around_v = v[row + left] + v[row + right] + v[above + x] + v[below + x];

  // What u loses here, v gains. Both are worked out from the old values.
  const float reaction = old_u * old_v * old_v;
  next_u[row + x] = old_u + DU * (around_u - 4.0f * old_u) - reaction + feed * (1.0f - old_u);
  next_v[row + x] = old_v + DV * (around_v - 4.0f * old_v) + reaction - (feed + kill) * old_v;
}
