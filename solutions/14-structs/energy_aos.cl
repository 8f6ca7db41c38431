// The host's struct, byte for byte. Floats and arrays of floats leave no gaps between them.
typedef struct {
  float position[3];
  float velocity[3];
  float mass;
  float padding;  // The host rounds 28 bytes up to 32.
} Particle;

// The kinetic energy of n particles, one for each work-item, from an array of structs.
__kernel void energy_aos(__global const Particle* particles, __global float* energy, uint n) {
  const uint i = get_global_id(0);
  if (i < n) {
    const float vx = particles[i].velocity[0];
    const float vy = particles[i].velocity[1];
    const float vz = particles[i].velocity[2];
    energy[i] = 0.5f * particles[i].mass * (vx * vx + vy * vy + vz * vz);
  }
}
