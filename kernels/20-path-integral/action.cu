// Each thread works out how the action would change if its site alone moved by shifts[i].
// The paths lie end to end, `sites` values each, and have n values in all.

__device__ float potential(float x, float coupling) {
  const float square = x * x;
  return square / 2 + coupling * square * square;
}

// The terms of the action that depend on x: its two links and its own potential.
__device__ float local_action(float left, float x, float right, float spacing, float coupling) {
  // TODO: add up those three terms.
  return 0;
}

__global__ void action(const float* paths, const float* shifts, float* changes, unsigned n,
                       unsigned sites, float spacing, float coupling) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  const unsigned site = i % sites;
  const unsigned first = i - site;  // Where this path starts.
  // TODO: load the site and its two neighbours. The path is a ring.
  // TODO: store the local action after the move, less that before it, in changes[i].
}
