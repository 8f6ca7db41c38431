#include "host/order/hazards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace lockstep::programs {
namespace {

using record::Work;

struct Remedies {
  std::string_view within_queue;
  std::string_view between_queues;
  std::string_view wait;
  std::string_view launch;
  std::string_view upload;
  std::string_view download;
};

const Remedies& remedies(Backend backend) {
  static constexpr std::array kRemedies{
      Remedies{"An out-of-order queue keeps only the order that events give it. Put the first "
               "command's event in the second one's wait list.",
               "Two queues do not wait for each other. Put the first command's event in the second "
               "one's wait list, or give each queue buffers of its own.",
               "Wait first, with the command's `event.wait()` or with `queue.finish()`.",
               "`queue.enqueueNDRangeKernel`", "`queue.enqueueWriteBuffer`",
               "`queue.enqueueReadBuffer`"},
      Remedies{"",
               "Two streams do not wait for each other. Follow the first command with "
               "`cudaEventRecord` and put `cudaStreamWaitEvent` before the second, or give each "
               "stream buffers of its own.",
               "Wait first, with `cudaEventSynchronize` or `cudaStreamSynchronize`.",
               "`kernel<<<blocks, threads>>>(...)`", "`cudaMemcpy`", "`cudaMemcpy`"},
      Remedies{"A queue starts commands in order, but does not wait for one to end before the "
               "next. Record a `pipelineBarrier` between them, from the first one's stage to the "
               "second one's.",
               "Two queues do not wait for each other. Have the first submission signal a "
               "semaphore that the second waits for, or give each queue buffers of its own.",
               "Wait first for the submission's fence, with `device.waitForFences`.",
               "`dispatch` in a command buffer that is then submitted",
               "`mapMemory` and a copy into it", "`mapMemory` and a copy from it"},
  };
  return kRemedies.at(static_cast<std::size_t>(backend));
}

std::string noun_for(const Task& task) {
  constexpr std::array<std::string_view, 6> kNouns{"marker",   "kernel", "upload",
                                                   "download", "copy",   "fill"};
  return std::string(kNouns.at(static_cast<std::size_t>(task.command.work)));
}

std::string_view verb_for(Operation how) { return how == Operation::read ? "reads" : "writes"; }

RecordedFootprint footprint_of(const record::Command& command) {
  RecordedFootprint footprint;
  if (command.accesses_are_bounds) return footprint;
  std::vector<record::Access> accesses = command.accesses;
  std::ranges::sort(accesses, {},
                    [](const auto& each) { return std::pair(each.memory, each.offset); });
  for (const auto& [memory, offset, bytes, writes] : accesses) {
    footprint.add(writes ? Operation::write : Operation::read,
                  {{memory, offset}, {memory, offset + bytes}});
  }
  return footprint;
}

}  // namespace

Finding Hazards::placed(Finding finding, const record::Origin& origin) const {
  const std::vector<Place> places = locate_(origin);
  if (!places.empty()) finding.place = places[0];
  if (places.size() > 1) finding.related.push_back({places[1], "called from here"});
  return finding;
}

void Hazards::relate(Finding& finding, const record::Origin& origin, std::string note) const {
  const std::vector<Place> places = locate_(origin);
  if (!places.empty()) finding.related.push_back({places[0], std::move(note)});
}

Finding Hazards::unordered(const Task& first, const Task& second,
                           const RecordedFootprint::Clash& clash) const {
  const bool one_queue = first.command.queue == second.command.queue;
  Finding finding = placed(
      {.kind = FindingKind::race,
       .title = "race between two commands",
       .label =
           fmt::format("this {} {} {}", noun_for(second), verb_for(clash.mine),
                       clash.address.first == record::kHostMemory ? "host memory" : "a buffer"),
       .detail = fmt::format("An earlier {} {} the same bytes, and nothing makes this {} wait for "
                             "it. A GPU may run the two at once.",
                             noun_for(first), verb_for(clash.theirs), noun_for(second)),
       .cure = std::string(one_queue ? remedies(backend_).within_queue
                                     : remedies(backend_).between_queues),
       .code = FindingCode::between_commands},
      second.command.origin);
  relate(finding, first.command.origin, "the earlier " + noun_for(first));
  return finding;
}

Finding Hazards::touched(const record::Touch& touch) const {
  const Task& task = history_.tasks()[touch.command - 1];
  const std::string noun = noun_for(task);
  Finding finding{.kind = FindingKind::race,
                  .label = touch.writes ? "the host writes here" : "the host reads here",
                  .code = FindingCode::with_host};
  if (task.awaited != kNever) {
    finding.title = "no barrier between the device and the host";
    finding.detail = fmt::format(
        "The fence says that the {} has ended, but not that the host can see what it wrote.", noun);
    finding.cure =
        "End the command buffer with a `pipelineBarrier` to the stage `eHost`, with the access "
        "`eHostRead`.";
  } else {
    finding.title =
        touch.writes ? "memory reused while still in flight" : "result read before the wait";
    finding.detail = fmt::format(
        "This memory belongs to the {} until the host has waited for it. The call only put the {} "
        "in a queue, and it may not even have started.",
        noun, noun);
    finding.cure = remedies(backend_).wait;
  }
  finding = placed(finding, touch.origin);
  relate(finding, task.command.origin, "the " + noun);
  return finding;
}

