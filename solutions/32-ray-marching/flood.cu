// One pass of jump flooding. Each cell holds the nearest seed that it knows of, or NONE.
// A seed is named by the index of its own cell, y * width + x.

#define NONE (-1)

__device__ int squared_distance(int seed, int x, int y, int width) {
  const int dx = seed % width - x;
  const int dy = seed / width - y;
  return dx * dx + dy * dy;
}

// Which of two seeds is nearer to (x, y). Either may be NONE. The lower index wins a tie, so the
// order in which you ask does not matter.
__device__ int nearer(int a, int b, int x, int y, int width) {
  if (a == NONE) return b;
  if (b == NONE) return a;
  const int to_a = squared_distance(a, x, y, width);
  const int to_b = squared_distance(b, x, y, width);
  if (to_a == to_b) return min(a, b);
  return to_a < to_b ? a : b;
}

__global__ void flood(const int* old, int* next, int width, int height, int jump) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int best = NONE;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const int nx = x + dx * jump;
      const int ny = y + dy * jump;
      if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
      // It is the seed's distance from this cell that counts, and not from the neighbour.
      best = nearer(best, old[ny * width + nx], x, y, width);
    }
  }
  next[y * width + x] = best;
}
