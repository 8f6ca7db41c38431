// The analyser's view of reads whose values are only printed.
//
// The idea. Someone who adds a printf to see what a kernel does often reads a neighbour's element
// with no barrier after it. That is a race, but it cannot change the result, so it must not fail a
// kernel that passed before. Such reads are kept in a second shadow memory, which also sees every
// write, and a conflict there is no error.
//
// The invariant. The first shadow memory never sees them, so a printf hides no other race.
//
// An example: `__syncthreads(); if (t == 0) printf("%f", partial[1]);` at the end of a reduction's
// round. Thread 1 writes partial[1] in the next round, so either value may be printed.

#include <fmt/core.h>

#include "inspect/analyser.hpp"

namespace lockstep::inspect {

void Analyser::compare_with_prints(const Site& site, ThreadAccess access, const Object& object,
                                   const Transfer& transfer) {
  if (site.kind == Site::Kind::read && !site.is_only_printed) return;
  std::unique_ptr<ShadowMemory>& shadow = print_shadows_[object.shadow];
  if (!shadow) shadow = std::make_unique<ShadowMemory>(object.shadow->bytes(), object.space);

  const PastAccess now = order_.now(access.site);
  const std::byte* address = object.begin + access.offset;
  const std::size_t at = object.offset + static_cast<std::size_t>(access.offset);
  std::optional<Conflict> conflict;
  if (site.kind == Site::Kind::read) {
    conflict = shadow->read(order_, now, at, site.bytes);
  } else if (site.kind == Site::Kind::atomic) {
    conflict = shadow->atomic(order_, now, at, site.bytes, site.atomic_writes);
  } else {
    conflict = shadow->write(order_, now, at, site.bytes, address, transfer.value.data());
  }
  if (!conflict) return;
  const Site& other = model_->sites[conflict->other.site];
  const bool is_handed_over = other.kind == Site::Kind::atomic &&
                              order_.has_received(conflict->other, address, object.space);
  if (is_handed_over || (!site.is_only_printed && !other.is_only_printed)) return;

  if (site.kind == Site::Kind::write) withdraw_early_reads(site, access);
  access.offset = static_cast<std::int64_t>(conflict->offset - object.offset);
  const SiteId print = site.is_only_printed ? access.site : conflict->other.site;
  log_.note({FindingKind::printed_race, access.variable, lines_[print]},
            [&] { return narrator_.printed_race(access, *conflict); });
}

Finding Narrator::printed_race(const ThreadAccess& access, const Conflict& conflict) const {
  ThreadAccess read = access;
  ThreadAccess write{conflict.other.site, conflict.other.thread - 1, access.variable,
                     access.offset};
  if (!site(read.site).is_only_printed) std::swap(read, write);
  Finding finding = start(FindingKind::printed_race, read.site);
  finding.title = fmt::format("what is printed from {} may be old or new", subject(read));
  finding.label = deed(read);
  finding.related.insert(finding.related.begin(), {site(write.site).place, deed(write)});
  finding.detail =
      "Nothing orders the two, so a GPU may print the value from before the write or from after "
      "it. "
      "The value is only printed, so the kernel's result is not affected.";
  finding.cure = fmt::format(
      "`lockstep trace` shows memory at each barrier with no printing. To print it reliably, put "
      "{} "
      "both before and after the printing.",
      variable(read).space == Space::shared ? say_->barrier : say_->global_barrier);
  return finding;
}

}  // namespace lockstep::inspect
