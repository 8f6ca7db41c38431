// The conformance suite's kernels. The suite defines the name of the one that it wants.
#if defined(SCALE)
__kernel void scale(__global float* x, float factor, uint n) {
  if (get_global_id(0) < n) x[get_global_id(0)] *= factor;
}
#elif defined(NUMBER_THREADS)
__kernel void number_threads(__global uint* out) {
  const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] = x + 100 * y + 10000 * z;
}
#elif defined(SCALARS)
__kernel void scalars(int a, __global float* out, uint b, float c) {
  out[0] = a, out[1] = b, out[2] = c;
}
#elif defined(LONG_INTEGERS)
__kernel void long_integers(int a, __global long* out, long b, ulong c) {
  out[0] = a + b, out[1] = c;
}
#elif defined(DOUBLES)
__kernel void doubles(int a, __global double* out, double b) { out[0] = b / a; }
#elif defined(REVERSE)
__kernel void reverse(__global uint* x, __global uint* total) {
  __local uint tile[64];
  tile[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = tile[63 - get_local_id(0)];
  atomic_add(total, tile[get_local_id(0)]);
}
#elif defined(DYNAMIC)
__kernel void dynamic(__global uint* x, __local uint* tile) {
  tile[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
#endif
