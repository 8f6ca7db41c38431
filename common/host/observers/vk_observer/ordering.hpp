#pragma once

#include <vulkan/vulkan_core.h>

#include <optional>

#include "host/record/recorder.hpp"

namespace lockstep::vk_observer {

/// One vkCmdPipelineBarrier.
struct Barrier {
  struct Memory {
    VkAccessFlags source = 0;
    VkAccessFlags target = 0;
    /// All memory, if there is none.
    std::optional<record::Access> range;
  };

  VkPipelineStageFlags source = 0;
  VkPipelineStageFlags target = 0;
  std::vector<Memory> memory;
};

/// Vulkan's rules of order. It turns barriers and semaphores into the record's `after`, and checks
/// what the record cannot say: that a write is also made visible to the command that follows it.
class Dependencies {
 public:
  /// Returns the command's number.
  record::Id issue(record::Command command);
  void apply(record::Id queue, const Barrier& barrier);
  /// The commands that a fence or a semaphore would cover if this queue signalled it now.
  [[nodiscard]] std::vector<record::Id> signal(record::Id queue) const;
  /// Has `stages` of a queue wait for a semaphore that covers `commands`.
  void await(record::Id queue, VkPipelineStageFlags stages,
             const std::vector<record::Id>& commands);
  /// Notes a wait by the host, and returns the commands that it is the first to cover.
  std::vector<record::Id> end(const record::Wait& wait);

 private:
  struct Write {
    record::Access range;
    bool available = false;
    VkPipelineStageFlags visible = 0;
  };
  struct InFlight {
    record::Id queue = 0;
    VkPipelineStageFlags stage = 0;
    std::vector<Write> writes;
    /// By queue, the stages in which later commands wait for this one.
    std::map<record::Id, VkPipelineStageFlags> followers;
  };

  std::map<record::Id, InFlight> in_flight_;
  /// What ended commands wrote, and no barrier has yet shown to the host.
  std::vector<record::Access> hidden_;
};

}  // namespace lockstep::vk_observer
