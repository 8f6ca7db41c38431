#include "launch/subgroup_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

namespace lockstep {
namespace {

// Adding in another order changes a sum by far less than this share of the buffer's largest number.
constexpr double kRoundingShare = 1e-3;

template <class T>
std::vector<T> elements_of(const NumpyArray& array) {
  std::vector<T> values(array.bytes.size() / sizeof(T));
  std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
  return values;
}

/// "[9] is 9 with 32 lanes, and 1 with 8"; empty if the two agree.
template <class T>
std::string first_change(const SubgroupTrial& usual, const SubgroupTrial& other,
                         std::size_t buffer) {
  const std::vector<T> first = elements_of<T>(usual.buffers[buffer].second);
  const std::vector<T> second = elements_of<T>(other.buffers[buffer].second);
  double slack = 0;
  if constexpr (std::is_floating_point_v<T>) {
    for (const T value : first) {
      if (std::isfinite(value)) slack = std::max(slack, kRoundingShare * std::abs(value));
    }
  }
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto a = static_cast<double>(first[i]);
    const auto b = static_cast<double>(second[i]);
    if (first[i] == second[i] || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) < slack)
      continue;
    return fmt::format("[{}] is {} with {} lanes, and {} with {}", i, first[i], usual.lanes,
                       second[i], other.lanes);
  }
  return {};
}

}  // namespace

std::optional<Finding> compare_subgroups(const SubgroupTrial& usual, const SubgroupTrial& other,
                                         Backend backend) {
  const Vocabulary& say = words(backend);
  const std::vector<Place>& uses = usual.inspection.subgroup_uses;
  Finding finding{.kind = FindingKind::subgroup_size,
                  .place = uses.front(),
                  .title = fmt::format("the result depends on the size of a {}", say.warp),
                  .cure = fmt::format("GPUs have {0}s of 8 to 64 lanes. Ask for the size, and "
                                      "combine the {0}s' results through {1}. "
                                      "--subgroup-size {2} shows this run.",
                                      say.warp, say.shared_memory, other.lanes)};
  for (const Place& place : std::span(uses).subspan(1)) finding.related.push_back({place});
  if (has_error(other.inspection.findings)) {
    const Finding& error = other.inspection.findings.front();
    finding.detail = fmt::format("With {} lanes there is an error: {}.", other.lanes, error.title);
    finding.related.push_back({error.place, error.label});
    return finding;
  }
  // Where atomics hand out places, any change of order changes the result.
  for (std::size_t i = 0; !usual.inspection.depends_on_order && i < usual.buffers.size(); ++i) {
    const std::string change = visit_type(usual.buffers[i].second.type, [&]<class T>(T /*zero*/) {
      return first_change<T>(usual, other, i);
    });
    if (change.empty()) continue;
    finding.detail = fmt::format("`{}`{}.", usual.buffers[i].first, change);
    return finding;
  }
  return std::nullopt;
}

}  // namespace lockstep
