// One step of the Gray-Scott reaction between u and v, on a grid whose edges wrap round.

// How fast each chemical spreads.
constexpr float DU = 0.16f;
constexpr float DV = 0.08f;

__global__ void gray_scott(const float* u, const float* v, float* next_u, float* next_v,
                           unsigned width, unsigned height, float feed, float kill) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: if (x, y) is in the grid, work out the Laplacians of u and of v there.

  // TODO: store the cell's new values in next_u and next_v. Use only old values for both.
}
