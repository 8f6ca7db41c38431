#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// saxpy shaped for lavapipe, the Vulkan driver that runs on a processor. It does arithmetic for
// eight invocations at once, but loads and stores one component of one invocation at a time, each
// with a bounds check. That sets the pace, so this shader moves two floats in each component.

// Eight invocations fill lavapipe's vectors, and larger workgroups only cost more to start.
layout(local_size_x = 8) in;

// Each buffer is declared twice: as floats, and as packets of eight floats in four 64-bit words.
layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 0) readonly buffer X8 { u64vec4 x8[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(std430, binding = 1) buffer Y8 { u64vec4 y8[]; };
layout(push_constant) uniform Arguments { float a; uint n; };

vec2 floats_in(uint64_t word) { return uintBitsToFloat(unpackUint2x32(word)); }

uint64_t saxpy_pair(uint64_t p, uint64_t q) {
  return packUint2x32(floatBitsToUint(a * floats_in(p) + floats_in(q)));
}

void main() {
  // A workgroup runs straight through CHUNK elements. The host defines CHUNK, a multiple of 8.
  const uint first = gl_WorkGroupID.x * (CHUNK / 8);
  const uint end = min(first + CHUNK / 8, n / 8);
  for (uint v = first + gl_LocalInvocationID.x; v < end; v += 8) {
    const u64vec4 p = x8[v];
    const u64vec4 q = y8[v];
    y8[v] = u64vec4(saxpy_pair(p.x, q.x), saxpy_pair(p.y, q.y), saxpy_pair(p.z, q.z),
                    saxpy_pair(p.w, q.w));
  }

  // Up to seven elements are left after the last whole packet.
  const uint id = gl_GlobalInvocationID.x;
  if (id < n % 8) y[n - 1 - id] += a * x[n - 1 - id];
}
