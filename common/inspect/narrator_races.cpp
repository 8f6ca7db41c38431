// The narrator's words for two accesses that nothing orders.

#include <fmt/core.h>

#include <algorithm>

#include "inspect/narrator.hpp"
#include "support/text.hpp"

namespace lockstep::inspect {
namespace {

bool has_barrier(const KernelModel& model, SiteId loop) {
  return std::any_of(model.sites.begin(), model.sites.end(), [&](const Site& site) {
    return (site.kind == Site::Kind::barrier || site.kind == Site::Kind::warp_operation) &&
           std::count(site.loops.begin(), site.loops.end(), loop) > 0;
  });
}

/// Whether a barrier stands between two sites of one loop, which can then meet only by going round.
bool is_across_iterations(const KernelModel& model, const Site& first, const Site& second) {
  if (first.loops.empty() || second.loops.empty() || first.loops[0] != second.loops[0])
    return false;
  const auto line_of = [](const Site& site) {
    return (site.callers.empty() ? site.place : site.callers.back()).line;
  };
  return std::any_of(model.sites.begin(), model.sites.end(), [&](const Site& site) {
    return site.kind == Site::Kind::barrier &&
           line_of(site) > std::min(line_of(first), line_of(second)) &&
           line_of(site) < std::max(line_of(first), line_of(second));
  });
}

}  // namespace

bool Narrator::is_lost_update(const ThreadAccess& access, const Conflict& conflict) const {
  const Site& read = site(access.site);
  const Site& write = site(conflict.other.site);
  // Where every thread reads one element and then writes its own, a barrier is what is missing.
  return conflict.both_read && read.loops == write.loops && read.place.line <= write.place.line &&
         read.address_form == write.address_form;
}

std::pair<std::string, std::string> Narrator::why_not_received(const ThreadAccess& access,
                                                               bool is_between_groups) const {
  if (is_between_groups && site(access.site).sight == Sight::never_between_groups) {
    return {
        "An atomic signals that the data is ready, but the buffer is not `coherent`, so a cache "
        "may still hold the old value.",
        fmt::format("Declare the buffer `coherent`, and call {} on both sides of the hand-over.",
                    say_->fence)};
  }
  const bool is_glsl_shared =
      variable(access).space == Space::shared && model_->backend == Backend::vulkan;
  return {
      "An atomic signals that the data is ready, but the reader has no fence after it, so the "
      "read may be made early or answered by a cache.",
      fmt::format("Call {} between seeing the signal and reading the data.",
                  is_glsl_shared ? "memoryBarrierShared()" : say_->fence)};
}

std::pair<std::string, std::string> Narrator::why_unordered(const ThreadAccess& access,
                                                            const Conflict& conflict,
                                                            Between between) const {
  const std::uint32_t size = geometry_.group_threads();
  const std::uint32_t other = conflict.other.thread - 1;
  const Site& theirs = site(conflict.other.site);
  const std::string_view barrier =
      variable(access).space == Space::shared ? say_->barrier : say_->global_barrier;
  if (conflict.is_out_of_scope) {
    return {
        fmt::format("They are in different {0}s, and an atomic with the scope of a {0} is atomic "
                    "only within it.",
                    say_->group),
        fmt::format("Use one with the scope of the device, such as plain {}.", say_->atomic_add)};
  }
  if (between == Between::hand_over)
    return why_not_received(access, other / size != access.thread / size);
  if (is_lost_update(access, conflict)) {
    return {"Both read the old value and then write a new one, so one of the updates can be lost.",
            fmt::format("Give each {} a place of its own and combine them afterwards, or use an "
                        "atomic such as {}.",
                        say_->thread, say_->atomic_add)};
  }
  if (theirs.kind == Site::Kind::write && access.site == conflict.other.site) {
    return {"They write different values to one place, and either may come last.",
            fmt::format("Give each {} its own element, by an index that differs for each, or let "
                        "only one of them write.",
                        say_->thread)};
  }
  if (other / size != access.thread / size) {
    return {
        fmt::format("They are in different {}s, which run in any order and which no barrier joins.",
                    say_->group),
        fmt::format("Write to a separate buffer, or do the second part in another launch. To hand "
                    "data over within a launch, write it, call {}, and then signal with an atomic. "
                    "The reader calls it too, after the signal.",
                    say_->fence)};
  }
  if (between == Between::barrier) {
    return {fmt::format("The barrier between them does not order this kind of memory for every {}.",
                        say_->thread),
            fmt::format("This memory needs {} as well, after the first access.", barrier)};
  }
  std::string cure = fmt::format("Put {} between the two, where every {} of the {} reaches it.",
                                 barrier, say_->thread, say_->group);
  const Site& mine = site(access.site);
  if (!mine.loops.empty() && mine.loops == theirs.loops &&
      !has_barrier(*model_, mine.loops.back())) {
    cure = fmt::format(
        "Put {} at the end of the loop's body, outside any `if`, so that one iteration is "
        "complete before the next begins.",
        barrier);
  } else if (theirs.place.line == mine.place.line) {
    cure = fmt::format("Split the line: read into a variable, wait at {}, and only then write.",
                       barrier);
  } else if (is_across_iterations(*model_, mine, theirs)) {
    return {"They belong to different iterations of the loop: nothing stops a fast " +
                std::string(say_->thread) +
                " from starting the next one while others are still in this one.",
            fmt::format("Put a second {} at the end of the loop's body.", barrier)};
  }
  const std::uint32_t width = geometry_.subgroup_size;
  if (other % size / width != access.thread % size / width) {
    return {"No barrier comes between them, so either may go first.", cure};
  }
  return {fmt::format(
              "No barrier comes between them, so either may go first: not even the lanes of one "
              "{} are sure to move in step.",
              say_->warp),
          cure};
}

Finding Narrator::race(const ThreadAccess& access, const Conflict& conflict,
                       Between between) const {
  const ThreadAccess theirs{conflict.other.site, conflict.other.thread - 1, access.variable,
                            access.offset};
  Finding finding = start(FindingKind::race, access.site, access.variable);
  finding.code =
      is_lost_update(access, conflict) ? FindingCode::lost_update : FindingCode::between_threads;
  finding.title = "race on " + subject(access);
  finding.label = deed(access);
  std::tie(finding.detail, finding.cure) = why_unordered(access, conflict, between);

  const bool may_have_lock =
      std::any_of(model_->sites.begin(), model_->sites.end(), [&](const Site& each) {
        return each.kind == Site::Kind::atomic && each.variable != access.variable &&
               each.position <= site(access.site).position && each.atomic_reads;
      });
  if (may_have_lock && between != Between::hand_over && is_lost_update(access, conflict)) {
    finding.cure += fmt::format(
        " If a lock is meant to guard this, call {} after it is taken and before it is released.",
        variable(access).space == Space::shared && model_->backend == Backend::vulkan
            ? "memoryBarrierShared()"
            : say_->fence);
  }

  const Place& place = site(theirs.site).place;
  const bool same_line = place.line == finding.place.line && place.file == finding.place.file;
  finding.related.insert(finding.related.begin(), {place, same_line ? "" : deed(theirs)});
  finding.detail = fmt::format(
      "{} {} it {}. {}", capitalised(who(theirs.thread)), verb_of(site(theirs.site)),
      same_line ? "on the same line" : "on " + line_in_words(place, finding.place), finding.detail);
  for (const Place& caller : site(theirs.site).callers) finding.related.push_back({caller});
  return finding;
}

Finding Narrator::same_value_write(const ThreadAccess& access, const Conflict& conflict) const {
  Finding finding = start(FindingKind::same_value_write, access.site, access.variable);
  finding.title = fmt::format("several {}s write one value to {}", say_->thread, subject(access));
  finding.label = deed(access);
  finding.detail = fmt::format(
      "{} has written the same value there. The result is right, but the work is repeated.",
      capitalised(who(conflict.other.thread - 1)));
  finding.cure = fmt::format("Let one {} write it or, for a flag, use an atomic.", say_->thread);
  finding.related.push_back({site(conflict.other.site).place});
  return finding;
}

Finding Narrator::copy_in_flight(const ThreadAccess& access, SiteId copy) const {
  Finding finding = start(FindingKind::race, access.site, access.variable);
  finding.code = FindingCode::copy_in_flight;
  finding.title = "race with an async copy on " + subject(access);
  finding.label = deed(access);
  finding.detail = fmt::format(
      "The copy on {} uses it too, and may still be in flight. A barrier does not wait for a copy.",
      line_in_words(site(copy).place, finding.place));
  finding.cure = "Call wait_group_events with that copy's event first.";
  finding.related.push_back({site(copy).place, "the copy starts here"});
  return finding;
}

Finding Narrator::copy_never_awaited(SiteId copy) const {
  Finding finding = start(FindingKind::race, copy);
  finding.code = FindingCode::copy_in_flight;
  finding.title = "the kernel ends without waiting for this async copy";
  finding.detail = fmt::format("Its {} may be given to another {} while the copy is in flight.",
                               say_->shared_memory, say_->group);
  finding.cure = "Keep the event that it returns, and pass that to wait_group_events.";
  return finding;
}

Finding Narrator::copy_with_other_arguments(SiteId copy, std::uint32_t thread) const {
  Finding finding = start(FindingKind::divergent_barrier, copy);
  finding.title = fmt::format("the {}s give this async copy different arguments", say_->thread);
  finding.label = fmt::format("{} differs from the first", who(thread));
  finding.detail = fmt::format("The whole {} makes one copy together.", say_->group);
  finding.cure =
      fmt::format("Work out its pointers and its count from the {}'s number alone.", say_->group);
  return finding;
}

Finding Narrator::aliasing(const ThreadAccess& access, VariableId other) const {
  const Variable& second = model_->variables[other];
  Finding finding = start(FindingKind::aliasing, access.site, access.variable);
  finding.title =
      fmt::format("`{}` and `{}` are the same memory", second.name, variable(access).name);
  finding.label = deed(access);
  finding.detail = fmt::format(
      "It is used through `{}` too, and is written. `restrict` on `{}` promises the compiler that "
      "this "
      "never happens, so it may reorder the accesses or reuse an old value.",
      second.name, (second.is_restrict ? second : variable(access)).name);
  finding.cure = "Pass separate buffers, or take `restrict` off these parameters.";
  finding.related.push_back({second.place});
  return finding;
}

}  // namespace lockstep::inspect
