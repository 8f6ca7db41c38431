#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "findings/inspection.hpp"

namespace lockstep::programs {

/// The bytes that a copy or a kernel reads, writes and changes atomically. An `Address` is anything
/// that can be put in order: a pointer, or a buffer's number with an offset.
template <class Address>
class Footprint {
 public:
  struct Span {
    Address begin{};
    Address end{};
  };
  /// A byte that two commands use in ways whose order matters.
  struct Clash {
    Address address{};
    Operation mine = Operation::read;
    Operation theirs = Operation::read;
  };

  /// Give the spans of each kind in rising order. Past a limit it forgets them, and misses races.
  void add(Operation how, Span span) {
    Spans& spans = spans_[static_cast<std::size_t>(how)];
    if (span.begin == span.end) return;
    if (!spans.empty() && spans.back().begin <= span.begin && span.begin <= spans.back().end) {
      spans.back().end = std::max(spans.back().end, span.end);
    } else if (spans.size() < kMaxSpans) {
      spans.push_back(span);
    }
  }

  [[nodiscard]] bool empty() const { return std::ranges::all_of(spans_, &Spans::empty); }

  [[nodiscard]] std::optional<Clash> clash_with(const Footprint& other) const {
    for (const Operation mine : kUses) {
      for (const Operation theirs : kUses) {
        if (!order_matters(mine, theirs)) continue;
        if (const auto address = first_in_both(spans_of(mine), other.spans_of(theirs)))
          return Clash{*address, mine, theirs};
      }
    }
    return std::nullopt;
  }

  /// Shrinks `room`, which holds `address`, until using all of it in this way clashes with nothing.
  void narrow(Span& room, Address address, Operation how) const {
    for (const Operation mine : kUses) {
      if (!order_matters(mine, how)) continue;
      const Spans& spans = spans_of(mine);
      const auto next = first_ending_after(spans, address);
      if (next != spans.end()) room.end = std::min(room.end, next->begin);
      if (next != spans.begin()) room.begin = std::max(room.begin, std::prev(next)->end);
    }
    room.end = std::max(room.begin, room.end);
  }

 private:
  using Spans = std::vector<Span>;
  static constexpr std::size_t kMaxSpans = std::size_t{1} << 16;
  static constexpr std::array kUses{Operation::write, Operation::atomic, Operation::read};

  static bool order_matters(Operation first, Operation second) {
    return first != second || first == Operation::write;
  }
  static auto first_ending_after(const Spans& spans, Address address) {
    return std::ranges::upper_bound(spans, address, {}, &Span::end);
  }
  static std::optional<Address> first_in_both(const Spans& few, const Spans& many) {
    if (few.size() > many.size()) return first_in_both(many, few);
    for (const Span& span : few) {
      const auto other = first_ending_after(many, span.begin);
      if (other == many.end()) break;
      if (other->begin < span.end) return std::max(span.begin, other->begin);
    }
    return std::nullopt;
  }
  [[nodiscard]] const Spans& spans_of(Operation how) const {
    return spans_[static_cast<std::size_t>(how)];
  }

  std::array<Spans, 3> spans_;
};

}  // namespace lockstep::programs
