#version 450
layout(local_size_x = 32) in;
layout(binding = 0) writeonly buffer Masks { uint masks[]; };

void main() {
  uint lane = gl_LocalInvocationIndex;
  masks[lane] = (1u << (lane + 1u)) - 1u;
}
// launch: --groups 1 --group-size 32 --arg u32[32]
// expect: bad-shift 7
// says: 1 << 32
// repair: 1u << (lane + 1u) => 2u << lane
