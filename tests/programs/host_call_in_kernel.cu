// A function without __device__, called from a kernel.

float square(float x) { return x * x; }

__global__ void squares(float* x) {
  x[threadIdx.x] = square(threadIdx.x);  // compile-error: `__device__`
}

int main() { squares<<<1, 1>>>(nullptr); }
