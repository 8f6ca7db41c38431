#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Errors { float errors[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  float gap = errors[i] - 3.5;
  errors[i] = pow(gap, 2.0);
}
// launch: --groups 1 --group-size 8 --arg f32[8]:iota
// expect: not-a-number 8
// says: pow(-3.5, 2)
// repair: pow(gap, 2.0) => gap * gap
