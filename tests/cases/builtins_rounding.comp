#version 450
// GLSL's rounding of doubles at ties and past a float's precision, where lavapipe is no reference.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Report { int report[]; };
// Read at run time, so that the compiler cannot work the answers out.
layout(binding = 1) readonly buffer Origin { double zero; };

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(condition) \
  if (!(condition) && atomicAdd(report[0], 1) == 0) report[1] = __LINE__

void main() {
  const dvec4 ties = zero + dvec4(0.5, 1.5, 2.5, 3.5), even = dvec4(0, 2, 2, 4);
  CHECK(roundEven(ties) == even && roundEven(-ties) == -even);
  CHECK(roundEven(ties.xy) == even.xy && roundEven(-ties.zw) == -even.zw);
  for (int i = 0; i < 4; ++i) {
    CHECK(roundEven(ties[i]) == even[i] && roundEven(-ties[i]) == -even[i]);
  }

  const double big = zero + 1e12LF;
  CHECK(roundEven(big + ties) == big + even);
  CHECK(round(big + 0.25) == big && round(big + 0.75) == big + 1);
  CHECK(trunc(big + 0.75) == big && trunc(-big - 0.75) == -big);
  CHECK(floor(big + 0.75) == big && floor(-big - 0.25) == -big - 1);
  CHECK(ceil(big + 0.25) == big + 1 && ceil(-big - 0.75) == -big);
}
// launch: --groups 1 --group-size 1 --arg i32[2]:zeros --arg f64[1]:zeros
// expect: clean
// result: 0 0 0
