#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// A scan shaped for lavapipe, the Vulkan driver that runs on a processor. There a barrier suspends
// and resumes every invocation, so this has none: each invocation adds up what totals_cpu.comp
// found for the earlier runs, and then scans one long run alone. And lavapipe moves one component
// of one invocation at a time, so each component holds two elements.
#ifndef GROUP_SIZE
#define GROUP_SIZE 8  // As many as fill lavapipe's vectors.
#endif
#ifndef RUN
#define RUN 50000  // A multiple of 8. At a power of two, runs would share their cache sets.
#endif

layout(local_size_x = GROUP_SIZE) in;

// The arrays are declared twice: as elements, and as packets of eight in four 64-bit words.
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 0) readonly buffer Packets { u64vec4 packets[]; };
layout(std430, binding = 1) readonly buffer Totals { uint totals[]; };
layout(std430, binding = 2) writeonly buffer Sums { uint sums[]; };
layout(std430, binding = 2) writeonly buffer SumPackets { u64vec4 sum_packets[]; };
layout(push_constant) uniform Arguments { uint n; };

// Returns the two sums for the two values in `word`, and moves `sum` on past them.
uint64_t scan_pair(uint64_t word, inout uint sum) {
  const uvec2 pair = unpackUint2x32(word);
  const uvec2 scanned = uvec2(sum, sum + pair.x);
  sum = scanned.y + pair.y;
  return packUint2x32(scanned);
}

void main() {
  const uint run = gl_GlobalInvocationID.x;
  const uint first = run * RUN;
  const uint end = min(first + RUN, n);

  uint sum = 0;
  for (uint earlier = 0; earlier < run; ++earlier) sum += totals[earlier];

  for (uint v = first / 8; v < end / 8; ++v) {
    u64vec4 packet = packets[v];
    packet.x = scan_pair(packet.x, sum);
    packet.y = scan_pair(packet.y, sum);
    packet.z = scan_pair(packet.z, sum);
    packet.w = scan_pair(packet.w, sum);
    sum_packets[v] = packet;
  }

  // The last run may end with up to seven elements more.
  for (uint i = max(first, end / 8 * 8); i < end; ++i) {
    sums[i] = sum;
    sum += values[i];
  }
}
