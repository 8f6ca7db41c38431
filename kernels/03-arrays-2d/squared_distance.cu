// Each of the n rows of `points` holds two points: x1 y1 z1 x2 y2 z2. One thread for each row
// stores the square of the distance between them.
__global__ void squared_distance(const float* points, float* squared, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO: if there is a row i, find where it starts in `points`.
  // TODO: square the differences along x, y and z, and store their sum in squared[i].
}
