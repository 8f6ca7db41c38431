// Each of the n rows of `points` holds two points: x1 y1 z1 x2 y2 z2. One thread for each row
// stores the square of the distance between them.
__global__ void squared_distance(const float* points, float* squared, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    // Before row i come i rows of six floats.
    const unsigned start = 6 * i;
    const float dx = points[start + 0] - points[start + 3];
    const float dy = points[start + 1] - points[start + 4];
    const float dz = points[start + 2] - points[start + 5];
    squared[i] = dx * dx + dy * dy + dz * dz;
  }
}
