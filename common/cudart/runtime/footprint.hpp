#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "findings/inspection.hpp"

namespace lockstep::cudart {

/// The bytes that a copy or a kernel reads, writes and changes atomically.
class Footprint {
 public:
  struct Span {
    const std::byte* begin = nullptr;
    const std::byte* end = nullptr;
  };
  /// A byte that two pieces of work use in ways whose order matters.
  struct Clash {
    const std::byte* address = nullptr;
    Operation mine = Operation::read;
    Operation theirs = Operation::read;
  };

  /// Give the spans of each kind in rising order. Past a limit it forgets them, and misses races.
  void add(Operation how, Span span);

  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::optional<Clash> clash_with(const Footprint& other) const;
  /// Shrinks `room`, which holds `address`, until using all of it in this way clashes with nothing.
  void narrow(Span& room, const std::byte* address, Operation how) const;

 private:
  /// By Operation.
  std::array<std::vector<Span>, 3> spans_;
};

}  // namespace lockstep::cudart
