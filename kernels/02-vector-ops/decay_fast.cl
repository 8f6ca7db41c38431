// y = exp(-x) again, giving up some accuracy for speed.
__kernel void decay_fast(__global const float* x, __global float* y, uint n) {
  // TODO: find this work-item's global number, i.
  // TODO: do as in decay.cl, but with native_exp.
}
