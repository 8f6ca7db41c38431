#version 450
// GLSL's memory layouts, composites, control flow and specialisation constants.
// launch: --groups 1 --group-size 32 --arg f32[96]:random --arg f32[12288]:zeros --arg f32[256]:random --arg f32[256]:random --arg f32[256]:random --arg f32[255]:random --arg f32[4096]:zeros --arg f32=1.5 --arg i32=-7 --constant 0=i32=5 --constant 1=f32=0.25 --constant 2=u32=1
// tolerance: 0
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };

const uint kSlots = 96;
uint next = gl_GlobalInvocationID.x * kSlots;
vec4 widen(float x) { return vec4(x, 0, 0, 0); }
vec4 widen(vec2 x) { return vec4(x, 0, 0); }
vec4 widen(vec3 x) { return vec4(x, 0); }
vec4 widen(vec4 x) { return x; }
#define PUT(x) results[next++] = widen(x)

struct Item { float a; vec3 b; vec2 c[2]; mat2x3 m; };
#define MEMBERS float x; vec3 v; float list[3]; mat3 m; layout(row_major) mat2x3 turned[2]; \
                Item items[2]; layout(row_major) Item flipped; vec2 last;
layout(binding = 2, std140) uniform Uniforms { MEMBERS } uniforms;
layout(binding = 3, std140) readonly buffer Loose { MEMBERS } loose;
layout(binding = 4, std430) readonly buffer Tight { MEMBERS } tight;
layout(binding = 5, scalar) readonly buffer Packed { MEMBERS vec3 rest[]; } dense;
layout(binding = 6, std140, row_major) writeonly buffer Copies { Item copies[]; };
layout(push_constant) uniform Scalars { float factor; int shift; };

layout(constant_id = 0) const int kCount = 2;
layout(constant_id = 1) const float kScale = 1;
layout(constant_id = 2) const bool kFlag = false;
layout(constant_id = 3) const uint kUnset = 9;
const int kDerived = kFlag ? (kCount * 3 - 1) / 2 % 4 << 1 : -kCount;
const ivec2 kPair = ivec2(kCount, kDerived).yx;
shared Item common_items[32];

#define READ(from)                                                         \
  {                                                                        \
    PUT(from.x); PUT(from.v); PUT(from.list[id % 3]); PUT(from.m[id % 3]); \
    PUT(from.m[2][id % 3]); PUT(from.turned[id % 2][1]);                   \
    PUT(from.turned[1][id % 2][id % 3]); PUT(from.turned[0][1].zx);        \
    PUT(from.items[id % 2].c[1]); PUT(from.items[1].m[id % 2]);            \
    PUT(from.flipped.m[id % 2]); PUT(from.last);                           \
    Item whole = from.flipped;                                             \
    PUT(whole.m[1]); PUT(whole.c[id % 2]);                                 \
  }

float swap_in(inout Item item, out vec2 old[2], float value) {
  old = item.c;
  item.c[1].y = value;
  if (value < 0.5) return item.a;
  return -item.a;
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  READ(uniforms) READ(loose) READ(tight) READ(dense)
  PUT(float(dense.rest.length())); PUT(dense.rest[id]); PUT(vec2(factor, shift));

  Item item = tight.items[id % 2];
  vec2 old[2];
  PUT(swap_in(item, old, inputs[id])); PUT(old[1]);
  item.b[id % 3] = 7;
  item.m[id % 2].zx = old[0];
  copies[id] = item;
  copies[id].m[1][id % 3] = 5;
  copies[id].m[0].yz = item.b.xy;
  common_items[id] = item;
  memoryBarrierShared(); groupMemoryBarrier(); memoryBarrierBuffer(); memoryBarrier();
  barrier();
  PUT(common_items[31 - id].m[1]); PUT((item.b + 1)[id % 3]);
  PUT(float(common_items[id ^ 2] == item)); PUT(id % 2 == 0 ? item.b : tight.v);

  float sized[kCount + 1];
  for (int i = 0; i < sized.length(); ++i) sized[i] = i * kScale;
  PUT(vec4(sized[id % kCount], sized.length(), kFlag, kUnset)); PUT(vec3(kPair, kDerived));

  int trail = 0, turn = 0;
  do {
    switch ((int(id) + turn) % 5 - 1) {
      case -1: trail += 1;
      case 0: trail *= 2; break;
      case 2: continue;
      default: trail -= 3;
    }
    if (trail > 9 && ++trail % 2 == 0 || trail-- < -20) break;
  } while (++turn < 9);
  PUT(vec2(trail, turn));
  PUT(vec3(gl_NumWorkGroups)); PUT(vec3(gl_WorkGroupID)); PUT(vec3(gl_LocalInvocationID));
  PUT(vec4(gl_WorkGroupSize, gl_LocalInvocationIndex));
}
