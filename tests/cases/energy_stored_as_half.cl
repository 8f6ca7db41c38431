kernel void energy(global const float* speed, global half* joules) {
  const int i = get_global_id(0);
  vstore_half(100 * speed[i] * speed[i], i, joules);
}
// launch: --groups 1 --group-size 32 --arg f32[32]:iota --arg u8[64]
// expect: overflow 3
// says: converts 67600 to a half
// repair: 100 * => 0.1f *
