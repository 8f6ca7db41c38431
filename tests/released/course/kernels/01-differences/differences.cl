// y[i] is how much x[i] differs from the value before it.
__kernel void differences(__global const float* x, __global float* y, uint n) {
  // TODO: find this thread's number, and write its element of y if it has one.
}
