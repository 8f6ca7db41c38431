#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "findings/language.hpp"

namespace lockstep::programs {

class History;

/// What the calls of a run, or of one of its ranks, add up to. No count depends on timing, so goals
/// can be set in them.
struct Activity {
  Activity(const History& history, Backend api);

  Backend backend;
  std::size_t kernels = 0;
  /// Kernels compiled or pipelines made, and how many of them were specialised.
  std::size_t builds = 0;
  std::size_t specialised_builds = 0;
  /// Calls of clFlush or vkQueueSubmit that had something to send.
  std::size_t submissions = 0;
  /// The times that the host waited for work, and launched a kernel afterwards.
  std::size_t early_waits = 0;
  /// The host learned of the last kernel's end from a poll, or from a wait with a time limit.
  bool waited_with_limit = false;
  /// The files that the host opened between sending the last kernel and waiting for it.
  std::set<std::string> opened_while_busy;
  /// Kernels that were launched before the host had waited for the one before.
  std::size_t kernels_queued_ahead = 0;
  /// Kernels that nothing stops from running at the same time as some upload or download.
  std::size_t kernels_free_to_overlap = 0;
  std::size_t queues_used = 0;
  bool device_has_one_queue = false;
  /// Without memory that the host can see.
  std::uint64_t peak_device_bytes = 0;
  /// By commands. What the host does with memory that stays mapped is not seen.
  std::uint64_t uploaded_bytes = 0;
  std::uint64_t downloaded_bytes = 0;
  /// To other ranks, without collective calls.
  std::uint64_t sent_bytes = 0;
  /// Kernels that had been sent to the device, and not yet waited for, when a message ended.
  std::size_t kernels_beside_messages = 0;
};

}  // namespace lockstep::programs
