// The host's struct, byte for byte. Floats and arrays of floats leave no gaps between them.
struct Particle {
  float position[3];
  float velocity[3];
  float mass;
  float padding;  // The host rounds 28 bytes up to 32.
};

// The kinetic energy of n particles, one for each thread, from an array of structs.
__global__ void energy_aos(const Particle* particles, float* energy, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const float vx = particles[i].velocity[0];
    const float vy = particles[i].velocity[1];
    const float vz = particles[i].velocity[2];
    energy[i] = 0.5f * particles[i].mass * (vx * vx + vy * vy + vz * vz);
  }
}
