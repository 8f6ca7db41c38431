#include "cudart/runtime/graphs.hpp"

#include <set>

namespace lockstep::cudart {
namespace {

/// Never destroyed, like the runtime.
std::map<const void*, Graph>& all_graphs() {
  static auto* const graphs = new std::map<const void*, Graph>;
  return *graphs;
}

/// The graphs of a conditional node, which last as long as any copy of the node.
struct Bodies {
  Bodies() = default;
  Bodies(const Bodies&) = delete;
  Bodies& operator=(const Bodies&) = delete;
  ~Bodies() { std::ranges::for_each(handles, forget_graph); }

  std::vector<cudaGraph_t> handles;
};

/// Runs the work that may set a condition, without the host learning that it has.
void catch_up(Runtime& runtime, cudaStream_t stream) {
  if (const WorkPointer last = runtime.scheduler.tail(runtime.stream(stream)))
    runtime.scheduler.run(*last);
}

/// A stream for one branch of a launch. They are reused once the host knows them to be idle.
cudaStream_t open_branch(Runtime& runtime) {
  auto* const handle = runtime.new_handle<cudaStream_t>();
  runtime.streams[handle] = runtime.scheduler.open_stream(false);
  return handle;
}

/// The nodes that come before any of these, and these.
std::set<cudaGraphNode_t> ancestry(const Graph& graph, std::vector<cudaGraphNode_t> pending) {
  std::set<cudaGraphNode_t> found;
  while (!pending.empty()) {
    auto* const node = pending.back();
    pending.pop_back();
    if (found.insert(node).second)
      std::ranges::copy(graph.nodes.at(node).after, std::back_inserter(pending));
  }
  return found;
}

}  // namespace

Graph& graph_of(Runtime& runtime, const void* handle) {
  const auto found = all_graphs().find(handle);
  if (found != all_graphs().end()) return found->second;
  runtime.refuse_argument(cudaErrorInvalidValue, "a graph that does not exist",
                          "Create or instantiate it first, and destroy it after its last use.");
}

void* keep_graph(Runtime& runtime, Graph graph) {
  auto* const handle = runtime.new_handle<void*>();
  all_graphs()[handle] = std::move(graph);
  return handle;
}

void forget_graph(const void* handle) {
  // Taken out before it is destroyed, since its nodes may have graphs of their own to forget.
  const auto taken = all_graphs().extract(handle);
}

Reissue reissue_of_choice(Runtime& runtime, cudaConditionalNodeParams& node) {
  const auto* condition = std::bit_cast<const unsigned*>(node.handle);
  const Allocation* home = runtime.memory.around(condition);
  if (home == nullptr || home->symbol != kConditionName) {
    runtime.refuse_argument(cudaErrorInvalidValue, "a condition that does not exist",
                            "Make it with cudaGraphConditionalHandleCreate first.");
  }
  if (node.size == 0 || (node.type == cudaGraphCondTypeIf && node.size > 2) ||
      (node.type == cudaGraphCondTypeWhile && node.size > 1)) {
    runtime.refuse_argument(
        cudaErrorInvalidValue, "a wrong number of bodies",
        "Set `size` to 1 for a loop, 1 or 2 for an if, and 1 or more for a switch.");
  }
  const auto bodies = std::make_shared<Bodies>();
  for (unsigned i = 0; i < node.size; ++i)
    bodies->handles.push_back(static_cast<cudaGraph_t>(keep_graph(runtime, {})));
  node.phGraph_out = bodies->handles.data();
  return [condition, bodies, type = node.type](Runtime& later, cudaStream_t stream) {
    do {
      catch_up(later, stream);
      const unsigned chosen =
          type == cudaGraphCondTypeSwitch ? *condition : unsigned{*condition == 0};
      if (chosen >= bodies->handles.size() || later.scheduler.sticky_error() != cudaSuccess) return;
      graph_of(later, bodies->handles[chosen]).launch(later, stream);
    } while (type == cudaGraphCondTypeWhile);
  };
}

cudaGraphNode_t Graph::add(Runtime& runtime, Reissue issue, std::vector<cudaGraphNode_t> after) {
  auto* const handle = runtime.new_handle<cudaGraphNode_t>();
  nodes[handle] = {std::move(issue), std::move(after), runtime.function, runtime.site};
  return handle;
}

std::vector<cudaGraphNode_t> Graph::in_order(Runtime& runtime) const {
  std::map<cudaGraphNode_t, std::size_t> awaited;
  std::multimap<cudaGraphNode_t, cudaGraphNode_t> followers;
  std::vector<cudaGraphNode_t> order;
  for (const auto& [handle, node] : nodes) {
    awaited[handle] = node.after.size();
    for (auto* const earlier : node.after) followers.emplace(earlier, handle);
    if (node.after.empty()) order.push_back(handle);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (auto [each, end] = followers.equal_range(order[i]); each != end; ++each) {
      if (--awaited[each->second] == 0) order.push_back(each->second);
    }
  }
  if (order.size() == nodes.size()) return order;
  runtime.refuse_argument(cudaErrorInvalidValue, "a graph whose nodes wait for each other",
                          "In cudaGraphAddDependencies, the earlier node comes first.");
}

void Graph::launch(Runtime& runtime, cudaStream_t stream) const {
  Scheduler& scheduler = runtime.scheduler;
  const CallSite site = runtime.site;
  const auto mark = [&](cudaStream_t lane, const WorkPointer& awaited) {
    return scheduler.issue(runtime.stream(lane), {.site = site}, {}, awaited);
  };
  const WorkPointer start = mark(stream, {});
  if (!first_values.empty()) scheduler.run(*start);
  for (const auto& [condition, value] : first_values) *condition = value;
  // Each lane, by the node that it has had last.
  std::map<cudaGraphNode_t, cudaStream_t> lanes{{nullptr, stream}};
  std::map<cudaGraphNode_t, WorkPointer> ends;
  for (auto* const handle : in_order(runtime)) {
    const Node& node = nodes.at(handle);
    const auto earlier = std::ranges::find_if(
        node.after, [&](cudaGraphNode_t each) { return lanes.contains(each); });
    const auto taken = lanes.extract(earlier != node.after.end() ? *earlier : nullptr);
    auto* const lane = taken ? taken.mapped() : open_branch(runtime);
    lanes[handle] = lane;
    if (!taken) mark(lane, start);
    for (auto* const each : node.after) {
      if (!taken || each != taken.key()) mark(lane, ends.at(each));
    }
    runtime.function = node.function;
    runtime.site = node.site;
    if (node.issue) node.issue(runtime, lane);
    ends[handle] = scheduler.tail(runtime.stream(lane));
  }
  for (const auto& [last, lane] : lanes) {
    if (lane == stream) continue;
    mark(stream, ends.at(last));
    scheduler.close_stream(runtime.streams.extract(lane).mapped());
  }
}

Captures& Captures::instance() {
  static auto* const captures = new Captures;
  return *captures;
}

void Captures::begin(Runtime& runtime, cudaStream_t stream, cudaGraph_t graph,
                     std::vector<cudaGraphNode_t> after) {
  if (has(stream)) {
    runtime.refuse_argument(cudaErrorIllegalState, "a stream that is being captured",
                            "End the earlier capture with cudaStreamEndCapture first.");
  }
  if (runtime.stream(stream) == runtime.scheduler.legacy_stream()) {
    runtime.refuse_argument(cudaErrorStreamCaptureUnsupported, "the default stream",
                            "Capture a stream from cudaStreamCreate, and launch into that.");
  }
  streams_[stream] = {stream,
                      graph != nullptr ? graph : static_cast<cudaGraph_t>(keep_graph(runtime, {})),
                      std::move(after)};
}

cudaGraph_t Captures::end(Runtime& runtime, cudaStream_t stream) {
  if (!has(stream) || streams_.at(stream).origin != stream) {
    runtime.refuse_argument(has(stream) ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState,
                            "a stream in which no capture began",
                            "Give it the stream that cudaStreamBeginCapture had.");
  }
  auto* const graph = streams_.at(stream).graph;
  const std::set<cudaGraphNode_t> awaited =
      ancestry(graph_of(runtime, graph), streams_.at(stream).nodes);
  const auto belongs = [&](const auto& entry) { return entry.second.origin == stream; };
  const bool is_joined = std::ranges::all_of(streams_, [&](const auto& entry) {
    return !belongs(entry) || std::ranges::all_of(entry.second.nodes, [&](cudaGraphNode_t node) {
      return awaited.contains(node);
    });
  });
  std::erase_if(streams_, belongs);
  std::erase_if(events_, belongs);
  if (is_joined) return graph;
  runtime.refuse_argument(cudaErrorStreamCaptureUnjoined,
                          "a capture with work left in another stream",
                          "Record an event in that stream, and have this one wait for it.");
}

bool Captures::add(Runtime& runtime, std::optional<cudaStream_t> stream, const Reissue& issue) {
  if (!stream || !has(*stream)) return false;
  Frontier& frontier = streams_.at(*stream);
  frontier.nodes = {graph_of(runtime, frontier.graph).add(runtime, issue, frontier.nodes)};
  return true;
}

bool Captures::record(cudaEvent_t event, cudaStream_t stream) {
  events_.erase(event);
  if (has(stream)) events_[event] = streams_.at(stream);
  return has(stream);
}

bool Captures::wait(cudaStream_t stream, cudaEvent_t event) {
  const auto recorded = events_.find(event);
  if (recorded == events_.end()) return false;
  Frontier& frontier =
      streams_.try_emplace(stream, Frontier{recorded->second.origin, recorded->second.graph})
          .first->second;
  if (frontier.origin != recorded->second.origin) return false;
  std::ranges::copy(recorded->second.nodes, std::back_inserter(frontier.nodes));
  return true;
}

}  // namespace lockstep::cudart
