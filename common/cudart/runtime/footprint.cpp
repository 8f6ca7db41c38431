#include "cudart/runtime/footprint.hpp"

#include <algorithm>

namespace lockstep::cudart {
namespace {

constexpr std::size_t kMaxSpans = std::size_t{1} << 16;
constexpr std::array kUses{Operation::write, Operation::atomic, Operation::read};

bool order_matters(Operation first, Operation second) {
  return first != second || first == Operation::write;
}

std::size_t index_of(Operation how) { return static_cast<std::size_t>(how); }

auto first_ending_after(const std::vector<Footprint::Span>& spans, const std::byte* address) {
  return std::ranges::upper_bound(spans, address, {}, &Footprint::Span::end);
}

const std::byte* first_in_both(const std::vector<Footprint::Span>& few,
                               const std::vector<Footprint::Span>& many) {
  if (few.size() > many.size()) return first_in_both(many, few);
  for (const Footprint::Span& span : few) {
    const auto other = first_ending_after(many, span.begin);
    if (other == many.end()) break;
    if (other->begin < span.end) return std::max(span.begin, other->begin);
  }
  return nullptr;
}

}  // namespace

void Footprint::add(Operation how, Span span) {
  std::vector<Span>& spans = spans_[index_of(how)];
  if (!spans.empty() && spans.back().end == span.begin) {
    spans.back().end = span.end;
  } else if (spans.size() < kMaxSpans) {
    spans.push_back(span);
  }
}

bool Footprint::empty() const {
  return std::ranges::all_of(spans_, [](const std::vector<Span>& spans) { return spans.empty(); });
}

std::optional<Footprint::Clash> Footprint::clash_with(const Footprint& other) const {
  for (const Operation mine : kUses) {
    for (const Operation theirs : kUses) {
      if (!order_matters(mine, theirs)) continue;
      if (const std::byte* address =
              first_in_both(spans_[index_of(mine)], other.spans_[index_of(theirs)]))
        return Clash{address, mine, theirs};
    }
  }
  return std::nullopt;
}

void Footprint::narrow(Span& room, const std::byte* address, Operation how) const {
  for (const Operation mine : kUses) {
    if (!order_matters(mine, how)) continue;
    const std::vector<Span>& spans = spans_[index_of(mine)];
    const auto next = first_ending_after(spans, address);
    if (next != spans.end()) room.end = std::min(room.end, next->begin);
    if (next != spans.begin()) room.begin = std::max(room.begin, std::prev(next)->end);
  }
  room.end = std::max(room.begin, room.end);
}

}  // namespace lockstep::cudart
