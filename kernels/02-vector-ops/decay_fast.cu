// y = exp(-x) again, giving up some accuracy for speed.
__global__ void decay_fast(const float* x, float* y, unsigned n) {
  // TODO: find this thread's global number, i.
  // TODO: do as in decay.cu, but with __expf.
}
