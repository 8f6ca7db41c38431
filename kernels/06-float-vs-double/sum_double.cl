// Doubles are an optional part of OpenCL.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Each work-item adds up x[thread], x[thread + threads] and so on, in a double.
__kernel void sum_double(__global const float* x, __global double* subtotals, uint n) {
  const uint thread = get_global_id(0);
  const uint threads = get_global_size(0);

  // TODO: write the same sum as in sum_float, but round nothing to a float on the way.
}
