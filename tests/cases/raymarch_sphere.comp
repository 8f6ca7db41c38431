#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) writeonly buffer Out { float depth[]; };
struct Hit { float t; vec3 normal; int material; };

float scene(vec3 p, out int material) {
  float ball = length(p - vec3(0, 0, 5)) - 1.0, wall = 8.0 - p.z;
  material = ball < wall ? 1 : 2;
  return min(ball, wall);
}
bool march(vec3 ro, vec3 rd, out Hit h) {
  h.t = 0.0;
  for (int i = 0; i < 200; i++) {
    float d = scene(ro + rd * h.t, h.material);
    if (d < 1e-3) return true;
    h.t += d;
  }
  return false;
}
void main() {
  uvec2 px = gl_GlobalInvocationID.xy;
  Hit h;
  bool hit = march(vec3(vec2(px) * 2.0, 0), vec3(0, 0, 1), h);
  Hit copy = h;
  depth[px.y * 4u + px.x] = hit ? round(copy.t) + 10.0 * copy.material : -1.0;
}
// launch: --groups 1 --group-size 4,4 --arg f32[16]
// expect: clean
// result: 0 14 28 28 28 28 28 28 28
