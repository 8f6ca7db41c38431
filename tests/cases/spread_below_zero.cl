kernel void is_noisy(global const float* mean, global int* noisy) {
  const int i = get_global_id(0);
  const float variance = 25 - mean[i] * mean[i];
  const float spread = sqrt(variance);
  if (spread > 2) noisy[i] = 1;
}
// launch: --groups 1 --group-size 8 --arg f32[8]:iota --arg i32[8]:zeros
// expect: not-a-number 4
// says: decides a comparison on line 5
// repair: sqrt(variance) => sqrt(fmax(variance, 0))
