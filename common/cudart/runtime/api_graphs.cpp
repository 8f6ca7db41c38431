// Making, changing and launching graphs.

#include "cudart/runtime/arrays.hpp"
#include "cudart/runtime/graphs.hpp"
#include "cudart/runtime/library_call.hpp"

namespace lockstep::cudart {
namespace {

Graph::Node& node_of(Runtime& runtime, Graph& graph, cudaGraphNode_t handle) {
  const auto found = graph.nodes.find(handle);
  if (found != graph.nodes.end()) return found->second;
  runtime.refuse_argument(cudaErrorInvalidValue, "a node that is not in this graph",
                          "Check the list of dependencies against its count.");
}

std::vector<cudaGraphNode_t> nodes_of(Runtime& runtime, cudaGraph_t graph,
                                      const cudaGraphNode_t* list, std::size_t count) {
  Graph& whole = graph_of(runtime, graph);
  std::vector<cudaGraphNode_t> nodes;
  if (count > 0) nodes.assign(&runtime.result(list), list + count);
  for (auto* const each : nodes) node_of(runtime, whole, each);
  return nodes;
}

template <class Handle>
void give_graph(Runtime& runtime, Handle* result, Graph graph) {
  Handle& handle = runtime.result(result);
  handle = static_cast<Handle>(keep_graph(runtime, std::move(graph)));
}

cudaError_t destroy_graph(const char* name, const void* handle) {
  return Runtime::call(name, [&](Runtime& runtime) {
    graph_of(runtime, handle);
    forget_graph(handle);
  });
}

cudaError_t add_node(const char* name, LOCKSTEP_NEW_NODE,
                     const std::function<Reissue(Runtime&)>& make) {
  return Runtime::call(name, [&](Runtime& runtime) {
    std::vector<cudaGraphNode_t> earlier = nodes_of(runtime, graph, after, count);
    runtime.result(node) = graph_of(runtime, graph).add(runtime, make(runtime), std::move(earlier));
  });
}

Reissue reissue_of_graph(const Graph& graph) {
  return [graph](Runtime& runtime, cudaStream_t stream) { graph.launch(runtime, stream); };
}

/// Unlike cudaMemset, a node can write values of two or four bytes.
Reissue reissue_of_fill(Runtime& runtime, const cudaMemsetParams& fill) {
  if (fill.elementSize != 1 && fill.elementSize != 2 && fill.elementSize != 4)
    runtime.refuse_argument(cudaErrorInvalidValue, "a wrong elementSize", "It is 1, 2 or 4.");
  const Operand target{"dst",       fill.dst,  Operand::kOut, fill.width * fill.elementSize,
                       fill.height, fill.pitch};
  return [=](Runtime& later, cudaStream_t stream) {
    issue_library_call(later, stream, {target}, [=] {
      for (std::size_t y = 0; y < fill.height; ++y) {
        std::byte* row = static_cast<std::byte*>(fill.dst) + (y * fill.pitch);
        for (std::size_t x = 0; x < fill.width; ++x)
          std::memcpy(row + (x * fill.elementSize), &fill.value, fill.elementSize);
      }
    });
  };
}

}  // namespace
}  // namespace lockstep::cudart

