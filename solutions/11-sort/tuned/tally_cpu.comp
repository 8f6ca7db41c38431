#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// The first launch in a pass of the sort that scatter_cpu.comp describes. Each invocation counts
// the digits of one run, and stores them in counts[digit * runs + run], ready for the lesson's
// scan.
#ifndef GROUP_SIZE
#define GROUP_SIZE 8  // As many as fill lavapipe's vectors.
#endif
#ifndef RUN
#define RUN 20000  // A multiple of 8. At a power of two, runs would share their cache sets.
#endif

layout(local_size_x = GROUP_SIZE) in;

// The keys are declared twice: singly, and as packets of eight in four 64-bit words.
layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 0) readonly buffer Packets { u64vec4 packets[]; };
layout(std430, binding = 1) writeonly buffer Counts { uint counts[]; };
layout(push_constant) uniform Arguments { uint n; uint shift; };

const uint kRadix = 256;

// Each invocation keeps to its own row.
shared uint bins[GROUP_SIZE][kRadix];

void count(uint key) { ++bins[gl_LocalInvocationID.x][(key >> shift) % kRadix]; }

void count_pair(uvec2 pair) {
  count(pair.x);
  count(pair.y);
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint run = gl_GlobalInvocationID.x;
  const uint runs = gl_NumWorkGroups.x * GROUP_SIZE;
  const uint first = run * RUN;
  const uint end = min(first + RUN, n);

  for (uint digit = 0; digit < kRadix; ++digit) bins[t][digit] = 0;

  for (uint v = first / 8; v < end / 8; ++v) {
    const u64vec4 packet = packets[v];
    count_pair(unpackUint2x32(packet.x));
    count_pair(unpackUint2x32(packet.y));
    count_pair(unpackUint2x32(packet.z));
    count_pair(unpackUint2x32(packet.w));
  }
  // The last run may end with up to seven keys more.
  for (uint i = max(first, end / 8 * 8); i < end; ++i) count(keys[i]);

  for (uint digit = 0; digit < kRadix; ++digit) counts[digit * runs + run] = bins[t][digit];
}
