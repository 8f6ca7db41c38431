// The narrator's findings about control flow: barriers, masks, hangs and traps.

#include <fmt/core.h>

#include <algorithm>

#include "inspect/narrator.hpp"
#include "support/text.hpp"

namespace lockstep::inspect {

Finding Narrator::divergent_barrier(const Waiter& first, std::uint32_t waiting,
                                    const Waiter& other) const {
  Finding finding = start(FindingKind::divergent_barrier, first.site.value_or(0));
  const std::string& text = site(first.site.value_or(0)).text;
  const std::string what = text.empty() ? "barrier" : text;
  finding.title = fmt::format("not every {} reaches this {}", say_->thread, what);
  finding.label = fmt::format("{} of {} {}s {} here", waiting, geometry_.group_threads(),
                              say_->thread, waiting == 1 ? "waits" : "wait");
  const std::string stray = capitalised(who(other.thread));
  finding.cure = fmt::format(
      "The whole {} must reach each {} together. Move the {} out of any `if` or loop "
      "whose condition differs between {}s.",
      say_->group, what, what, say_->thread);
  if (!other.site) {
    finding.detail = fmt::format(
        "{} has finished without coming here. A GPU may hang, or go on with "
        "wrong results.",
        stray);
    finding.cure = fmt::format(
        "Do not return before a barrier, or put one where only some {}s go. Guard the memory "
        "accesses instead, and let spare {}s come along.",
        say_->thread, say_->thread);
  } else if (other.site == first.site) {
    finding.detail = fmt::format("{} is here too, but in another iteration of the loop.", stray);
  } else {
    // Two calls of one function are two barriers.
    const Site& theirs = site(*other.site);
    const Place& place = theirs.place == finding.place && !theirs.callers.empty()
                             ? theirs.callers.back()
                             : theirs.place;
    finding.detail = fmt::format("{} waits at another barrier, reached on {}.", stray,
                                 line_in_words(place, finding.place));
    finding.related.push_back({place, fmt::format("{} waits here", who(other.thread))});
    for (const Place& caller : site(*other.site).callers) finding.related.push_back({caller});
  }
  return finding;
}

Finding Narrator::outside_own_mask(const Waiter& caller, std::uint64_t mask) const {
  Finding finding = start(FindingKind::divergent_barrier, caller.site.value_or(0));
  finding.code = FindingCode::bad_mask;
  finding.title = "a lane is missing from its own mask";
  finding.label =
      fmt::format("{} is lane {}, but the mask is {:#010x}", who(caller.thread),
                  caller.thread % geometry_.group_threads() % geometry_.subgroup_size, mask);
  finding.detail = "The mask has one bit for each lane that makes the call.";
  finding.cure =
      "Use 0xffffffff, with eight f's, when the whole warp calls. Otherwise get the mask from "
      "__ballot_sync before the branch.";
  return finding;
}

Finding Narrator::absent_from_warp(const Waiter& caller, std::uint64_t mask,
                                   const Waiter& absent) const {
  Finding finding = start(FindingKind::divergent_barrier, caller.site.value_or(0));
  finding.code = FindingCode::bad_mask;
  finding.title = "a lane in the mask never makes this call";
  finding.label = fmt::format("{} waits for the lanes in {:#010x}", who(caller.thread), mask);
  const Place& place = site(absent.site.value_or(0)).place;
  finding.detail =
      fmt::format("{} is one of them, but waits on {} for something else.",
                  capitalised(who(absent.thread)), line_in_words(place, finding.place));
  finding.cure =
      "Every lane in the mask must make the same call with the same mask. Move the call out "
      "of the branch, or get the mask from __ballot_sync before it.";
  finding.related.push_back(
      {place, place == finding.place ? "" : fmt::format("{} waits here", who(absent.thread))});
  return finding;
}

Finding Narrator::hang(const Waiter& stuck, const std::array<std::uint32_t, kMaxLoopDepth>& trips,
                       std::uint64_t max_steps) const {
  // The budget may run out in a short loop inside the endless one.
  const std::vector<SiteId>& loops = site(stuck.site.value_or(0)).loops;
  const auto* busiest = std::max_element(trips.begin(), trips.begin() + loops.size());
  const SiteId loop = loops[busiest - trips.begin()];

  Finding finding = start(FindingKind::hang, loop);
  finding.code = FindingCode::endless_loop;
  finding.title = "this loop does not end";
  finding.label =
      fmt::format("{} is still here after {}", who(stuck.thread), counted(*busiest, "iteration"));
  finding.detail = fmt::format("Its {} has used up its budget of {} steps.", say_->group,
                               with_commas(max_steps));
  finding.cure = fmt::format(
      "Check that each iteration brings the condition nearer to false: an unsigned number is never "
      "below zero, and a float may never come near enough. Never wait for another {}, which may "
      "not "
      "have started. (`lockstep inspect` takes --max-steps for loops that really are this long.)",
      say_->group);
  if (site(loop).is_counted && site(stuck.site.value_or(0)).is_counted) {
    finding.code = FindingCode::long_loop;
    finding.title = "this loop is longer than the inspector follows";
    finding.detail = "Its counter is moving towards its limit, but that is still far off.";
    finding.cure =
        "Check the limit: a negative number that is made unsigned is huge. If it is right, inspect "
        "a "
        "smaller size, or raise --max-steps.";
  }
  for (const SiteId other : loops) {
    if (other != loop) finding.related.push_back({site(other).place});
  }
  return finding;
}

Finding Narrator::lock_in_subgroup(const Waiter& spinner, std::uint32_t holder,
                                   SiteId release) const {
  Finding finding = start(FindingKind::hang, spinner.site.value_or(0));
  finding.code = FindingCode::lock_in_subgroup;
  finding.title = fmt::format("lanes of one {} spin on a lock", say_->warp);
  finding.label = fmt::format("{} waits for {}", who(spinner.thread), who(holder));
  finding.detail = fmt::format(
      "Many GPUs keep a {}'s lanes together. The holder then cannot leave the loop before the "
      "others "
      "do, and never reaches the release.",
      say_->warp);
  finding.cure =
      fmt::format("Use an atomic in place of the lock, or let one {} of each {} take it.",
                  say_->thread, say_->group);
  finding.related.push_back({site(release).place, "the lock is released here, after the loop"});
  return finding;
}

Finding Narrator::trap(const Waiter& thread) const {
  const SiteId at = thread.site.value_or(0);
  Finding finding = start(FindingKind::crash, at);
  finding.code = site(at).text.empty() ? FindingCode::trap : FindingCode::assertion;
  finding.title = site(at).text.empty() ? "the kernel stopped itself"
                                        : fmt::format("the assertion `{}` failed", site(at).text);
  finding.label = fmt::format("{} stops here", who(thread.thread));
  finding.cure = "On a GPU this ends the whole launch. Find out why the thread comes here.";
  // The emulator's own headers test what a GPU takes on trust.
  constexpr std::string_view kRule = "rule: ";
  if (site(at).text.starts_with(kRule)) {
    finding.code = FindingCode::trap;
    finding.title = "a rule is broken: " + site(at).text.substr(kRule.size());
    finding.cure = "A GPU does not test this, and may hang, crash or give a wrong result.";
  }
  return finding;
}

}  // namespace lockstep::inspect
