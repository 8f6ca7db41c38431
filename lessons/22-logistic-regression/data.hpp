#pragma once

// The demo's data: made up or the learner's own, and turned into features.

#include <numbers>

#include "course/demo.hpp"
#include "reference.hpp"
#include "support/errors.hpp"

namespace lockstep::regression {

// With the feature of ones, these keep x within the 128 MiB that Vulkan guarantees a buffer.
inline constexpr std::size_t kMinRows = 10;
inline constexpr std::size_t kMaxRows = 2'000'000;
inline constexpr std::size_t kMaxColumns = 4096;
inline constexpr std::size_t kMaxValues = 30'000'000;

/// Measurements, row by row, and a label for each row.
struct Table {
  std::size_t columns = 0;
  Vector values;
  Vector labels;

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return std::span(values).subspan(i * columns, columns);
  }
};

/// Two classes of points in the plane, which overlap a little.
inline Table made_up_table(const std::string& shape, std::size_t rows, Random& random) {
  constexpr double kPi = std::numbers::pi;
  const auto noise = [&](double spread) {
    const double radius = std::sqrt(-2 * std::log(1 - random.between(0.0, 1.0)));
    return spread * radius * std::cos(random.between(0.0, 2 * kPi));
  };
  Table table{2};
  for (std::size_t i = 0; i < rows; ++i) {
    const double label = table.labels.emplace_back(i % 2);
    const double side = (2 * label) - 1;
    const double angle = random.between(0.0, shape == "moons" ? kPi : 2 * kPi);
    std::array centre{side * 0.4, side * 0.25};
    if (shape == "moons") centre = {std::cos(angle) + (side / 2), side * (0.25 - std::sin(angle))};
    if (shape == "rings") centre = {(1 + label) * std::cos(angle), (1 + label) * std::sin(angle)};
    for (const double part : centre) table.values.push_back(part + noise(0.22));
  }
  return table;
}

inline void require_shapes(const NumpyNumbers& x, const NumpyNumbers& y, const std::string& x_name,
                           const std::string& y_name) {
  if (x.shape.empty() || x.shape.size() > 2) {
    throw InputError(fmt::format(
        "{} has the shape {}, but x must be a table, (samples, features). For pictures, save "
        "a.reshape(len(a), -1).",
        x_name, numpy_shape(x.shape)));
  }
  if (y.shape.empty() || y.shape[0] != y.values.size()) {
    throw InputError(fmt::format(
        "{} has the shape {}, but y must hold one label for each sample, as (samples,). Are x and "
        "y the right way round?",
        y_name, numpy_shape(y.shape)));
  }
  const std::size_t rows = x.shape[0];
  const std::size_t columns = x.values.size() / rows;
  if (rows != y.values.size()) {
    throw InputError(fmt::format(
        "{} has the shape {}, which is {}, but {} has {}. {}", x_name, numpy_shape(x.shape),
        counted(rows, "sample"), y_name, counted(y.values.size(), "label"),
        columns == y.values.size() ? "Each row must be a sample: save its transpose, x.T."
                                   : "Give one label for each row."));
  }
  if (rows < kMinRows || rows > kMaxRows || columns > kMaxColumns) {
    throw InputError(fmt::format(
        "{} has the shape {}, and the demo takes {} to {} samples of up to {} features.", x_name,
        numpy_shape(x.shape), kMinRows, with_commas(kMaxRows), with_commas(kMaxColumns)));
  }
}

/// Throws InputError, naming the first thing that is wrong with either file.
inline Table own_table(const fs::path& x_file, const fs::path& y_file) {
  NumpyNumbers x = load_npy_numbers(x_file, kMaxValues);
  NumpyNumbers y = load_npy_numbers(y_file, kMaxValues);
  require_shapes(x, y, display_path(x_file), display_path(y_file));
  Table table{x.values.size() / y.values.size(), std::move(x.values), std::move(y.values)};

  for (std::size_t k = 0; k < table.values.size(); ++k) {
    if (std::abs(table.values[k]) <= std::numeric_limits<float>::max()) continue;
    throw InputError(fmt::format(
        "{} has {} in row {}, column {}, counting from 0. Every value must be finite and fit a "
        "float: drop such rows, or fill them in.",
        display_path(x_file), table.values[k], k / table.columns, k % table.columns));
  }
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (table.labels[i] == 0 || table.labels[i] == 1) continue;
    throw InputError(fmt::format(
        "{} has {} at index {}, but a label is 0 or 1. Save a comparison, such as y > 0.",
        display_path(y_file), table.labels[i], i));
  }
  if (std::ranges::min(table.labels) == std::ranges::max(table.labels)) {
    throw InputError(fmt::format("every label in {} is {}. Training needs samples of both 0 and 1.",
                                 display_path(y_file), table.labels[0]));
  }
  return table;
}

