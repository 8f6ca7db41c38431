// Each of the n rows of `points` holds two points: x1 y1 z1 x2 y2 z2. One work-item for each row
// stores the square of the distance between them.
__kernel void squared_distance(__global const float* points, __global float* squared, uint n) {
  const uint i = get_global_id(0);
  // TODO: if there is a row i, find where it starts in `points`.
  // TODO: square the differences along x, y and z, and store their sum in squared[i].
}
