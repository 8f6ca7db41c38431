kernel void shift(read_only image2d_t src, sampler_t how, write_only image1d_t dst) {
  int i = get_global_id(0);
  float4 colour = read_imagef(src, how, (float2)(i / 4.0f, 0.5f));
  write_imagef(dst, i, colour / 10);
}
// launch: --groups 1 --group-size 4 --arg f32[2,4]:iota --arg sampler=linear,repeat,normalized
// launch: --arg u8[4]
// expect: clean
// result: 2 89 64 89 115
