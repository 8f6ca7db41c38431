#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void roots(global half* x, half least) {
  half4 v = vload4(get_global_id(0), x);
  half4 root = fmax(sqrt(v * v * 4.0h), least);
  vstore4(select(root, -root, isgreater(v, (half4)5)), get_global_id(0), x);
}
// launch: --groups 1 --group-size 2 --arg f16[8]:iota --arg f16=0.5
// expect: clean
// result: 0 0.5 2 4 6 8 10 -12 -14
