#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Out { uint r[]; };
uint seed;
uint rand() { seed ^= seed << 13; seed ^= seed >> 17; return seed ^= seed << 5; }
void main() {
  r[gl_GlobalInvocationID.x] = rand();
}
// launch: --groups 1 --group-size 16 --arg u32[16]
// expect: uninitialized 5,7
