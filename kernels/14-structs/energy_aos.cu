// The host's struct is 32 bytes long:
//
//   struct alignas(16) Particle {
//     float position[3];  // at byte 0
//     float velocity[3];  // at byte 12
//     float mass;         // at byte 24
//   };
//
// TODO: this one looks the same, but is laid out differently. Make it match, byte for byte.
struct Particle {
  float3 position;
  float3 velocity;
  float mass;
};

// The kinetic energy of n particles, one for each thread, from an array of structs.
__global__ void energy_aos(const Particle* particles, float* energy, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    // TODO: if you change the type of `velocity`, change these three lines to suit.
    const float vx = particles[i].velocity.x;
    const float vy = particles[i].velocity.y;
    const float vz = particles[i].velocity.z;
    energy[i] = 0.5f * particles[i].mass * (vx * vx + vy * vy + vz * vz);
  }
}
