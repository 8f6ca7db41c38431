#version 450
#extension GL_EXT_control_flow_attributes : require
// Puts the founders' genes in fours, as breed_gpu wants them, and works out their costs on the way.
// The host defines GROUP_SIZE, and GENES, the length of a chromosome.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Genes { float genes[]; };
layout(std430, binding = 1) restrict buffer Quads { vec4 quads[]; };
layout(std430, binding = 2) restrict buffer Costs { float costs[]; };
layout(push_constant) uniform Arguments { uint n; float ripple; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;

  float total = 0.0;
  for (uint q = 0; 4 * q < GENES; ++q) {
    float x[4];
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      // The last quad is padded with zeros, which cost nothing.
      x[k] = 4 * q + k < GENES ? genes[(4 * q + k) * n + i] : 0.0;
      const float off = x[k] - round(x[k]);
      total += x[k] * x[k] + ripple * off * off;
    }
    quads[q * n + i] = vec4(x[0], x[1], x[2], x[3]);
  }
  costs[i] = total;
}
