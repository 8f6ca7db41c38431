// Each work-item works out how the action would change if its site alone moved by shifts[i].
// The paths lie end to end, `sites` values each, and have n values in all.

float potential(float x, float coupling) {
  const float square = x * x;
  return square / 2 + coupling * square * square;
}

// The terms of the action that depend on x: its two links and its own potential.
float local_action(float left, float x, float right, float spacing, float coupling) {
  const float links = (x - left) * (x - left) + (right - x) * (right - x);
  return links / (2 * spacing) + spacing * potential(x, coupling);
}

__kernel void action(__global const float* paths, __global const float* shifts,
                     __global float* changes, uint n, uint sites, float spacing, float coupling) {
  const uint i = get_global_id(0);
  if (i >= n) return;

  const uint site = i % sites;
  const uint first = i - site;  // Where this path starts.
  // The path is a ring. Adding `sites` keeps the unsigned number from going below zero.
  const float left = paths[first + (site + sites - 1) % sites];
  const float right = paths[first + (site + 1) % sites];
  const float x = paths[i];
  const float moved = x + shifts[i];

  const float before = local_action(left, x, right, spacing, coupling);
  const float after = local_action(left, moved, right, spacing, coupling);
  changes[i] = after - before;
}
