// Each of the n rows of `points` holds two points: x1 y1 z1 x2 y2 z2. One work-item for each row
// stores the square of the distance between them.
__kernel void squared_distance(__global const float* points, __global float* squared, uint n) {
  const uint i = get_global_id(0);
  if (i < n) {
    // Before row i come i rows of six floats.
    const uint start = 6 * i;
    const float dx = points[start + 0] - points[start + 3];
    const float dy = points[start + 1] - points[start + 4];
    const float dz = points[start + 2] - points[start + 5];
    squared[i] = dx * dx + dy * dy + dz * dz;
  }
}
