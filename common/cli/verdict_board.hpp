#pragma once

#include <map>

#include "cli/screen.hpp"
#include "report/verdict_text.hpp"

namespace lockstep::cli {

/// A lesson's latest verdict in each language, and how the loop lays them out. The language that
/// was edited last is shown in full, below a line for each of the others.
class VerdictBoard {
 public:
  void add(const Verdict& verdict, std::uint64_t seed) {
    verdicts_[verdict.backend] = {verdict, seed};
  }
  void clear() {
    verdicts_.clear();
    shown_.clear();
  }
  /// Leaves out the other languages from now on, and keeps the focus on one that is shown.
  void show_only(const std::vector<Backend>& languages);
  void focus_on(Backend backend) { in_focus_ = backend; }
  void toggle_advice() { detail_ = detail_ == Detail::advice ? Detail::steps : Detail::advice; }

  [[nodiscard]] bool empty() const { return verdicts_.empty(); }
  [[nodiscard]] bool has(Backend backend) const { return verdicts_.contains(backend); }
  /// Null until there is one.
  [[nodiscard]] const Verdict* focused() const {
    return has(in_focus_) ? &verdicts_.at(in_focus_).first : nullptr;
  }

  [[nodiscard]] std::string render(const Style& style) const;
  /// The rendered rows from the first failing step to the end of its first finding.
  [[nodiscard]] std::pair<std::size_t, std::size_t> rows_of_first_failure(
      const Screen& screen) const;

 private:
  [[nodiscard]] std::string render_others(const Style& style) const;

  /// With the seed of each.
  std::map<Backend, std::pair<Verdict, std::uint64_t>> verdicts_;
  std::vector<Backend> shown_;
  Backend in_focus_ = Backend::opencl;
  Detail detail_ = Detail::steps;
};

/// Cuts a report to `room` rows. What stays starts as early as it can while the rows from `first`
/// to `last`, which explain the first failure, are in view.
Rows cut_to(const Rows& report, std::size_t room, std::size_t first, std::size_t last,
            const Style& style);

}  // namespace lockstep::cli
