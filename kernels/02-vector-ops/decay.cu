// y = exp(-x), one element for each thread. y holds nothing of use beforehand.
__global__ void decay(const float* x, float* y, unsigned n) {
  // TODO: find this thread's global number, i.
  // TODO: if there is an element i, store e to the power -x[i] in y[i]. Use expf.
}
