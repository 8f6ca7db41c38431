#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int TAPS = 1;
layout(constant_id = 2) const float GAIN = 1.0;
layout(constant_id = 3) const bool WRAP = false;
const uint SPAN = gl_WorkGroupSize.x + uint(TAPS) - 1u;
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) writeonly buffer Out { float y[]; };
shared float window[SPAN];

void main() {
  uint l = gl_LocalInvocationID.x;
  for (uint k = l; k < SPAN; k += gl_WorkGroupSize.x)
    window[k] = WRAP ? x[k % gl_WorkGroupSize.x] : 0.0;
  barrier();
  float taken[TAPS], s = 0.0;
  for (int t = 0; t < taken.length(); ++t) taken[t] = window[l + t];
  for (int t = 0; t < TAPS; ++t) s += taken[t];
  y[l] = GAIN * s;
}
// launch: --groups 1 --group-size 8 --constant 0=u32=8 --constant 1=i32=3 --constant 2=f32=0.5 --constant 3=u32=1 --arg f32[8]:iota --arg f32[8]
// expect: clean
// result: 1 1.5 3 4.5 6 7.5 9 6.5 4
