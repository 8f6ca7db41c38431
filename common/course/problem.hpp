#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/scalar.hpp"
#include "course/picture.hpp"
#include "course/random.hpp"

namespace lockstep {

/// Values that replace those in the learner's launch.toml.
using Settings = std::map<std::string, std::int64_t>;

/// One instance of a step's problem. What the sizes mean is up to the lesson.
struct Case {
  std::size_t x = 1;
  std::size_t y = 1;
  std::size_t z = 1;
  /// A kind of input, such as "whole numbers". It is shown to the learner.
  std::string flavour;
  Settings settings;
};

/// Names one of a problem's or a plan's arrays, or a part of it.
template <class T>
struct Array {
  std::size_t id = 0;
  std::size_t size = 0;
  std::size_t first = 0;

  /// As a kernel's argument, a slice must start at a multiple of 512 bytes.
  [[nodiscard]] Array slice(std::size_t from, std::size_t count) const {
    return {id, count, first + from};
  }
};

/// An array's part in a problem, and what it holds before the launch.
struct HostArray {
  enum class Role : std::uint8_t {
    /// Must come back unchanged.
    input,
    /// Poisoned before the launch.
    output,
    /// Has values, and is updated in place.
    accumulator,
  };

  std::string name;
  Role role = Role::input;
  std::optional<ScalarType> type;
  std::size_t bytes = 0;
  std::vector<std::byte> content;
};

/// What a problem's arrays held after a run.
struct Results {
  /// By Array::id.
  std::vector<std::vector<std::byte>> contents;

  template <class T>
  std::span<const T> operator[](Array<T> array) const {
    return {reinterpret_cast<const T*>(contents.at(array.id).data()) + array.first, array.size};
  }
};

/// What one array should hold.
struct Expectation {
  struct Suspect {
    std::vector<double> values;
    std::string explanation;
  };

  std::size_t id = 0;
  /// Either the exact bytes,
  std::vector<std::byte> exact;
  /// or a reference with a bound for each element (or one for all).
  std::vector<double> reference;
  std::vector<double> bounds;
  std::size_t row_length = 0;
  std::vector<Suspect> suspects;

  /// Has failures name rows and columns, and look for a transposed answer.
  Expectation& in_rows_of(std::size_t length) {
    row_length = length;
    return *this;
  }
  /// If a wrong result matches `values`, the learner is told `explanation`, a whole sentence.
  Expectation& suspect(std::vector<double> values, std::string explanation) {
    suspects.push_back({std::move(values), std::move(explanation)});
    return *this;
  }
};

/// Inputs and right answers for one Case. It is all on the host, so any device can attempt it.
class Problem {
 public:
  /// Returns what is wrong, in whole sentences, or nothing.
  using Rule = std::function<std::optional<std::string>(const Results&)>;
  using Remark = std::function<std::string(const Results&)>;
  using Illustration = std::function<Picture(const Results&)>;

  Problem(Case instance, std::uint64_t seed, const Picture* own_picture = nullptr)
      : size(std::move(instance)), random(seed), picture(own_picture) {}

  const Case size;
  Random random;
  /// From `check --picture`, for the large case of a step that takes one; otherwise null.
  const Picture* picture;
  /// What a solution must move and compute at the least, for benchmarks.
  double bytes_moved = 0;
  double flops = 0;
  /// Numbers that CPU baselines need, such as saxpy's "a".
  std::map<std::string, double> numbers;

  /// Mistakes show on the small cases, so only those need the cost of listing suspects.
  [[nodiscard]] bool is_small() const { return size.x * size.y <= 20'000; }

  template <class T>
  Array<T> input(std::string name, const std::vector<T>& values) {
    return add<T>(std::move(name), HostArray::Role::input, values.size(), values);
  }
  template <class T>
  Array<T> accumulator(std::string name, const std::vector<T>& values) {
    return add<T>(std::move(name), HostArray::Role::accumulator, values.size(), values);
  }
  template <class T>
  Array<T> output(std::string name, std::size_t count) {
    return add<T>(std::move(name), HostArray::Role::output, count, {});
  }

  /// The array must equal `values`, element for element.
  template <class T>
  Expectation& expect(Array<T> array, const std::vector<T>& values) {
    static_assert(scalar_type_of<T>().has_value(), "check arrays of structs with require()");
    return expectations_.emplace_back(Expectation{.id = array.id, .exact = bytes_of(values)});
  }
  /// Each element must be within its bound of the reference. One bound may serve for all.
  template <class T>
  Expectation& expect(Array<T> array, std::vector<double> reference, std::vector<double> bounds) {
    static_assert(std::is_floating_point_v<T>);
    Expectation& added = expectations_.emplace_back();
    added.id = array.id;
    added.reference = std::move(reference);
    added.bounds = std::move(bounds);
    return added;
  }
  /// Any other condition. Rules are tried after the expectations.
  void require(Rule rule) { rules_.push_back(std::move(rule)); }
  /// A line to show after a large case has passed, such as the error that was measured.
  void remark(Remark line) { remarks_.push_back(std::move(line)); }
  /// A picture to write as NAME.png after a large case or a failed one.
  void illustrate(std::string name, Illustration draw) {
    illustrations_.emplace_back(std::move(name), std::move(draw));
  }

  [[nodiscard]] const std::vector<HostArray>& arrays() const { return arrays_; }
  [[nodiscard]] const std::deque<Expectation>& expectations() const { return expectations_; }
  [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }
  [[nodiscard]] const std::vector<Remark>& remarks() const { return remarks_; }
  [[nodiscard]] const auto& illustrations() const { return illustrations_; }

 private:
  template <class T>
  static std::vector<std::byte> bytes_of(const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return {bytes.begin(), bytes.end()};
  }

  template <class T>
  Array<T> add(std::string name, HostArray::Role role, std::size_t count,
               const std::vector<T>& values) {
    arrays_.push_back(
        {std::move(name), role, scalar_type_of<T>(), count * sizeof(T), bytes_of(values)});
    return {arrays_.size() - 1, count};
  }

  std::vector<HostArray> arrays_;
  std::deque<Expectation> expectations_;
  std::vector<Rule> rules_;
  std::vector<Remark> remarks_;
  std::vector<std::pair<std::string, Illustration>> illustrations_;
};

}  // namespace lockstep
