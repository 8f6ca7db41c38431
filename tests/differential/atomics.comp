#version 450
// GLSL's atomic functions.
// launch: --groups 2 --group-size 32 --arg u32[128]:random --arg u32[16384]:zeros --arg u32[200]:zeros
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Results { uvec4 results[]; };

const uint kSlots = 64;
uint next = gl_GlobalInvocationID.x * kSlots;
uvec4 widen(uint x) { return uvec4(x, 0, 0, 0); }
uvec4 widen(uvec2 x) { return uvec4(x, 0, 0); }
uvec4 widen(uvec3 x) { return uvec4(x, 0); }
uvec4 widen(uvec4 x) { return x; }
#define PUT(x) results[next++] = widen(x)

layout(binding = 2) buffer Cells { int totals[7]; float sum; int ints[64]; uint uints[64];
float floats[64]; };
shared int shared_ints[32];
shared uint shared_uints[32];
shared float shared_floats[32];

// Each invocation has a cell of its own, so that the old values do not depend on any order.
#define ATOMICS(T, cell)                                          \
  {                                                               \
    T x = T(inputs[id]) * 77 - 9000, y = T(inputs[id + 1]) - 128; \
    atomicStore(cell, x, gl_ScopeWorkgroup, 0, 0);                \
    PUT(uint(atomicAdd(cell, y))); PUT(uint(atomicMin(cell, y))); \
    PUT(uint(atomicMax(cell, x))); PUT(uint(atomicXor(cell, y))); \
    PUT(uint(atomicAnd(cell, x))); PUT(uint(atomicOr(cell, y)));  \
    PUT(uint(atomicExchange(cell, x)));                           \
    PUT(uint(atomicCompSwap(cell, x + T(id % 2), y)));            \
    PUT(uint(atomicLoad(cell, gl_ScopeWorkgroup, 0, 0)));         \
  }

#define FLOATS(cell) \
  cell = inputs[id]; \
  PUT(uint(atomicAdd(cell, 3.0))); PUT(uint(atomicExchange(cell, 9.0))); PUT(uint(cell));

void main() {
  uint id = gl_GlobalInvocationID.x, rank = gl_LocalInvocationIndex;
  ATOMICS(int, ints[id]) ATOMICS(uint, uints[id])
  ATOMICS(int, shared_ints[rank]) ATOMICS(uint, shared_uints[rank])
  FLOATS(floats[id]) FLOATS(shared_floats[rank])
  int x = int(inputs[id]) - 128;
  atomicAdd(totals[0], x); atomicMin(totals[1], x); atomicMax(totals[2], x);
  atomicOr(totals[3], x & 0x55); atomicXor(totals[4], x); atomicAdd(sum, float(x));
}
