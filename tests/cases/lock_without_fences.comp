#version 450
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer State { uint lock; float lowest; };
void main() {
  bool done = false;
  while (!done) {
    if (atomicCompSwap(lock, 0u, 1u) == 0u) {
      lowest = min(lowest, -float(gl_WorkGroupID.x));
      atomicExchange(lock, 0u);
      done = true;
    }
  }
}
// launch: --groups 4 --group-size 1 --arg u32[2]:zeros
// expect: race 8
