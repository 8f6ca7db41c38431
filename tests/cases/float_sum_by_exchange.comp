#version 450
layout(local_size_x = 16) in;
layout(binding = 0) coherent buffer Sum { uint bits; };
void main() {
  uint seen = bits, assumed;
  do {
    assumed = seen;
    seen = atomicCompSwap(bits, assumed, floatBitsToUint(uintBitsToFloat(assumed) + 1.0));
  } while (seen != assumed);
}
// launch: --groups 2 --group-size 16 --arg u32[1]:zeros
// expect: clean
// result: 0 1107296256
