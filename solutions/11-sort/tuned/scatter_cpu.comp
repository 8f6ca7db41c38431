#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// The last launch in a pass of a radix sort shaped for lavapipe, the Vulkan driver that runs on a
// processor. A workgroup is so small that each invocation has room for counters of its own for an
// 8-bit digit. Each takes one long run, as a whole tile does in the lesson, so there are four
// passes and no barriers. And lavapipe loads one component at a time, so each component holds two
// keys.
//
// `starts` is the lesson's scan of what tally_cpu.comp counted.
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
layout(std430, binding = 1) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 2) writeonly buffer Sorted { uint sorted[]; };
layout(push_constant) uniform Arguments { uint n; uint shift; };

const uint kRadix = 256;

// Each invocation keeps to its own row.
shared uint next[GROUP_SIZE][kRadix];

void move(uint key) { sorted[next[gl_LocalInvocationID.x][(key >> shift) % kRadix]++] = key; }

void move_pair(uvec2 pair) {
  move(pair.x);
  move(pair.y);
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint run = gl_GlobalInvocationID.x;
  const uint runs = gl_NumWorkGroups.x * GROUP_SIZE;
  const uint first = run * RUN;
  const uint end = min(first + RUN, n);

  for (uint digit = 0; digit < kRadix; ++digit) next[t][digit] = starts[digit * runs + run];

  for (uint v = first / 8; v < end / 8; ++v) {
    const u64vec4 packet = packets[v];
    move_pair(unpackUint2x32(packet.x));
    move_pair(unpackUint2x32(packet.y));
    move_pair(unpackUint2x32(packet.z));
    move_pair(unpackUint2x32(packet.w));
  }
  // The last run may end with up to seven keys more.
  for (uint i = max(first, end / 8 * 8); i < end; ++i) move(keys[i]);
}
