// The part of the scheduler that lets groups wait for each other.
//
// One runner takes all the groups in turn. A group that comes to `grid.sync()` has its threads and
// its memory copied aside, and later copied back to the same addresses, so its pointers stay good.

#include <fmt/core.h>

#include <algorithm>

#include "emulator/runtime/group_runner.hpp"

namespace lockstep::emulator {
namespace {

// No card holds more groups at once.
constexpr std::uint64_t kMaxCooperatingGroups = 8192;

}  // namespace

std::array<std::span<std::byte>, 4> GroupRunner::memories() const {
  return {{{shared_.data(), launch_.shared_bytes},
           {shared_is_set_.data(), shared_is_set_.size()},
           {privates_.data(), privates_.size()},
           {frames_.data(), frames_bytes_}}};
}

void GroupRunner::pause(const ThreadState& first) {
  if (!launch_.is_cooperative || launch_.geometry.group_count() > kMaxCooperatingGroups) {
    fatal_ = Finding{
        .kind = FindingKind::bad_launch,
        .place = program_.model.sites[first.wait].place,
        .title = "the grid waits for blocks that may not have started",
        .detail = "A block can wait for the others only if all of them are on the card at once.",
        .cure =
            "Launch it with cudaLaunchCooperativeKernel, and with no more blocks than "
            "cudaOccupancyMaxActiveBlocksPerMultiprocessor allows on all multiprocessors."};
    return;
  }
  Paused& paused = paused_[group_] = {first.wait, threads_};
  for (const std::span<std::byte> memory : memories())
    paused.contents.emplace_back(memory.begin(), memory.end());
}

bool GroupRunner::resume() {
  const auto paused = paused_.extract(group_);
  if (!paused) return false;
  std::ranges::copy(paused.mapped().threads, threads_.begin());
  for (std::size_t i = 0; i < paused.mapped().contents.size(); ++i)
    std::ranges::copy(paused.mapped().contents[i], memories().at(i).begin());
  return true;
}

std::optional<Finding> GroupRunner::uneven_pause() const {
  if (paused_.empty() || paused_.size() == launch_.geometry.group_count()) return std::nullopt;
  return Finding{.kind = FindingKind::divergent_barrier,
                 .place = program_.model.sites[paused_.begin()->second.site].place,
                 .title = "not every block reaches the grid's barrier",
                 .label = fmt::format("{} of {} wait here, and the rest have ended", paused_.size(),
                                      launch_.geometry.group_count()),
                 .detail = "On a GPU they would wait for ever.",
                 .cure = "Put the guard around the work, and keep the barrier outside it."};
}

}  // namespace lockstep::emulator
