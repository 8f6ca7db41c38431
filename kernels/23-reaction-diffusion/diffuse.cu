// One step of diffusion, on a grid whose edges wrap round.
__global__ void diffuse(const float* u, float* next, unsigned width, unsigned height, float rate) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: if (x, y) is in the grid, work out the Laplacian of u there from its four neighbours.
  // Store u + rate * Laplacian in next.
}
