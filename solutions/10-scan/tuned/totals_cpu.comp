#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// The first launch of the scan that scan_cpu.comp describes: each invocation adds up one run.
#ifndef GROUP_SIZE
#define GROUP_SIZE 8  // As many as fill lavapipe's vectors.
#endif
#ifndef RUN
#define RUN 50000  // A multiple of 8. At a power of two, runs would share their cache sets.
#endif

layout(local_size_x = GROUP_SIZE) in;

// The input is declared twice: as values, and as packets of eight in four 64-bit words.
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 0) readonly buffer Packets { u64vec4 packets[]; };
layout(std430, binding = 1) writeonly buffer Totals { uint totals[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint run = gl_GlobalInvocationID.x;
  const uint first = run * RUN;
  const uint end = min(first + RUN, n);

  uvec2 sums = uvec2(0);
  for (uint v = first / 8; v < end / 8; ++v) {
    const u64vec4 packet = packets[v];
    sums += unpackUint2x32(packet.x) + unpackUint2x32(packet.y) + unpackUint2x32(packet.z) +
            unpackUint2x32(packet.w);
  }
  // The last run may end with up to seven elements more.
  for (uint i = max(first, end / 8 * 8); i < end; ++i) sums.x += values[i];
  totals[run] = sums.x + sums.y;
}