/// Every fifth row is kept from training, to test the model with.
inline bool is_held_out(std::size_t row) { return row % 5 == 4; }

/// Shifts and stretches each of a row's values to mean 0 and deviation 1 over the training rows.
struct Scaling {
  Vector means;
  Vector deviations;

  /// `values_of(i)` gives row i.
  template <class Values>
  Scaling(std::size_t rows, Values values_of)
      : means(values_of(0).size()), deviations(means.size()) {
    // Welford's method, which leaves a constant column's deviation at exactly 0.
    double seen = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if (is_held_out(i)) continue;
      ++seen;
      const auto values = values_of(i);
      for (std::size_t j = 0; j < means.size(); ++j) {
        const double step = values[j] - means[j];
        means[j] += step / seen;
        deviations[j] += step * (values[j] - means[j]);
      }
    }
    for (double& each : deviations) each = each > 0 ? std::sqrt(each / seen) : 1;
  }

  [[nodiscard]] double of(std::size_t j, double value) const {
    return (value - means[j]) / deviations[j];
  }
};

/// Turns a row into features. With two columns a and b and a degree above 1, those are the scaled
/// a, b, a^2, ab, b^2 and so on, scaled again. Gradient descent crawls unless sizes are alike.
class FeatureMaker {
 public:
  FeatureMaker(const Table& table, std::size_t degree)
      : degree_(degree),
        columns_(table.rows(), [&](std::size_t i) { return table.row(i); }),
        terms_(table.rows(), [&](std::size_t i) { return terms_of(table.row(i)); }) {}

  [[nodiscard]] const Scaling& columns() const { return columns_; }

  [[nodiscard]] Samples training_samples(const Table& table) const {
    Samples samples;
    for (std::size_t i = 0; i < table.rows(); ++i) {
      if (!is_held_out(i)) samples.labels.push_back(static_cast<float>(table.labels[i]));
    }
    const std::size_t n = samples.count();
    samples.x.assign(n * (terms_.means.size() + 1), 1);
    for (std::size_t i = 0, sample = 0; i < table.rows(); ++i) {
      if (is_held_out(i)) continue;
      const Vector terms = terms_of(table.row(i));
      for (std::size_t j = 0; j < terms.size(); ++j)
        samples.x[((j + 1) * n) + sample] = static_cast<float>(terms_.of(j, terms[j]));
      ++sample;
    }
    return samples;
  }

  /// The same model's bias and weights for the terms before their second scaling.
  [[nodiscard]] Vector coefficients(Vector weights) const {
    for (std::size_t j = 1; j < weights.size(); ++j) {
      weights[j] /= terms_.deviations[j - 1];
      weights[0] -= weights[j] * terms_.means[j - 1];
    }
    return weights;
  }

  [[nodiscard]] double score(const Vector& coefficients, std::span<const double> row) const {
    const Vector terms = terms_of(row);
    return std::inner_product(terms.begin(), terms.end(), &coefficients[1], coefficients[0]);
  }

 private:
  [[nodiscard]] Vector terms_of(std::span<const double> row) const {
    Vector terms(row.size());
    for (std::size_t j = 0; j < row.size(); ++j) terms[j] = columns_.of(j, row[j]);
    // Each degree's terms are a times those of the one before, and b times its last.
    for (std::size_t degree = 2; degree <= degree_; ++degree) {
      const std::size_t end = terms.size();
      for (std::size_t k = end - degree; k < end; ++k) terms.push_back(terms[0] * terms[k]);
      terms.push_back(terms[1] * terms[end - 1]);
    }
    return terms;
  }

  std::size_t degree_;
  Scaling columns_;
  Scaling terms_;
};

}  // namespace lockstep::regression
