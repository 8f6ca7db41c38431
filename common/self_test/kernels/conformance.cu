// The conformance suite's kernels. The suite defines the name of the one that it wants.
#if defined(SCALE)
__global__ void scale(float* x, float factor, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= factor;
}
#elif defined(NUMBER_THREADS)
__global__ void number_threads(unsigned* out) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] = x + 100 * y + 10000 * z;
}
#elif defined(SCALARS)
__global__ void scalars(int a, float* out, unsigned b, float c) {
  out[0] = a, out[1] = b, out[2] = c;
}
#elif defined(LONG_INTEGERS)
__global__ void long_integers(int a, long* out, long b, size_t c) { out[0] = a + b, out[1] = c; }
#elif defined(DOUBLES)
__global__ void doubles(int a, double* out, double b) { out[0] = b / a; }
#elif defined(REVERSE)
__global__ void reverse(unsigned* x, unsigned* total) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = x[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  x[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
  atomicAdd(total, tile[threadIdx.x]);
}
#elif defined(DYNAMIC)
__global__ void dynamic(unsigned* x) {
  extern __shared__ unsigned tile[];
  tile[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  x[blockIdx.x * blockDim.x + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
#endif
