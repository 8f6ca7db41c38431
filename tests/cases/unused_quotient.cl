// A quotient that is worked out and then dropped harms nothing.
kernel void share(global const int* guests, global int* each) {
  const int i = get_global_id(0);
  const int part = 120 / guests[i];
  each[i] = guests[i] == 0 ? 0 : part;
}
// launch: --groups 1 --group-size 8 --arg i32[8]:iota --arg i32[8]
// expect: clean
// result: 1 0 120 60 40
