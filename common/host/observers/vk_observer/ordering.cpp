#include "host/observers/vk_observer/ordering.hpp"

#include <algorithm>

#include "host/observers/vk_observer/observer.hpp"

namespace lockstep::vk_observer {
namespace {

constexpr VkPipelineStageFlags kCompute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags kTransfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags kHost = VK_PIPELINE_STAGE_HOST_BIT;

/// `catch_all` is the end of the pipe that stands for every stage on this side of a barrier.
VkPipelineStageFlags spelled_out(VkPipelineStageFlags stages, VkPipelineStageFlags catch_all) {
  const bool is_all = (stages & (VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | catch_all)) != 0;
  return (is_all ? kCompute | kTransfer : 0) | (stages & (kCompute | kTransfer | kHost));
}

VkPipelineStageFlags stages_that_write(VkAccessFlags access) {
  const auto has = [&](VkAccessFlags bit) {
    return (access & (bit | VK_ACCESS_MEMORY_WRITE_BIT)) != 0;
  };
  return (has(VK_ACCESS_SHADER_WRITE_BIT) ? kCompute : 0) |
         (has(VK_ACCESS_TRANSFER_WRITE_BIT) ? kTransfer : 0);
}

VkPipelineStageFlags stages_that_read(VkAccessFlags access) {
  const auto has = [&](VkAccessFlags bits) {
    return (access & (bits | VK_ACCESS_MEMORY_READ_BIT)) != 0;
  };
  return (has(VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT) ? kCompute : 0) |
         (has(VK_ACCESS_TRANSFER_READ_BIT) ? kTransfer : 0) |
         (has(VK_ACCESS_HOST_READ_BIT) ? kHost : 0);
}

bool covers(const std::optional<record::Access>& outer, const record::Access& inner) {
  return !outer || (outer->memory == inner.memory && outer->offset <= inner.offset &&
                    inner.offset + inner.bytes <= outer->offset + outer->bytes);
}

[[noreturn]] void stop_for_stale_data(const record::Command& command) {
  stop({.kind = FindingKind::race,
        .title = "a barrier orders two commands, but not their memory",
        .label = "this uses a buffer that an earlier command writes",
        .detail = "It starts after that command, but may still see old values in a cache.",
        .cure = "Give the `pipelineBarrier` a `vk::MemoryBarrier` from the first command's write "
                "(`eShaderWrite` or `eTransferWrite`) to this one's read (`eShaderRead` or "
                "`eTransferRead`)."},
       command.origin);
}

}  // namespace

record::Id Dependencies::issue(record::Command command) {
  const record::Call call;
  InFlight added{command.queue, command.work == record::Work::kernel ? kCompute : kTransfer};
  for (auto& [id, earlier] : in_flight_) {
    if ((earlier.followers[added.queue] & added.stage) == 0) continue;
    command.after.push_back(id);
    for (const record::Access& access : command.accesses) {
      for (const Write& write : earlier.writes) {
        const bool is_safe = access.writes ? write.available : (write.visible & added.stage) != 0;
        if (!is_safe && write.range.overlaps(access)) stop_for_stale_data(command);
      }
      std::erase_if(earlier.writes, [&](const Write& write) {
        return access.writes && covers(access, write.range);
      });
    }
  }
  for (const record::Access& access : command.accesses) {
    if (!access.writes) continue;
    added.writes.push_back({access});
    call->reveal(access);
    std::erase_if(hidden_, [&](const record::Access& range) { return range.overlaps(access); });
  }
  const record::Id id = call->issue(std::move(command), false);
  in_flight_[id] = std::move(added);
  return id;
}

void Dependencies::apply(record::Id queue, const Barrier& barrier) {
  const auto source = spelled_out(barrier.source, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
  const auto target = spelled_out(barrier.target, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
  for (auto& [id, earlier] : in_flight_) {
    const bool is_named = earlier.queue == queue && (earlier.stage & source) != 0;
    if (!is_named && (earlier.followers[queue] & source) == 0) continue;
    earlier.followers[queue] |= target;
    for (Write& write : earlier.writes) {
      for (const Barrier::Memory& memory : barrier.memory) {
        if (!covers(memory.range, write.range)) continue;
        write.available |= is_named && (stages_that_write(memory.source) & earlier.stage) != 0;
        if (write.available) write.visible |= stages_that_read(memory.target) & target;
      }
    }
  }
  for (const Barrier::Memory& memory : barrier.memory) {
    if ((stages_that_read(memory.target) & target & kHost) == 0) continue;
    for (const record::Access& range : hidden_) {
      if (covers(memory.range, range)) record::Call()->reveal(range);
    }
  }
}

std::vector<record::Id> Dependencies::signal(record::Id queue) const {
  std::vector<record::Id> covered;
  for (const auto& [id, command] : in_flight_) {
    const auto followers = command.followers.find(queue);
    if (command.queue == queue ||
        (followers != command.followers.end() && followers->second != 0)) {
      covered.push_back(id);
    }
  }
  return covered;
}

void Dependencies::await(record::Id queue, VkPipelineStageFlags stages,
                         const std::vector<record::Id>& commands) {
  const auto target = spelled_out(stages, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
  for (const record::Id id : commands) {
    if (!in_flight_.contains(id)) continue;
    in_flight_[id].followers[queue] |= target;
    for (Write& write : in_flight_[id].writes) write = {write.range, true, write.visible | target};
  }
}

std::vector<record::Id> Dependencies::end(const record::Wait& wait) {
  const record::Call call;
  std::vector<record::Id> ended = call->wait(wait);
  for (const record::Id id : ended) {
    // A fence and the next submission show a write to the device, but never to the host.
    for (const Write& write : in_flight_[id].writes) {
      if ((write.visible & kHost) == 0) call->withhold(id, hidden_.emplace_back(write.range));
    }
    in_flight_.erase(id);
  }
  return ended;
}

}  // namespace lockstep::vk_observer
