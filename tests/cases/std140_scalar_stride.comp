#version 450
layout(local_size_x = 64) in;
layout(std140, binding = 0) buffer Data { float x[]; };
void main() {
  x[gl_GlobalInvocationID.x] *= 2.0;
}
// launch: --groups 1 --group-size 64 --arg f32[64]:iota
// expect: out-of-bounds 5
