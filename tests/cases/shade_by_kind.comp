#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float v[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  float x = v[i];
  switch (i % 3u) {
    case 0u: for (int k = 0; k < 20; k++) x = sin(x); break;
    case 1u: for (int k = 0; k < 20; k++) x = cos(x); break;
    default: for (int k = 0; k < 20; k++) x = sqrt(x + 1.0);
  }
  v[i] = x;
}
// launch: --groups 4 --group-size 64 --arg f32[256]:iota
// expect: divergent-branch 7
