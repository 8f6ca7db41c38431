// Graphs.
//
// The idea. A node keeps the means to issue its work again, and a launch issues every node to
// ordinary streams, one for each branch. So a graph is checked as streams are.
//
// An example. If `b` and `c` each follow `a`, then `a` and `b` go to the launch's stream, and `c`
// to a second one that waits for `a`. If both write one buffer, that is a race between those
// streams.
#pragma once

#include "cudart/runtime/runtime.hpp"

namespace lockstep::cudart {

/// Issues some work to the stream that it is given. It owns copies of all its arguments.
using Reissue = std::function<void(Runtime&, cudaStream_t)>;

/// Of the device memory that holds a conditional node's value.
inline constexpr const char* kConditionName = "a graph's condition";

struct Graph {
  struct Node {
    /// Empty for a node that only joins others.
    Reissue issue;
    std::vector<cudaGraphNode_t> after;
    /// The call that made it, where its faults are reported.
    const char* function = "";
    CallSite site;
  };

  /// Handles rise, so this is the order in which they were added.
  std::map<cudaGraphNode_t, Node> nodes;
  /// The conditions that each launch sets first, and their values.
  std::vector<std::pair<unsigned*, unsigned>> first_values;

  cudaGraphNode_t add(Runtime& runtime, Reissue issue, std::vector<cudaGraphNode_t> after);
  /// Each node after those that it depends on. Refuses the present call if they form a circle.
  [[nodiscard]] std::vector<cudaGraphNode_t> in_order(Runtime& runtime) const;
  void launch(Runtime& runtime, cudaStream_t stream) const;
};

/// Graphs and their executable copies, whose handles all differ.
Graph& graph_of(Runtime& runtime, const void* handle);
void* keep_graph(Runtime& runtime, Graph graph);
void forget_graph(const void* handle);

/// The streams whose work goes into a graph in place of running.
class Captures {
 public:
  /// Never destroyed, like the runtime.
  static Captures& instance();

  struct Frontier {
    /// The stream in which the capture began.
    cudaStream_t origin = nullptr;
    cudaGraph_t graph = nullptr;
    /// Those that further work would follow.
    std::vector<cudaGraphNode_t> nodes;
  };

  /// With no graph, it makes one.
  void begin(Runtime& runtime, cudaStream_t stream, cudaGraph_t graph,
             std::vector<cudaGraphNode_t> after);
  cudaGraph_t end(Runtime& runtime, cudaStream_t stream);
  Frontier& frontier_of(cudaStream_t stream) { return streams_.at(stream); }
  [[nodiscard]] bool has(cudaStream_t stream) const { return streams_.contains(stream); }

  /// Each of these returns false if no capture is concerned, and the caller carries on.
  bool add(Runtime& runtime, std::optional<cudaStream_t> stream, const Reissue& issue);
  bool record(cudaEvent_t event, cudaStream_t stream);
  bool wait(cudaStream_t stream, cudaEvent_t event);

 private:
  std::map<cudaStream_t, Frontier> streams_;
  std::map<cudaEvent_t, Frontier> events_;
};

/// Defined with the launches.
Reissue reissue_of_launch(Runtime& runtime, const cudaKernelNodeParams& node);
/// These two are defined with the allocations. The first gives the address at once.
Reissue reissue_of_allocation(Runtime& runtime, void** pointer, std::size_t bytes, int device);
Reissue reissue_of_free(void* pointer);
/// Makes the node's bodies, and points `node.phGraph_out` at them.
Reissue reissue_of_choice(Runtime& runtime, cudaConditionalNodeParams& node);

}  // namespace lockstep::cudart
