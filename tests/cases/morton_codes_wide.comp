#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint64_t codes[]; };
layout(push_constant) uniform Push { uint shift; int64_t bias; } push;
uint64_t spread(uint v) {
  const uint64_t masks[] = {0x0000FFFF0000FFFFul, 0x00FF00FF00FF00FFul, 0x0F0F0F0F0F0F0F0Ful,
                            0x3333333333333333ul, 0x5555555555555555ul};
  uint64_t x = v;
  for (int i = 0; i < masks.length(); i++) x = (x | x << (16 >> i)) & masks[i];
  return x;
}
void main() {
  uint i = gl_GlobalInvocationID.x, carry;
  uvec2 halves = unpackUint2x32(spread(i << push.shift));
  halves.x = uaddCarry(halves.x, 0xffffffffu, carry);
  codes[i] = packUint2x32(halves) + uint64_t(abs(push.bias));
}
// launch: --groups 1 --group-size 8 --arg u64[8] --arg u32=16 --arg i64=-1
// expect: clean
// result: 0 4294967296 8589934592 21474836480 25769803776
