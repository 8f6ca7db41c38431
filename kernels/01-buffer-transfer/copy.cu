// Copies n floats, one for each thread. `__global__` marks a kernel.
__global__ void copy(const float* source, float* target, unsigned n) {
  // TODO: find this thread's global number, i.
  // TODO: if there is an element i, copy it from source to target.
}
