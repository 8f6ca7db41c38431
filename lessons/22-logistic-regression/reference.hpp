#pragma once

// Logistic regression on the CPU, in double.

#include <numeric>

#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::regression {

using Vector = std::vector<double>;

/// Stored feature by feature. Feature 0 is always 1, so its weight is the bias.
struct Samples {
  std::vector<float> x;
  std::vector<float> labels;

  [[nodiscard]] std::size_t count() const { return labels.size(); }
  [[nodiscard]] std::size_t features() const { return x.size() / count(); }

  /// Each sample's features times the weights.
  [[nodiscard]] Vector scores(const Vector& weights) const {
    Vector z(count());
    for (std::size_t j = 0; j < weights.size(); ++j) {
      for (std::size_t i = 0; i < z.size(); ++i) z[i] += weights[j] * x[(j * z.size()) + i];
    }
    return z;
  }

  /// For each feature, its mean over the samples with these factors.
  [[nodiscard]] Vector weighted_means(const Vector& factors) const {
    Vector means(features());
    for (std::size_t j = 0; j < means.size(); ++j) {
      means[j] = std::inner_product(factors.begin(), factors.end(), &x[j * count()], 0.0) /
                 static_cast<double>(count());
    }
    return means;
  }
};

inline double probability(double z) { return 1 / (1 + std::exp(-z)); }

inline double loss(double z, double label) {
  return std::max(z, 0.0) - (z * label) + std::log1p(std::exp(-std::abs(z)));
}

inline double length(const Vector& v) {
  return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
}

inline Vector descend(const Descent& descent, Vector weights, const Vector& slope) {
  for (std::size_t j = 0; j < weights.size(); ++j)
    weights[j] -= descent.rate * (slope[j] + (j == 0 ? 0 : descent.decay * weights[j]));
  return weights;
}

struct Training {
  Vector weights;
  /// At the start of each epoch: the losses added up, and the length of the gradient.
  Vector curve;
  Vector slopes;
};

inline Training train(const Samples& samples, const Descent& descent, std::size_t epochs) {
  Training run{Vector(samples.features())};
  for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
    Vector errors = samples.scores(run.weights);
    double& total = run.curve.emplace_back();
    for (std::size_t i = 0; i < errors.size(); ++i) {
      total += loss(errors[i], samples.labels[i]);
      errors[i] = probability(errors[i]) - samples.labels[i];
    }
    const Vector slope = samples.weighted_means(errors);
    run.slopes.push_back(length(slope));
    run.weights = descend(descent, run.weights, slope);
  }
  return run;
}

/// The most that the mean loss can curve, which is a quarter of the largest eigenvalue of
/// x'x / n. Every rate below 2 / curvature lowers the loss. Power iteration finds it.
inline double curvature(const Samples& samples, Random& random) {
  Vector direction = random.uniform<double>(samples.features(), 0.5, 1);
  for (int round = 0; round < 20; ++round) {
    const double scale = length(direction);
    for (double& part : direction) part /= scale;
    direction = samples.weighted_means(samples.scores(direction));
  }
  return length(direction) / 4;
}

}  // namespace lockstep::regression
