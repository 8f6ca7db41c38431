#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// A histogram shaped for lavapipe, the Vulkan driver that runs on a processor. An atomic costs many
// plain additions there, even in shared memory. A workgroup is only the 8 invocations that fill
// lavapipe's vectors, so each can have bins of its own and needs no atomics to count. And lavapipe
// loads one component of one invocation at a time, so each component holds two values.
//
// The host sets `bins` to zero, and launches a workgroup for each CHUNK values.
#ifndef GROUP_SIZE
#define GROUP_SIZE 8
#endif
#ifndef CHUNK
#define CHUNK 262144  // A multiple of 8.
#endif

const uint kBins = 256;

layout(local_size_x = GROUP_SIZE) in;

// The input is declared twice: as values, and as packets of eight values in four 64-bit words.
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 0) readonly buffer Packets { u64vec4 packets[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
layout(push_constant) uniform Arguments { uint n; };

shared uint counts[kBins][GROUP_SIZE];

void count_pair(uint64_t word, uint t) {
  const uvec2 pair = unpackUint2x32(word);
  ++counts[pair.x][t];
  ++counts[pair.y][t];
}

void main() {
  const uint id = gl_GlobalInvocationID.x;
  const uint t = gl_LocalInvocationID.x;
  for (uint bin = 0; bin < kBins; ++bin) counts[bin][t] = 0;

  const uint first = gl_WorkGroupID.x * (CHUNK / 8);
  const uint end = min(first + CHUNK / 8, n / 8);
  for (uint v = first + t; v < end; v += GROUP_SIZE) {
    const u64vec4 packet = packets[v];
    count_pair(packet.x, t);
    count_pair(packet.y, t);
    count_pair(packet.z, t);
    count_pair(packet.w, t);
  }

  // Up to seven values are left after the last whole packet.
  if (id < n % 8) ++counts[values[n - 1 - id]][t];
  barrier();

  for (uint bin = t; bin < kBins; bin += GROUP_SIZE) {
    uint total = 0;
    for (uint column = 0; column < GROUP_SIZE; ++column) total += counts[bin][column];
    atomicAdd(bins[bin], total);
  }
}
