// Recursion, function pointers, virtual calls, and memory that kernels allocate.
// expect: clean
// prints: all right
#include <cassert>
#include <cstdio>
#include <cstring>

struct Span {
  int first, last;
};
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ void add_up(Span span, int* sum) {
  if (span.first == span.last) {
    *sum += span.first;
    return;
  }
  int halves[2] = {};
  const int middle = (span.first + span.last) / 2;
  for (int i = 0; i < 2; ++i) add_up(i == 0 ? Span{span.first, middle} : Span{middle + 1, span.last}, &halves[i]);
  *sum += halves[0] + halves[1];
}
__device__ bool is_odd(unsigned n);
__device__ bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
__device__ bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }
__device__ int endless(int n) {
  return endless(n + 1) + 1;  // [deep] crash: calls deep
}

__global__ void recur(int* out, bool is_endless) {
  const int t = threadIdx.x;
  int sum = 0;
  add_up({0, t}, &sum);
  out[t] = (is_endless ? endless(0) : fibonacci(t)) + 100 * sum + (is_even(t) ? 10000 : 0);
}

using Operation = int (*)(int, int);
__device__ int plus(int a, int b) { return a + b; }
__device__ int times(int a, int b) { return a * b; }
__device__ Operation operations[2] = {plus, times};
__global__ void apply(int* out, Operation given) { out[threadIdx.x] = given(operations[threadIdx.x % 2](3, 4), 2); }

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};
struct Dot : Shape {
  __device__ int area() const override { return 1; }
};
__global__ void make(Shape** shapes) {
  shapes[threadIdx.x] = threadIdx.x % 2 ? static_cast<Shape*>(new Square(threadIdx.x)) : new Dot;
}
__global__ void measure(Shape** shapes, int* out) {
  out[threadIdx.x] = shapes[threadIdx.x]->area();
  delete shapes[threadIdx.x];
}

int main(int argc, char** argv) {
  int* out;
  Shape** shapes;
  cudaMallocManaged(&out, 8 * sizeof(int));
  cudaMalloc(&shapes, 8 * sizeof(Shape*));
  recur<<<1, 8>>>(out, argc > 1 && strcmp(argv[1], "deep") == 0);
  if (cudaDeviceSynchronize() == cudaSuccess) {
    assert(out[6] == 8 + 2100 + 10000 && out[7] == 13 + 2800);
    Operation chosen[2];
    cudaMemcpyFromSymbol(chosen, operations, sizeof chosen);
    apply<<<1, 2>>>(out, chosen[1]);
    cudaDeviceSynchronize();
    assert(out[0] == 14 && out[1] == 24);
    make<<<1, 8>>>(shapes);
    measure<<<1, 8>>>(shapes, out);
    cudaDeviceSynchronize();
    assert(out[4] == 1 && out[5] == 25);
  }
  puts("all right");
}
