#include "host/record/guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace lockstep::record {
namespace {

// As a float, four of these are a NaN.
constexpr std::byte kNotYetThere{0xFF};

Guard* faulting_guard = nullptr;

std::span<std::byte> whole_pages(std::span<std::byte> bytes) {
  static const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t head = -reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
  if (head >= bytes.size()) return bytes.first(0);
  return bytes.subspan(head, (bytes.size() - head) / page * page);
}

void protect(std::span<std::byte> bytes, int protection) {
  const std::span<std::byte> pages = whole_pages(bytes);
  if (!pages.empty()) ::mprotect(pages.data(), pages.size(), protection);
}

/// Where the processor does not say, a fault on readable memory still tells a write.
bool is_write([[maybe_unused]] const void* context) {
#ifdef __x86_64__
  return (static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
#else
  return false;
#endif
}

}  // namespace

void Guard::arm(std::vector<Claim> claims) {
  std::set<std::tuple<std::byte*, std::size_t, bool>> seen;
  for (const Claim& claim : claims | std::views::reverse) {
    if (seen.emplace(claim.bytes.data(), claim.bytes.size(), claim.written).second) {
      claims_.push_back(claim);
    }
  }
  if (claims_.empty()) return;
  catch_faults();
  // The stricter protection goes on last.
  std::ranges::stable_sort(claims_, {}, &Claim::written);
  for (const Claim& claim : claims_) {
    const std::span<std::byte> pages = whole_pages(claim.bytes);
    for (const std::span<std::byte> odd : {std::span(claim.bytes.begin(), pages.begin()),
                                           std::span(pages.end(), claim.bytes.end())}) {
      edges_.push_back({{odd, claim.command, claim.written}, {odd.begin(), odd.end()}});
      if (claim.written) std::ranges::fill(odd, kNotYetThere);
    }
  }
  for (const Claim& claim : claims_) protect(claim.bytes, claim.written ? PROT_NONE : PROT_READ);
}

void Guard::lift() {
  for (const Claim& claim : std::exchange(claims_, {})) {
    protect(claim.bytes, PROT_READ | PROT_WRITE);
  }
  // In reverse, so that edges that overlap undo each other.
  for (const auto& [claim, content] : edges_ | std::views::reverse) {
    const bool intact =
        claim.written ? std::ranges::count(claim.bytes, kNotYetThere) == std::ssize(claim.bytes)
                      : std::ranges::equal(claim.bytes, content);
    if (!intact) stop({claim.command, true});
    if (claim.written) std::ranges::copy(content, claim.bytes.begin());
  }
  edges_.clear();
}

void Guard::check(const std::byte* address, std::size_t bytes, bool writes) const {
  for (const Claim& claim : claims_ | std::views::reverse) {
    const bool overlaps =
        address < claim.bytes.data() + claim.bytes.size() && claim.bytes.data() < address + bytes;
    if (overlaps && (writes || claim.written)) stop({claim.command, writes});
  }
}

void Guard::catch_faults() {
  if (std::exchange(faulting_guard, this) != nullptr) return;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  ::sigaction(SIGSEGV, &action, &previous_);
}

void Guard::on_fault(int signal, siginfo_t* fault, void* context) {
  const auto* address = static_cast<const std::byte*>(fault->si_addr);
  faulting_guard->check(address, 1, is_write(context));
  faulting_guard->check(address, 1, true);
  // It is not ours. The access faults again, for whoever handled the signal before.
  ::sigaction(signal, &faulting_guard->previous_, nullptr);
}

void Guard::stop(const Touch& touch) const {
  for (const Claim& claim : claims_) protect(claim.bytes, PROT_READ | PROT_WRITE);
  report_(touch);
  ::_exit(1);
}

}  // namespace lockstep::record
