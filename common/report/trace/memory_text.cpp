#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/trace/trace_report.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kRowsInShort = 2;
constexpr std::size_t kMaxBarriersInShort = 100;

/// One array's cells as the group goes from barrier to barrier.
class ArrayText {
 public:
  explicit ArrayText(const trace::Array& array) : array_(&array) {}

  void write(std::int64_t cell, std::string value) {
    values_[cell] = std::move(value);
    fresh_.insert(cell);
  }
  void pass_barrier() { fresh_.clear(); }
  [[nodiscard]] bool has_changed() const { return !fresh_.empty(); }

  /// In short, it is the first rows that have changed.
  [[nodiscard]] std::string render(bool is_whole, const Style& style) const {
    const auto text_of = [&](std::int64_t cell) {
      const auto found = values_.find(cell);
      if (found == values_.end()) return std::string(".");
      return is_whole ? found->second : shortened(found->second);
    };
    std::size_t width = 1;
    for (const auto& [cell, value] : values_) width = std::max(width, text_of(cell).size());
    const auto count = static_cast<std::int64_t>(array_->cell_count());
    const std::size_t label_width = array_->cell_name(count - 1).size();
    std::int64_t across = 32;
    while (across > 1 &&
           label_width + 4 + (static_cast<std::size_t>(across) * (width + 1)) > style.width)
      across /= 2;

    std::string text;
    std::size_t rows = 0;
    const bool shows_all = is_whole && array_->space == Space::shared;
    const std::int64_t length =
        array_->extents.size() < 2
            ? count
            : static_cast<std::int64_t>(array_->extents.back() * array_->members.size());
    for (std::int64_t cell = 0; cell < count;) {
      if (!shows_all) {
        const auto next = fresh_.lower_bound(cell);
        if (next == fresh_.end()) break;
        if (!is_whole && rows++ == kRowsInShort) return text + rest_from(cell, style);
        cell = *next - (*next % length % across);
      }
      text += fmt::format("  {:<{}} ", printable(array_->cell_name(cell)), label_width);
      for (const std::int64_t end =
               std::min({cell + across, cell - (cell % length) + length, count});
           cell < end; ++cell) {
        const std::string padded = fmt::format(" {:>{}}", text_of(cell), width);
        text += fresh_.contains(cell) ? padded : style.paint(Tone::faint, padded);
      }
      text += '\n';
    }
    return text;
  }

 private:
  /// A fraction keeps four digits.
  static std::string shortened(const std::string& value) {
    return contains(value, ".") ? fmt::format("{:.4g}", std::strtod(value.c_str(), nullptr))
                                : value;
  }

  [[nodiscard]] std::string rest_from(std::int64_t cell, const Style& style) const {
    const auto more =
        static_cast<std::uint64_t>(std::distance(fresh_.lower_bound(cell), fresh_.end()));
    return style.paint(Tone::faint, fmt::format("  ... and {} more, up to {}", with_commas(more),
                                                printable(array_->cell_name(*fresh_.rbegin())))) +
           '\n';
  }

  const trace::Array* array_;
  std::map<std::int64_t, std::string> values_;
  /// Written since the last barrier.
  std::set<std::int64_t> fresh_;
};

std::string phase_heading(const trace::Trace& trace, std::size_t phase) {
  if (phase < trace.barriers.size()) {
    const trace::Barrier& barrier = trace.barriers[phase];
    return fmt::format("Barrier {}, on line {}{}{}", phase + 1, barrier.place.line,
                       barrier.round == 0 ? "" : ", ", barrier.round_in_words());
  }
  return trace.is_cut ? "Where the trace stops" : "At the end";
}

}  // namespace

std::string render_memory(const trace::Trace& trace, std::optional<std::size_t> barrier,
                          const Style& style) {
  const std::size_t phases = trace.barriers.size() + 1;
  if (barrier && (*barrier == 0 || *barrier > phases)) {
    throw InputError(fmt::format(
        "the group passes {}. Give --barrier a number from 1 to {}, where {} is the end.",
        counted(phases - 1, "barrier"), phases, phases));
  }
  const Vocabulary& say = words(trace.backend);
  const std::string group =
      fmt::format("{} {}", say.group, trace::coordinates_text(trace.group, trace.shape.groups));
  std::string text = style.paint(Tone::strong, barrier ? "The memory of " + group
                                                       : fmt::format("What {} wrote", group)) +
                     '\n';

  std::vector<ArrayText> arrays(trace.arrays.begin(), trace.arrays.end());
  auto event = trace.events.begin();
  for (std::size_t phase = 0; phase < barrier.value_or(phases); ++phase) {
    for (ArrayText& array : arrays) array.pass_barrier();
    for (; event != trace.events.end() && trace.steps[event->step].phase == phase; ++event) {
      const trace::Action& action = trace.actions[event->action];
      const bool writes = action.deed == trace::Deed::write || action.deed == trace::Deed::atomic;
      if (writes && trace.arrays[action.array].space != Space::thread_private &&
          (event->flags & trace::Event::kOutOfBounds) == 0)
        arrays[action.array].write(event->cell, trace::number_text(event->value, action.number));
    }
    if (barrier && phase + 1 != *barrier) continue;
    if (!barrier && phase >= kMaxBarriersInShort && phase + 1 < phases) {
      if (phase == kMaxBarriersInShort)
        text += fmt::format("... and {}\n", counted(phases - 1 - phase, "more barrier"));
      continue;
    }
    std::string cells;
    for (std::size_t id = 0; id < arrays.size(); ++id) {
      if (arrays[id].has_changed() || (barrier && trace.arrays[id].space == Space::shared))
        cells += arrays[id].render(barrier.has_value(), style);
    }
    text += style.paint(Tone::code, phase_heading(trace, phase)) + '\n' +
            (cells.empty() ? "  nothing was written\n" : cells);
  }
  return text;
}

}  // namespace lockstep
