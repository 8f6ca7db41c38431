#pragma once

// What the tuned plans of lessons 8, 10 and 11 share.

#include "course/lesson.hpp"
#include "support/errors.hpp"

namespace lockstep::tiles {

/// The shape of a tuned kernel's tile, as chosen by `lockstep tune`.
struct TileKnobs {
  std::uint32_t group_size;
  /// Elements for each thread.
  std::uint32_t items;

  /// The first of each list is the default. Group sizes past the device's limit are left out.
  TileKnobs(Plan& plan, std::vector<std::uint32_t> group_sizes,
            const std::vector<std::uint32_t>& item_counts) {
    const std::uint32_t most = plan.device().limits.group_threads;
    // The smallest stays in any case, so that its launch is refused as any other would be.
    const std::uint32_t kept = std::max(most, std::ranges::min(group_sizes));
    std::erase_if(group_sizes, [&](std::uint32_t size) { return size > kept; });
    group_size = plan.knob("group_size", group_sizes);
    items = plan.knob("items", item_counts);
  }

  [[nodiscard]] std::size_t tile() const { return std::size_t{group_size} * items; }
  [[nodiscard]] LaunchShape shape(std::size_t groups) const {
    return {{u32(groups)}, {group_size}};
  }
  [[nodiscard]] Defines defines(Defines others = {}) const {
    others.emplace("GROUP_SIZE", std::to_string(group_size));
    others.emplace("ITEMS", std::to_string(items));
    return others;
  }
};

/// The shape of a kernel for lavapipe, in which each thread takes one long run of elements.
struct RunKnobs {
  std::uint32_t group_size;
  std::uint32_t run;

  RunKnobs(Plan& plan, const std::vector<std::uint32_t>& runs)
      : group_size(plan.knob("group_size", {8, 16})), run(plan.knob("items", runs)) {}

  [[nodiscard]] LaunchShape shape(std::size_t n) const {
    return cover(ceil_div(n, run), group_size);
  }
  /// The threads that shape() has. The last few may have empty runs.
  [[nodiscard]] std::size_t threads(std::size_t n) const {
    return round_up(ceil_div(n, run), group_size);
  }
  [[nodiscard]] Defines defines() const {
    return {{"GROUP_SIZE", std::to_string(group_size)}, {"RUN", std::to_string(run)}};
  }
};

/// Refuses a choice of knobs whose kernel would need more shared memory than a group can have.
inline void require_shared_words(const Plan& plan, std::size_t words) {
  const std::size_t bytes = words * sizeof(std::uint32_t);
  const std::size_t most = plan.device().limits.shared_bytes;
  if (bytes <= most) return;
  throw KernelError(
      Finding{.kind = FindingKind::bad_launch,
              .title = "too much shared memory",
              .detail = fmt::format("This shape needs {} bytes, and {} has {} for a group.",
                                    with_commas(bytes), plan.device().name, with_commas(most)),
              .cure = "Choose a smaller one.",
              .code = FindingCode::past_limit});
}

}  // namespace lockstep::tiles
