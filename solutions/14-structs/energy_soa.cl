// The rows of `fields`. Rows 0 to 2 hold the position.
enum { VX = 3, VY = 4, VZ = 5, MASS = 6 };

// The kinetic energy of n particles, from a struct of arrays. `fields` has a row for each field,
// and rows start `pitch` floats apart. Each work-group takes a tile of GROUP_SIZE * ITEMS
// particles.
// The host defines GROUP_SIZE and ITEMS.
__kernel void energy_soa(__global const float* fields, __global float* energy, uint n, uint pitch) {
  const uint t = get_local_id(0);
  const uint tile = get_group_id(0);
  for (uint k = 0; k < ITEMS; ++k) {
    // In each round, neighbouring work-items read neighbouring floats of a row.
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) {
      const float vx = fields[VX * pitch + i];
      const float vy = fields[VY * pitch + i];
      const float vz = fields[VZ * pitch + i];
      energy[i] = 0.5f * fields[MASS * pitch + i] * (vx * vx + vy * vy + vz * vz);
    }
  }
}