std::optional<Finding> Hazards::race() const {
  const std::vector<Task>& tasks = history_.tasks();
  std::vector<RecordedFootprint> footprints;
  for (const Task& second : tasks) {
    RecordedFootprint footprint = footprint_of(second.command);
    for (std::size_t first = footprints.size(); first-- > 0;) {
      if (const auto clash =
              race_between(second.order, footprint, tasks[first].order, footprints[first]))
        return unordered(tasks[first], second, *clash);
    }
    footprints.push_back(std::move(footprint));
  }
  const std::vector<record::Touch> touches = history_.all<record::Touch>();
  return touches.empty() ? std::nullopt : std::optional(touched(touches.front()));
}

std::optional<Finding> Hazards::fault() const {
  for (const record::Fault& fault : history_.all<record::Fault>()) {
    if (!is_error(fault.finding.kind)) continue;
    return fault.finding.place.line != 0 ? fault.finding : placed(fault.finding, fault.origin);
  }
  return std::nullopt;
}

std::vector<Finding> Hazards::warnings() const {
  std::vector<Finding> found;
  for (const record::Fault& fault : history_.all<record::Fault>()) {
    if (is_warning(fault.finding.kind)) found.push_back(fault.finding);
  }
  return found;
}

std::optional<Finding> Hazards::elements_for_bytes(std::uint64_t count,
                                                   std::uint64_t bytes_each) const {
  const auto too_short = [&](std::string_view what, const record::Origin& origin) {
    return placed({.kind = FindingKind::out_of_bounds,
                   .title = "a number of elements where bytes are wanted",
                   .label = fmt::format("this {} has {} bytes", what, with_commas(count)),
                   .detail = fmt::format("That is the number of elements, and they take {} bytes.",
                                         with_commas(count * bytes_each)),
                   .cure = "The API knows nothing of types. Multiply by the size of one element, "
                           "as in `n * sizeof(float)`."},
                  origin);
  };
  for (const Allocation& each : history_.allocations()) {
    if (each.memory.bytes == count) return too_short("buffer", each.memory.origin);
  }
  for (const Task& task : history_.tasks()) {
    if (std::ranges::count(task.command.accesses, count, &record::Access::bytes) == 0) continue;
    return too_short(task.is(Work::kernel) ? "kernel's buffer" : noun_for(task),
                     task.command.origin);
  }
  return std::nullopt;
}

std::optional<Finding> Hazards::unfilled_buffer() const {
  std::vector<bool> filled{true};  // Host memory comes first.
  for (const Allocation& each : history_.allocations()) filled.push_back(each.mapped);
  for (const Task& task : history_.tasks()) {
    for (const record::Access& access : task.command.accesses) {
      if (access.writes) filled[access.memory] = true;
    }
    for (const record::Access& access : task.command.accesses) {
      if (filled[access.memory]) continue;
      Finding finding = placed(
          {.kind = FindingKind::uninitialized,
           .title = "a buffer is read before anything is put in it",
           .label = fmt::format("this {} reads it", noun_for(task)),
           .cure = fmt::format("A new buffer holds rubbish. Upload its input with {}, or launch "
                               "the kernel that writes it, and check which buffer is which.",
                               remedies(backend_).upload),
           .code = FindingCode::unset_memory},
          task.command.origin);
      relate(finding, history_.allocations()[access.memory - 1].memory.origin, "the buffer");
      return finding;
    }
  }
  return std::nullopt;
}

std::string Hazards::missing_step() const {
  const std::vector<Task>& tasks = history_.tasks();
  const auto kernel = std::ranges::find_if(tasks, [](auto& task) { return task.is(Work::kernel); });
  if (kernel == tasks.end()) {
    return fmt::format("The program launched no kernel. That takes {}.", remedies(backend_).launch);
  }
  const auto reaches_host = [&](const Task& task) {
    return std::ranges::any_of(task.command.accesses,
                               [&](const record::Access& access) {
                                 return access.writes &&
                                        (access.memory == record::kHostMemory ||
                                         history_.allocations()[access.memory - 1].mapped);
                               }) ||
           task.is(Work::download);
  };
  const auto delivery = std::find_if(tasks.rbegin(), std::reverse_iterator(kernel), reaches_host);
  if (delivery == std::reverse_iterator(kernel)) {
    return fmt::format(
        "A kernel ran, but its result stayed on the device: there is no download. That takes {}.",
        remedies(backend_).download);
  }
  if (delivery->awaited != kNever) return {};
  return fmt::format("The host never waited for the last {}. {}", noun_for(*delivery),
                     remedies(backend_).wait);
}

}  // namespace lockstep::programs
