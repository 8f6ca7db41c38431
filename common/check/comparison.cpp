#include "check/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "check/difference_picture.hpp"
#include "compute/memory.hpp"
#include "findings/card.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

template <class T>
T element_at(const std::vector<std::byte>& bytes, std::size_t index) {
  T value{};
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

/// One array of `T` against its expectation.
template <class T>
class Comparison {
 public:
  Comparison(const HostArray& array, const Expectation& wanted, const std::vector<std::byte>& got)
      : array_(array), wanted_(wanted), got_(got), count_(got.size() / sizeof(T)) {
    const std::size_t given =
        is_exact() ? wanted.exact.size() / sizeof(T) : wanted.reference.size();
    const bool bounded = is_exact() || wanted.bounds.size() == 1 || wanted.bounds.size() == count_;
    if (given != count_ || !bounded) {
      throw std::logic_error(
          fmt::format("the expectation for `{}` has the wrong length", array.name));
    }
  }

  std::optional<Finding> judge() {
    for (std::size_t i = 0; i < count_; ++i) {
      if (is_right(i)) continue;
      if (wrong_++ == 0) first_ = i;
      last_ = i;
    }
    if (wrong_ == 0) return std::nullopt;
    return Finding{.kind = FindingKind::wrong_result,
                   .title = fmt::format("wrong result in `{}`", array_.name),
                   .detail = fmt::format("{} {}", first_difference(), extent()),
                   .cure = explanation(),
                   .picture = picture()};
  }

 private:
  [[nodiscard]] bool is_exact() const { return wanted_.reference.empty(); }
  [[nodiscard]] T got(std::size_t i) const { return element_at<T>(got_, i); }
  [[nodiscard]] double expected(std::size_t i) const {
    return is_exact() ? static_cast<double>(element_at<T>(wanted_.exact, i)) : wanted_.reference[i];
  }
  [[nodiscard]] double bound(std::size_t i) const {
    return is_exact() ? 0 : wanted_.bounds[wanted_.bounds.size() == 1 ? 0 : i];
  }
  /// Written so that NaN is near nothing.
  [[nodiscard]] bool is_near(std::size_t i, double value, double within) const {
    return std::abs(static_cast<double>(got(i)) - value) <= within;
  }
  [[nodiscard]] bool is_right(std::size_t i) const {
    return is_exact() ? got(i) == element_at<T>(wanted_.exact, i)
                      : is_near(i, expected(i), bound(i));
  }
  /// Looser than the bound, which belongs to the right answer and not to a guess at a wrong one.
  [[nodiscard]] bool resembles(std::size_t i, double value) const {
    return is_near(i, value, std::is_integral_v<T> ? 0 : bound(i) + (1e-5 * std::abs(value)));
  }
  [[nodiscard]] bool is_untouched(std::size_t i) const {
    const std::array poison{kPoisonWord, kPoisonWord};
    const auto* before = array_.content.empty()
                             ? reinterpret_cast<const std::byte*>(&poison) + (i * sizeof(T) % 4)
                             : &array_.content[i * sizeof(T)];
    return std::memcmp(&got_[i * sizeof(T)], before, sizeof(T)) == 0;
  }

  template <class Test>
  [[nodiscard]] bool all_wrong_ones(Test test) const {
    for (std::size_t i = first_; i <= last_; ++i) {
      if (!is_right(i) && !test(i)) return false;
    }
    return true;
  }
  [[nodiscard]] bool all_untouched() const {
    return all_wrong_ones([&](std::size_t i) { return is_untouched(i); });
  }

  [[nodiscard]] std::string first_difference() const {
    std::string where = fmt::format("{}[{}]", array_.name, first_);
    if (wanted_.row_length != 0) {
      where += fmt::format(" (row {}, column {})", first_ / wanted_.row_length,
                           first_ % wanted_.row_length);
    }
    const std::string want = is_exact() ? fmt::format("{}", element_at<T>(wanted_.exact, first_))
                                        : fmt::format("{}", static_cast<T>(expected(first_)));
    if (is_untouched(first_)) {
      return array_.content.empty()
                 ? fmt::format("{} should be {}, but was never written.", where, want)
                 : fmt::format("{} should be {}, but is still {}.", where, want, got(first_));
    }
    const double error = std::abs(static_cast<double>(got(first_)) - expected(first_));
    if (is_exact() || !(error < 0.01 * std::abs(expected(first_)))) {
      return fmt::format("{} should be {}, but is {}.", where, want, got(first_));
    }
    return fmt::format("{} should be {}, but is {}: off by {:.2g}, where rounding explains {:.2g}.",
                       where, want, got(first_), error, bound(first_));
  }

  [[nodiscard]] std::vector<std::string> picture() const {
    const auto text = [](T value) {
      if constexpr (std::is_floating_point_v<T>) return fmt::format("{:.7g}", value);
      return fmt::format("{}", value);
    };
    return draw_difference(
        {count_, first_, wanted_.row_length, [&](std::size_t i) { return is_right(i); },
         [&](std::size_t i) {
           return array_.content.empty() && !is_right(i) && is_untouched(i) ? "unset"
                                                                            : text(got(i));
         },
         [&](std::size_t i) {
           return text(is_exact() ? element_at<T>(wanted_.exact, i) : static_cast<T>(expected(i)));
         }});
  }

  /// Which elements are wrong.
  [[nodiscard]] std::string extent() const {
    if (count_ == 1) return {};
    std::string_view state = "wrong";
    if (all_untouched()) state = array_.content.empty() ? "unwritten" : "unchanged";
    const bool one_run = last_ - first_ + 1 == wrong_;
    const std::string some = wrong_ == 1 ? "element is" : with_commas(wrong_) + " elements are";
    if (wrong_ == count_) return fmt::format("All {} {}.", some, state);
    if (one_run && last_ + 1 == count_ && wrong_ <= first_) {
      return fmt::format("Only the last {} {}.", some, state);
    }
    if (one_run && last_ + 1 == count_) {
      return fmt::format("Everything after the first {} is {}.",
                         first_ == 1 ? "element" : counted(first_, "element"), state);
    }
    if (one_run && first_ == 0) return fmt::format("Only the first {} {}.", some, state);
    if (const std::size_t width = wanted_.row_length; width != 0 && wrong_ > 1) {
      std::size_t left = width;
      std::size_t right = 0;
      for (std::size_t i = first_; i <= last_; ++i) {
        if (is_right(i)) continue;
        left = std::min(left, i % width);
        right = std::max(right, i % width);
      }
      return fmt::format("{} of {} elements are {}, in rows {} to {} and columns {} to {}.",
                         with_commas(wrong_), with_commas(count_), state, first_ / width,
                         last_ / width, left, right);
    }
    return fmt::format("{} of {} elements {} {}.", with_commas(wrong_), with_commas(count_),
                       wrong_ == 1 ? "is" : "are", state);
  }

  /// Whether nothing was stored in just the elements that `n / size` groups would leave out.
  [[nodiscard]] bool lacks_last_group() const {
    constexpr std::size_t kLargestGroup = 1024;
    const std::size_t group =
        std::bit_ceil(std::max<std::size_t>(count_ - first_ + 1, kModelLanes));
    // A program's own buffers are not poisoned, and start with some other value throughout.
    const auto is_blank = [&](std::size_t i) { return is_untouched(i) || got(i) == got(last_); };
    return first_ != 0 && last_ + 1 == count_ && group <= kLargestGroup && first_ % group == 0 &&
           all_wrong_ones(is_blank);
  }

  [[nodiscard]] std::string explanation() const {
    for (const Expectation::Suspect& suspect : wanted_.suspects) {
      const auto fits = [&](std::size_t i) { return resembles(i, suspect.values.at(i)); };
      if (all_wrong_ones(fits)) return suspect.explanation;
    }
    if (lacks_last_group()) {
      return fmt::format(
          "The first {} are right, which is a whole number of groups. If the number of groups was "
          "rounded down, round it up, "
          "as in `(n + size - 1) / size`, and see that the last group handles what is left.",
          with_commas(first_));
    }
    if (all_untouched()) {
      return 2 * wrong_ > count_ && first_ == 0
                 ? "Nothing stores these elements yet: each result must be assigned to its place."
                 : "No thread stored these elements. Check how each thread finds its index, and "
                   "the guard or loop that decides where to stop.";
    }
    if (all_wrong_ones(
            [&](std::size_t i) { return !std::isfinite(static_cast<double>(got(i))); })) {
      return "They are NaN or infinite. Look for a division by zero, an overflow, or a value that "
             "is used before it is set.";
    }
    if (all_wrong_ones([&](std::size_t i) { return got(i) == 0; })) {
      return count_ == 1 ? "" : "Every wrong element is zero.";
    }
    return wrong_ < 4 ? "" : rearrangement();
  }

  /// Recognises the right values in the wrong places, or at the wrong scale.
  [[nodiscard]] std::string rearrangement() const {
    if (const std::size_t width = wanted_.row_length; width != 0) {
      const std::size_t height = count_ / width;
      const auto transposed = [&](std::size_t i) {
        return resembles(i, expected((i % height * width) + (i / height)));
      };
      if (all_wrong_ones(transposed)) {
        return "This is the transpose of the answer: rows and columns are swapped.";
      }
    }
    if (all_wrong_ones([&](std::size_t i) { return i == 0 || resembles(i, expected(i - 1)); })) {
      return "This is the answer moved one place to the right.";
    }
    if (all_wrong_ones(
            [&](std::size_t i) { return i + 1 == count_ || resembles(i, expected(i + 1)); })) {
      return "This is the answer moved one place to the left.";
    }
    const double factor = static_cast<double>(got(first_)) / expected(first_);
    if (std::abs(factor - 1) > 1e-3 &&
        all_wrong_ones([&](std::size_t i) { return resembles(i, factor * expected(i)); })) {
      return fmt::format("Each wrong element is {:.5g} times the answer.", factor);
    }
    return {};
  }

  const HostArray& array_;
  const Expectation& wanted_;
  const std::vector<std::byte>& got_;
  std::size_t count_;
  std::size_t wrong_ = 0;
  std::size_t first_ = 0;
  std::size_t last_ = 0;
};

std::optional<Finding> changed_input(const HostArray& array, const std::vector<std::byte>& got) {
  if (array.role != HostArray::Role::input ||
      std::memcmp(got.data(), array.content.data(), array.bytes) == 0) {
    return std::nullopt;
  }
  const auto offset = static_cast<std::size_t>(
      std::mismatch(got.begin(), got.end(), array.content.begin()).first - got.begin());
  return Finding{
      .kind = FindingKind::wrong_result,
      .title = fmt::format("the input `{}` was changed", array.name),
      .detail = array.type ? fmt::format("The first change is at {}[{}].", array.name,
                                         offset / size_of(*array.type))
                           : fmt::format("The first change is at byte {}.", offset),
      .cure =
          "The host still needs its inputs. Keep intermediate values in variables, and check "
          "which way round each assignment goes."};
}

}  // namespace

std::optional<Finding> judge(const Problem& problem, const Results& results) {
  if (problem.expectations().empty() && problem.rules().empty()) {
    throw std::logic_error("the problem expects nothing of its results");
  }
  for (std::size_t id = 0; id < problem.arrays().size(); ++id) {
    if (auto changed = changed_input(problem.arrays()[id], results.contents.at(id))) return changed;
  }
  for (const Expectation& wanted : problem.expectations()) {
    const HostArray& array = problem.arrays().at(wanted.id);
    auto wrong = visit_type(array.type.value_or(ScalarType::u8), [&]<class T>(T /*zero*/) {
      return Comparison<T>(array, wanted, results.contents.at(wanted.id)).judge();
    });
    if (!wrong) continue;
    wrong->detail = trim(wrong->detail);
    return wrong;
  }
  for (const Problem::Rule& rule : problem.rules()) {
    if (const std::optional<std::string> broken = rule(results)) {
      return Finding{.kind = FindingKind::wrong_result, .title = "wrong result", .detail = *broken};
    }
  }
  return std::nullopt;
}

}  // namespace lockstep
