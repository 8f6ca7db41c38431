// Each thread works out how the action would change if its site alone moved by shifts[i].
// The paths lie end to end, `sites` values each, and have n values in all.

__device__ float potential(float x, float coupling) {
  const float square = x * x;
  return square / 2 + coupling * square * square;
}

// The terms of the action that depend on x: its two links and its own potential.
__device__ float local_action(float left, float x, float right, float spacing, float coupling) {
  const float links = (x - left) * (x - left) + (right - x) * (right - x);
  return links / (2 * spacing) + spacing * potential(x, coupling);
}

__global__ void action(const float* paths, const float* shifts, float* changes, unsigned n,
                       unsigned sites, float spacing, float coupling) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  const unsigned site = i % sites;
  const unsigned first = i - site;  // Where this path starts.
  // The path is a ring. Adding `sites` keeps the unsigned number from going below zero.
  const float left = paths[first + (site + sites - 1) % sites];
  const float right = paths[first + (site + 1) % sites];
  const float x = paths[i];
  const float moved = x + shifts[i];

  const float before = local_action(left, x, right, spacing, coupling);
  const float after = local_action(left, moved, right, spacing, coupling);
  changes[i] = after - before;
}
