// The rows of `fields`. Rows 0 to 2 hold the position.
constexpr unsigned VX = 3, VY = 4, VZ = 5, MASS = 6;

// The kinetic energy of n particles, from a struct of arrays. `fields` has a row for each field,
// and rows start `pitch` floats apart. Each block takes a tile of GROUP_SIZE * ITEMS particles.
// The host defines GROUP_SIZE and ITEMS.
__global__ void energy_soa(const float* fields, float* energy, unsigned n, unsigned pitch) {
  const unsigned t = threadIdx.x;
  const unsigned tile = blockIdx.x;
  for (unsigned k = 0; k < ITEMS; ++k) {
    // In each round, neighbouring threads read neighbouring floats of a row.
    const unsigned i = (tile * ITEMS + k) * GROUP_SIZE + t;
    if (i < n) {
      const float vx = fields[VX * pitch + i];
      const float vy = fields[VY * pitch + i];
      const float vz = fields[VZ * pitch + i];
      energy[i] = 0.5f * fields[MASS * pitch + i] * (vx * vx + vy * vy + vz * vz);
    }
  }
}
