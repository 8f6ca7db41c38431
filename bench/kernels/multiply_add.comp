#version 450
// Nothing but multiply-adds: twelve independent chains of `rounds` each.
layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) writeonly buffer Results { REAL results[]; };
layout(push_constant) uniform Arguments { uint rounds; float step; };

#define EACH(action) action(0) action(1) action(2) action(3) action(4) action(5) \
                     action(6) action(7) action(8) action(9) action(10) action(11)
#define START(k) chains[k] = REAL(k);
#define ADVANCE(k) chains[k] = fma(chains[k], one, one);
#define COLLECT(k) total += chains[k];

void main() {
  const REAL one = REAL(step);
  REAL chains[12];
  EACH(START)
  // The host's `rounds` is a multiple of four.
  for (uint round = 0; round < rounds; round += 4) {
    EACH(ADVANCE) EACH(ADVANCE) EACH(ADVANCE) EACH(ADVANCE)
  }
  REAL total = 0;
  EACH(COLLECT)
  results[gl_GlobalInvocationID.x] = total;
}
