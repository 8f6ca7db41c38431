#version 450
// The kinetic energy of n particles, from a struct of arrays. `fields` has a row for each field,
// and rows start `pitch` floats apart. Each workgroup takes a tile of GROUP_SIZE * ITEMS particles.

// The host defines GROUP_SIZE and ITEMS.
layout(local_size_x = GROUP_SIZE) in;

// The rows of `fields`. Rows 0 to 2 hold the position.
const uint VX = 3, VY = 4, VZ = 5, MASS = 6;

layout(std430, binding = 0) readonly buffer Fields { float fields[]; };
layout(std430, binding = 1) buffer Energy { float energy[]; };
layout(push_constant) uniform Arguments { uint n; uint pitch; };

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  for (uint k = 0; k < ITEMS; ++k) {
    // TODO: choose the particle that this invocation takes in round k, so that accesses coalesce.
    // TODO: if it exists, read its velocity and mass, and store its energy.
  }
}
