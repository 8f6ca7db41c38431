#version 450
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Left { int left[]; };

void main() {
  int i = int(gl_LocalInvocationIndex);
  left[i] = (i - 1) % 8;
}
// launch: --groups 1 --group-size 8 --arg i32[8]
// expect: not-a-number 7
// says: computes -1 % 8
// repair: i - 1 => i + 7
