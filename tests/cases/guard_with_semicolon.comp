#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Levels { float levels[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (levels[i] > 4.0);
  levels[i] = 4.0;
}
// launch: --groups 1 --group-size 8 --arg f32[8]:iota
// expect: compile-warning 7
// says: semicolon
// repair: > 4.0); => > 4.0)
