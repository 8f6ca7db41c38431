kernel void paint(write_only image2d_t canvas) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x <= get_image_width(canvas)) write_imageui(canvas, at, (uint4)(1, 2, 3, 4));
}
// launch: --groups 1 --group-size 8,2 --arg u8[2,5,4]
// expect: out-of-bounds 3
// repair: <= => <
