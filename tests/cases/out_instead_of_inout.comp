#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer Out { float noise[]; };

float next(out uint state) {
  state = state * 747796405u + 2891336453u;
  return float(state >> 8) / 16777216.0;
}
void main() {
  uint seed = gl_GlobalInvocationID.x;
  noise[gl_GlobalInvocationID.x] = next(seed);
}
// launch: --groups 1 --group-size 32 --arg f32[32]
// expect: uninitialized 6,11