using namespace lockstep::cudart;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Captures::instance().begin(runtime, stream, nullptr, {});
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* /*data*/, size_t count,
                                          cudaStreamCaptureMode /*mode*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Captures::instance().begin(runtime, stream, graph, nodes_of(runtime, graph, after, count));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, size_t* count) {
  if (const cudaError_t error = cudaStreamIsCapturing(stream, status); error != cudaSuccess)
    return error;
  return Runtime::call(__func__, [&](Runtime& /*runtime*/) {
    if (*status != cudaStreamCaptureStatusActive) return;
    const Captures::Frontier& frontier = Captures::instance().frontier_of(stream);
    if (id != nullptr) *id = std::bit_cast<std::uintptr_t>(frontier.graph);
    if (graph != nullptr) *graph = frontier.graph;
    if (after != nullptr) *after = frontier.nodes.data();
    if (count != nullptr) *count = frontier.nodes.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                size_t count, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (!Captures::instance().has(stream)) {
      runtime.refuse_argument(cudaErrorIllegalState, "a stream that is not being captured",
                              "Call it between cudaStreamBeginCapture and cudaStreamEndCapture.");
    }
    Captures::Frontier& frontier = Captures::instance().frontier_of(stream);
    const std::vector<cudaGraphNode_t> nodes = nodes_of(runtime, frontier.graph, after, count);
    if (flags == cudaStreamSetCaptureDependencies) frontier.nodes.clear();
    std::ranges::copy(nodes, std::back_inserter(frontier.nodes));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    auto* const captured = Captures::instance().end(runtime, stream);
    if (graph != nullptr) *graph = captured;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    runtime.result(status) = Captures::instance().has(stream) ? cudaStreamCaptureStatusActive
                                                              : cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return Runtime::call(__func__, [&](Runtime& runtime) { give_graph(runtime, graph, {}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return Runtime::call(
      __func__, [&](Runtime& runtime) { give_graph(runtime, clone, graph_of(runtime, graph)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy_graph(__func__, graph); }

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return destroy_graph(__func__, executable);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    std::size_t given = 0;
    for (const auto& [handle, node] : graph_of(runtime, graph).nodes) {
      if (nodes != nullptr && given == runtime.result(count)) break;
      if (nodes != nullptr) nodes[given] = handle;
      ++given;
    }
    runtime.result(count) = given;
  });
}

cudaError_t cudaGraphAddEmptyNode(LOCKSTEP_NEW_NODE) {
  return add_node(__func__, node, graph, after, count,
                  [](Runtime& /*runtime*/) { return Reissue(); });
}

cudaError_t cudaGraphAddKernelNode(LOCKSTEP_NEW_NODE, const cudaKernelNodeParams* launch) {
  return add_node(__func__, node, graph, after, count, [&](Runtime& runtime) {
    return reissue_of_launch(runtime, runtime.result(launch));
  });
}

cudaError_t cudaGraphAddMemcpyNode(LOCKSTEP_NEW_NODE, const cudaMemcpy3DParms* copy) {
  return add_node(__func__, node, graph, after, count, [&](Runtime& now) {
    return [kept = now.result(copy)](Runtime& runtime, cudaStream_t stream) {
      issue_3d_copy(runtime, kept, stream);
    };
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(LOCKSTEP_NEW_NODE, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add_node(__func__, node, graph, after, count, [&](Runtime& /*now*/) {
    return [=](Runtime& runtime, cudaStream_t stream) {
      issue_copy(runtime, {to, bytes}, {from, bytes}, {bytes}, kind, stream);
    };
  });
}

cudaError_t cudaGraphAddMemsetNode(LOCKSTEP_NEW_NODE, const cudaMemsetParams* fill) {
  return add_node(__func__, node, graph, after, count,
                  [&](Runtime& runtime) { return reissue_of_fill(runtime, runtime.result(fill)); });
}

cudaError_t cudaGraphAddHostNode(LOCKSTEP_NEW_NODE, const cudaHostNodeParams* call) {
  return add_node(__func__, node, graph, after, count, [&](Runtime& now) {
    return [kept = now.result(call)](Runtime& /*runtime*/, cudaStream_t stream) {
      cudaLaunchHostFunc(stream, kept.fn, kept.userData);
    };
  });
}

cudaError_t cudaGraphAddChildGraphNode(LOCKSTEP_NEW_NODE, cudaGraph_t child) {
  return add_node(__func__, node, graph, after, count,
                  [&](Runtime& runtime) { return reissue_of_graph(graph_of(runtime, child)); });
}

cudaError_t cudaGraphAddMemAllocNode(LOCKSTEP_NEW_NODE, cudaMemAllocNodeParams* allocation) {
  return add_node(__func__, node, graph, after, count, [&](Runtime& runtime) {
    cudaMemAllocNodeParams& asked = runtime.result(allocation);
    return reissue_of_allocation(runtime, &asked.dptr, asked.bytesize, asked.poolProps.location.id);
  });
}

cudaError_t cudaGraphAddMemFreeNode(LOCKSTEP_NEW_NODE, void* pointer) {
  return add_node(__func__, node, graph, after, count,
                  [&](Runtime& /*runtime*/) { return reissue_of_free(pointer); });
}

cudaError_t cudaGraphAddNode(LOCKSTEP_NEW_NODE, cudaGraphNodeParams* any) {
  switch (any != nullptr ? any->type : cudaGraphNodeTypeConditional) {
    case cudaGraphNodeTypeKernel:
      return cudaGraphAddKernelNode(node, graph, after, count, &any->kernel);
    case cudaGraphNodeTypeMemcpy:
      return cudaGraphAddMemcpyNode(node, graph, after, count, &any->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return cudaGraphAddMemsetNode(node, graph, after, count, &any->memset);
    case cudaGraphNodeTypeHost: return cudaGraphAddHostNode(node, graph, after, count, &any->host);
    case cudaGraphNodeTypeGraph:
      return cudaGraphAddChildGraphNode(node, graph, after, count, any->graph.graph);
    case cudaGraphNodeTypeEmpty: return cudaGraphAddEmptyNode(node, graph, after, count);
    case cudaGraphNodeTypeMemAlloc:
      return cudaGraphAddMemAllocNode(node, graph, after, count, &any->alloc);
    case cudaGraphNodeTypeMemFree:
      return cudaGraphAddMemFreeNode(node, graph, after, count, any->free.dptr);
    case cudaGraphNodeTypeConditional: break;
  }
  return add_node(__func__, node, graph, after, count, [&](Runtime& runtime) {
    return reissue_of_choice(runtime, runtime.result(any).conditional);
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned first_value, unsigned flags) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Graph& whole = graph_of(runtime, graph);
    Allocation* home =
        runtime.memory.allocate(Allocation::Kind::device, sizeof first_value, runtime.site, false);
    if (home == nullptr) throw ApiError{cudaErrorMemoryAllocation};
    home->symbol = kConditionName;
    runtime.result(handle) = std::bit_cast<std::uintptr_t>(home->begin);
    if ((flags & cudaGraphCondAssignDefault) != 0)
      whole.first_values.emplace_back(reinterpret_cast<unsigned*>(home->begin), first_value);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    Graph& whole = graph_of(runtime, graph);
    for (std::size_t i = 0; i < count; ++i) {
      node_of(runtime, whole, from[i]);
      node_of(runtime, whole, to[i]).after.push_back(from[i]);
    }
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return Runtime::call("cudaGraphInstantiate", [&](Runtime& runtime) {
    const Graph& whole = graph_of(runtime, graph);
    static_cast<void>(whole.in_order(runtime));
    give_graph(runtime, executable, whole);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    node_of(runtime, graph_of(runtime, executable), node).issue =
        reissue_of_launch(runtime, runtime.result(launch));
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    auto& old_nodes = graph_of(runtime, executable).nodes;
    const auto& new_nodes = graph_of(runtime, graph).nodes;
    const auto edges = [](const auto& entry) { return entry.second.after.size(); };
    const bool is_alike = std::ranges::equal(old_nodes, new_nodes, {}, edges, edges);
    runtime.result(info) = {is_alike ? cudaGraphExecUpdateSuccess
                                     : cudaGraphExecUpdateErrorTopologyChanged};
    // No finding, since a program tries this before it instantiates the graph again.
    if (!is_alike) throw ApiError{cudaErrorGraphExecUpdateFailure};
    graph_of(runtime, executable).first_values = graph_of(runtime, graph).first_values;
    auto newer = new_nodes.begin();
    for (auto& [handle, node] : old_nodes) node.issue = (newer++)->second.issue;
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const Graph& graph = graph_of(runtime, executable);
    if (Captures::instance().has(stream)) {
      Captures::instance().add(runtime, stream, reissue_of_graph(graph));
    } else {
      graph.launch(runtime, stream);
    }
  });
}
