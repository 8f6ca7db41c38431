// y = a * x + y, one element for each thread.
__global__ void saxpy(const float* x, float* y, float a, unsigned n) {
  // TODO: find this thread's global number, i.
  // TODO: if there is an element i, add a times x[i] to what y[i] holds.
}
