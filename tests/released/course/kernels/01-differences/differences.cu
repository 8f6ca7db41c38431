// y[i] is how much x[i] differs from the value before it.
__global__ void differences(const float* x, float* y, unsigned n) {
  // TODO: find this thread's number, and write its element of y if it has one.
}
