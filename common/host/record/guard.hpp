#pragma once

#include <csignal>
#include <functional>
#include <span>

#include "host/record/entries.hpp"

namespace lockstep::record {

/// Catches the host using memory that it has lent to a command, and ends the program there.
///
/// Whole pages are protected, which gives the line of the access. The odd bytes at each end share
/// their pages with other things, so they are poisoned or copied, and compared later.
class Guard {
 public:
  struct Claim {
    std::span<std::byte> bytes;
    Id command = 0;
    /// Then the host may not even read them.
    bool written = false;
  };

  explicit Guard(std::function<void(const Touch&)> report) : report_(std::move(report)) {}

  void arm(std::vector<Claim> claims);
  void lift();
  /// Ends the program if this use breaks a claim.
  void check(const std::byte* address, std::size_t bytes, bool writes) const;

 private:
  struct Edge {
    Claim claim;
    std::vector<std::byte> content;
  };

  void catch_faults();
  static void on_fault(int signal, siginfo_t* fault, void* context);
  [[noreturn]] void stop(const Touch& touch) const;

  std::function<void(const Touch&)> report_;
  std::vector<Claim> claims_;
  std::vector<Edge> edges_;
  struct sigaction previous_{};
};

}  // namespace lockstep::record
