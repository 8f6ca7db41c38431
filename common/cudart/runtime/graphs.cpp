#include "cudart/runtime/graphs.hpp"

#include <set>

namespace lockstep::cudart {
namespace {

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

void Captures::begin(Runtime& runtime, cudaStream_t stream) {
  if (has(stream)) {
    runtime.refuse_argument(cudaErrorIllegalState, "a stream that is being captured",
                            "End the earlier capture with cudaStreamEndCapture first.");
  }
  if (runtime.stream(stream) == runtime.scheduler.legacy_stream()) {
    runtime.refuse_argument(cudaErrorStreamCaptureUnsupported, "the default stream",
                            "Capture a stream from cudaStreamCreate, and launch into that.");
  }
  graphs_[stream] = {};
  streams_[stream] = {stream};
}

Graph Captures::end(Runtime& runtime, cudaStream_t stream) {
  if (!graphs_.contains(stream)) {
    runtime.refuse_argument(has(stream) ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState,
                            "a stream in which no capture began",
                            "Give it the stream that cudaStreamBeginCapture had.");
  }
  Graph graph = std::move(graphs_.extract(stream).mapped());
  const bool is_joined = ancestry(graph, streams_.at(stream).nodes).size() == graph.nodes.size();
  const auto belongs = [&](const auto& entry) { return entry.second.origin == stream; };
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
  frontier.nodes = {graphs_.at(frontier.origin).add(runtime, issue, frontier.nodes)};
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
      streams_.try_emplace(stream, Frontier{recorded->second.origin}).first->second;
  if (frontier.origin != recorded->second.origin) return false;
  std::ranges::copy(recorded->second.nodes, std::back_inserter(frontier.nodes));
  return true;
}

}  // namespace lockstep::cudart
