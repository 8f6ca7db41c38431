#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// A sum or a dot product shaped for lavapipe, the Vulkan driver that runs on a processor. There a
// barrier suspends and resumes every invocation, so this shader has one for each CHUNK elements.
// And it loads one component of one invocation at a time, so each component holds two floats.
//
// The host defines CHUNK, a multiple of 8; GROUP_SIZE, as the 8 that fills lavapipe's vectors; and
// PRODUCTS: 1 to add up x * y, or 0 to add up x and never read y.
layout(local_size_x = GROUP_SIZE) in;

// Each input is declared twice: as floats, and as packets of eight floats in four 64-bit words.
layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 0) readonly buffer X8 { u64vec4 x8[]; };
layout(std430, binding = 1) readonly buffer Y { float y[]; };
layout(std430, binding = 1) readonly buffer Y8 { u64vec4 y8[]; };
layout(std430, binding = 2) buffer Totals { float totals[]; };
layout(push_constant) uniform Arguments { uint n; };

shared float partial[GROUP_SIZE];

vec4 floats_in(u64vec2 words) {
  return uintBitsToFloat(uvec4(unpackUint2x32(words.x), unpackUint2x32(words.y)));
}

void main() {
  const uint id = gl_GlobalInvocationID.x;
  const uint t = gl_LocalInvocationID.x;

  const uint first = gl_WorkGroupID.x * (CHUNK / 8);
  const uint end = min(first + CHUNK / 8, n / 8);
  vec4 sums = vec4(0.0);
  for (uint v = first + t; v < end; v += GROUP_SIZE) {
    const u64vec4 p = x8[v];
#if PRODUCTS
    const u64vec4 q = y8[v];
    sums += floats_in(p.xy) * floats_in(q.xy) + floats_in(p.zw) * floats_in(q.zw);
#else
    sums += floats_in(p.xy) + floats_in(p.zw);
#endif
  }

  // Up to seven elements are left after the last whole packet.
  if (id < n % 8) sums.x += PRODUCTS == 1 ? x[n - 1 - id] * y[n - 1 - id] : x[n - 1 - id];

  partial[t] = (sums.x + sums.y) + (sums.z + sums.w);
  barrier();

  if (t == 0) {
    float total = 0.0;
    for (uint k = 0; k < GROUP_SIZE; ++k) total += partial[k];
    totals[gl_WorkGroupID.x] = total;
  }
}
