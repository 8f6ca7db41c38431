#version 450
// The kinetic energy of n particles, one for each invocation, from an array of structs.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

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
  vec3 position;
  vec3 velocity;
  float mass;
};

layout(std430, binding = 0) readonly buffer Particles { Particle particles[]; };
layout(std430, binding = 1) buffer Energy { float energy[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) {
    // TODO: if you change the type of `velocity`, change these three lines to suit.
    const float vx = particles[i].velocity.x;
    const float vy = particles[i].velocity.y;
    const float vz = particles[i].velocity.z;
    energy[i] = 0.5 * particles[i].mass * (vx * vx + vy * vy + vz * vz);
  }
}
