// A graph that allocates its own memory, and one that decides on the device what to run.
// expect: clean
// prints: all right
#include <cassert>
#include <cstdio>
#include <cstring>
#include <initializer_list>

__global__ void put(int* to, int value) { *to = value; }
__global__ void add(int* to, const int* from) { *to += *from; }

__global__ void halve(int* x, int* steps, cudaGraphConditionalHandle again) {
  *x /= 2, ++*steps;
  cudaGraphSetConditional(again, *x > 1);
}
__global__ void choose(const int* x, cudaGraphConditionalHandle which) {
  cudaGraphSetConditional(which, *x);
}

cudaGraph_t* add_choice(cudaGraph_t graph, cudaGraphConditionalHandle handle,
                        cudaGraphConditionalNodeType type, unsigned bodies) {
  cudaGraphNode_t earlier[4], node;
  size_t count = 4;
  cudaGraphGetNodes(graph, earlier, &count);
  cudaGraphNodeParams choice = {cudaGraphNodeTypeConditional};
  choice.conditional.handle = handle, choice.conditional.type = type, choice.conditional.size = bodies;
#if __CUDACC_VER_MAJOR__ == 12
  cudaGraphAddNode(&node, graph, earlier, count, &choice);
#else
  cudaGraphAddNode(&node, graph, earlier, nullptr, count, &choice);
#endif
  return choice.conditional.phGraph_out;
}

int main(int count, char** arguments) {
  const char* slip = count > 1 ? arguments[1] : "";
  int *x, *scratch;
  cudaMallocManaged(&x, 2 * sizeof(int));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  const auto fill = [&](cudaGraph_t body, auto launch) {
    cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal);
    launch();
    cudaStreamEndCapture(stream, &body);
  };
  const auto run = [&](int first) {
    x[0] = first, x[1] = 0;
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    return x[1];
  };

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, sizeof(int), stream);
  put<<<1, 1, 0, stream>>>(scratch, 7);
  add<<<1, 1, 0, stream>>>(x + 1, scratch);
  cudaFreeAsync(scratch, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  assert(run(0) == 7 && run(0) == 7);
  if (!strcmp(slip, "freed")) cudaMemset(scratch, 0, 4);  // [freed] out-of-bounds: freed

  cudaGraphConditionalHandle handle;
  cudaGraphCreate(&graph, 0);
  cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault);
  fill(add_choice(graph, handle, cudaGraphCondTypeWhile, 1)[0],
       [&] { halve<<<1, 1, 0, stream>>>(x, x + 1, handle); });
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  assert(run(64) == 6 && run(8) == 3);

  for (const bool is_if : {true, false}) {
    cudaGraphCreate(&graph, 0);
    cudaGraphConditionalHandleCreate(&handle, graph);
    fill(graph, [&] { choose<<<1, 1, 0, stream>>>(x, handle); });
    cudaGraph_t* bodies =
        add_choice(graph, handle, is_if ? cudaGraphCondTypeIf : cudaGraphCondTypeSwitch, 2);
    for (int i = 0; i < 2; ++i) fill(bodies[i], [&] { put<<<1, 1, 0, stream>>>(x + 1, 10 + i); });
    cudaGraphInstantiate(&executable, graph);
    assert(run(0) == (is_if ? 11 : 10) && run(1) == (is_if ? 10 : 11) && run(2) == (is_if ? 10 : 0));
  }
  puts("all right");
}
