// A graph captured from two streams, and one built node by node.
// expect: clean
// prints: all right
// inspect only
#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void add(int* x, int amount) { x[threadIdx.x] += amount; }

int main(int count, char** arguments) {
  const char* slip = count > 1 ? arguments[1] : "";
  int *x, seen[8];
  cudaMalloc(&x, sizeof seen);
  cudaMemset(x, 0, sizeof seen);
  cudaStream_t first, second;
  cudaEvent_t fork, join;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaEventCreate(&fork), cudaEventCreate(&join);

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  add<<<1, 8, 0, first>>>(x, 1);
  cudaEventRecord(fork, first);
  cudaStreamWaitEvent(second, fork);
  int* other = strcmp(slip, "clash") ? x + 4 : x;
  add<<<1, 4, 0, first>>>(x, 10);
  add<<<1, 4, 0, second>>>(other, 100);  // [clash] race: race between streams
  cudaEventRecord(join, second);
  cudaStreamWaitEvent(first, join);
  if (!strcmp(slip, "wait")) cudaStreamSynchronize(first);  // [wait] bad-launch: being captured
  cudaStreamDestroy(second), cudaStreamCreate(&second);
  cudaGraph_t graph;
  cudaStreamEndCapture(first, &graph);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(executable, first);
  cudaMemcpy(seen, x, sizeof seen, cudaMemcpyDeviceToHost);
  assert(other == x || (seen[0] == 33 && seen[7] == 303));

  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t fill, launch, download;
  int amount = 5;
  void* values[] = {&x, &amount};
  const cudaKernelNodeParams adding{(void*)add, dim3(1), dim3(8), 0, values, nullptr};
  const cudaMemsetParams sevens{x, 0, 7, sizeof(int), 8, 1};
  cudaGraphAddKernelNode(&launch, graph, nullptr, 0, &adding);
  amount = 0;  // The node has its own copy.
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens);
  cudaGraphAddMemcpyNode1D(&download, graph, &launch, 1, seen, x, sizeof seen, cudaMemcpyDeviceToHost);
#if __CUDACC_VER_MAJOR__ == 12
  cudaGraphAddDependencies(graph, &fill, &launch, 1);
#else
  cudaGraphAddDependencies(graph, &fill, &launch, nullptr, 1);
#endif
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, second);
  cudaStreamSynchronize(second);
  assert(seen[0] == 12 && seen[7] == 12);
  puts("all right");
}
