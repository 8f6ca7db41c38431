#version 450
// The kinetic energy of n particles, one for each invocation, from an array of structs.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

// The host's struct, byte for byte. Floats and arrays of floats leave no gaps between them.
struct Particle {
  float position[3];
  float velocity[3];
  float mass;
  float padding;  // The host rounds 28 bytes up to 32.
};

layout(std430, binding = 0) readonly buffer Particles { Particle particles[]; };
layout(std430, binding = 1) buffer Energy { float energy[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) {
    const float vx = particles[i].velocity[0];
    const float vy = particles[i].velocity[1];
    const float vz = particles[i].velocity[2];
    energy[i] = 0.5 * particles[i].mass * (vx * vx + vy * vy + vz * vz);
  }
}
