#pragma once

// Inputs, right answers and usual wrong ones.

#include "course/demo.hpp"
#include "setup.hpp"

namespace lockstep::regression {

inline constexpr const char* kWhole = "whole numbers";
inline constexpr const char* kSure = "scores in the hundreds";

inline std::size_t setting_of(const Problem& problem, const char* key) {
  return narrow<std::size_t>(problem.size.settings.at(key));
}

/// Features from -1 to 1, with labels drawn from a model that training should come near.
inline Samples random_samples(Problem& problem) {
  const std::size_t n = problem.size.x;
  const std::size_t features = setting_of(problem, "features");
  Samples samples{problem.random.uniform<float>(n * features, -1, 1), std::vector<float>(n)};
  std::fill_n(samples.x.begin(), n, 1.0F);
  const Vector z = samples.scores(problem.random.uniform<double>(features, -2, 2));
  for (std::size_t i = 0; i < n; ++i)
    samples.labels[i] = problem.random.between(0.0, 1.0) < probability(z[i]) ? 1 : 0;
  return samples;
}

/// As a kernel sees them if it takes x to be stored sample by sample.
inline Samples misread(const Samples& samples) {
  Samples wrong = samples;
  for (std::size_t k = 0; k < wrong.x.size(); ++k)
    wrong.x[k] = samples.x[(k % samples.count() * samples.features()) + (k / samples.count())];
  return wrong;
}

/// Vulkan allows log an error of 2^-21 near 1, and exp and a division some ulp each.
inline constexpr double kFunctionError = 2e-6;

struct ForwardProblem {
  Array<float> x;
  Array<float> labels;
  Array<float> weights;
  Array<float> errors;
  Array<float> losses;

  explicit ForwardProblem(Problem& problem) {
    const Samples samples = random_samples(problem);
    const std::size_t n = samples.count();
    const bool is_sure = problem.size.flavour == kSure;
    std::vector<float> ws = problem.random.uniform<float>(samples.features(), -1, 1);
    if (is_sure) ws.back() = 300;
    x = problem.input("x", samples.x);
    labels = problem.input("labels", samples.labels);
    weights = problem.input("weights", ws);
    errors = problem.output<float>("errors", n);
    losses = problem.output<float>("losses", n);

    const auto each = [&](const Vector& scores, auto term) {
      Vector values(n);
      for (std::size_t i = 0; i < n; ++i) values[i] = term(scores[i], samples.labels[i]);
      return values;
    };
    const auto error = [](double score, double label) { return probability(score) - label; };
    const Vector z = samples.scores(as_doubles(ws));
    // Neither result changes faster than the score does.
    double reach = 1;
    for (const float weight : ws) reach += std::abs(weight);
    const double bound =
        rounding_bound<float>(static_cast<double>(ws.size()) + 4, reach) + kFunctionError;
    if (is_sure) {
      require_stability(problem, z, each(z, error), each(z, loss), bound);
      return;
    }

    problem.expect(errors, each(z, error), {bound})
        .suspect(each(misread(samples).scores(as_doubles(ws)), error),
                 "x was read sample by sample. It is stored feature by feature: x[j * n + i].")
        .suspect(each(z, [&](double score, double label) { return -error(score, label); }),
                 "This is the label less the probability, which would climb the loss. Swap them.")
        .suspect(each(z, [&](double score, double label) { return error(-score, label); }),
                 "This is the probability of label 0. That of label 1 is 1 / (1 + exp(-z)).")
        .suspect(each(z, [](double score, double) { return probability(score); }),
                 "This is the probability itself. Take the label from it.");
    problem.expect(losses, each(z, loss), {bound})
        .suspect(each(z, [](double score, double) { return loss(score, 1); }),
                 "This is the loss as if every label were 1.")
        .suspect(each(z, [](double score, double label) { return -loss(score, label); }),
                 "The sign is wrong: a loss is minus the log of a probability, and so positive.");
  }

 private:
  void require_stability(Problem& problem, const Vector& z, const Vector& wanted_errors,
                         const Vector& wanted_losses, double bound) const {
    problem.require([=, *this](const Results& results) -> std::optional<std::string> {
      for (std::size_t i = 0; i < z.size(); ++i) {
        if (std::abs(results[errors][i] - wanted_errors[i]) <= bound &&
            std::abs(results[losses][i] - wanted_losses[i]) <= bound) {
          continue;
        }
        return fmt::format(
            "Sample {} has the score {:.1f}. Its error and loss should be {:.4g} and {:.4g}, but "
            "are "
            "{} and {}. In a float, exp overflows above 88, and 1 - p is 0 once z passes 17. Work "
            "from e = exp(-|z|), and never take the log of p or of 1 - p.",
            i, z[i], wanted_errors[i], wanted_losses[i], results[errors][i], results[losses][i]);
      }
      return std::nullopt;
    });
  }
};

struct GradientProblem {
  Array<float> x;
  Array<float> errors;
  Array<float> partials;

  explicit GradientProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const std::size_t features = setting_of(problem, "features");
    const std::size_t chunks = ceil_div(n, kChunk);
    // Small whole numbers add exactly. None is zero, so one lost term always shows.
    const bool whole = problem.size.flavour == kWhole;
    const auto draw = [&](std::size_t count) {
      return whole ? problem.random.whole<float>(count, 1, 9)
                   : problem.random.uniform<float>(count, 0.5, 1);
    };
    const Samples samples{draw(n * features), draw(n)};
    x = problem.input("x", samples.x);
    errors = problem.input("errors", samples.labels);
    partials = problem.output<float>("partials", features * chunks);

    // Only the first `taken` samples of each chunk count.
    const auto sums = [&](const Samples& from, std::size_t taken) {
      Vector totals(partials.size);
      for (std::size_t j = 0; j < features; ++j) {
        for (std::size_t i = 0; i < n; ++i) {
          if (i % kChunk >= taken) continue;
          totals[(j * chunks) + (i / kChunk)] += double{from.labels[i]} * from.x[(j * n) + i];
        }
      }
      return totals;
    };
    const auto terms = static_cast<double>(std::min(n, kChunk));
    problem
        .expect(partials, sums(samples, kChunk), {whole ? 0 : rounding_bound<float>(terms, terms)})
        .in_rows_of(chunks)
        .suspect(sums(misread(samples), kChunk),
                 "x was read sample by sample. It is stored feature by feature: x[j * n + i].")
        .suspect(sums(samples, kGroupSize),
                 "Each thread added one sample. A chunk has ITEMS samples for each thread.");
  }
};

struct UpdateProblem {
  Array<float> partials;
  Array<float> weights;
  std::size_t n;
  Descent descent;

  explicit UpdateProblem(Problem& problem)
      : n(problem.size.x),
        descent{problem.random.between(0.3F, 0.6F), problem.random.between(0.1F, 0.2F)} {
    const std::size_t features = setting_of(problem, "features");
    const std::size_t chunks = ceil_div(n, kChunk);
    const auto count = static_cast<double>(n);
    const auto share = static_cast<float>(count / static_cast<double>(chunks));
    const std::vector<float> sums = problem.random.uniform(features * chunks, share / 2, share);
    const std::vector<float> ws = problem.random.uniform<float>(features, 1, 2);
    partials = problem.input("partials", sums);
    weights = problem.accumulator("weights", ws);

    const auto stepped = [&](double divisor, std::size_t taken, const Descent& how) {
      Vector slope(features);
      for (std::size_t j = 0; j < features; ++j)
        slope[j] = std::accumulate(&sums[j * chunks], &sums[j * chunks] + taken, 0.0) / divisor;
      return descend(how, as_doubles(ws), slope);
    };
    Vector decayed_bias = stepped(count, chunks, descent);
    decayed_bias[0] -= double{descent.rate} * descent.decay * ws[0];
    problem
        .expect(weights, stepped(count, chunks, descent),
                {rounding_bound<float>(static_cast<double>(chunks) + 12, 3)})
        .suspect(decayed_bias, "The bias decays too. Leave that term out when j is 0.")
        .suspect(stepped(count, chunks, {descent.rate, 0}),
                 "The term decay * weights[j] is missing.")
        .suspect(stepped(1, chunks, descent), "The gradient is a mean: divide the total by n.")
        .suspect(stepped(count, 1, descent), "Only the first partial sum is used. Add them all.")
        .suspect(stepped(count, chunks, {-descent.rate, descent.decay}),
                 "This step climbs the loss. Take it from the weight.");
  }
};

struct TrainingProblem : Model {
  static constexpr Descent kDescent{1, 0.01F};

  explicit TrainingProblem(Problem& problem) : TrainingProblem(problem, random_samples(problem)) {}

 private:
  TrainingProblem(Problem& problem, const Samples& samples)
      : Model(model_for(problem, samples, setting_of(problem, "epochs"))) {
    const auto n = static_cast<double>(samples.count());
    const auto features = static_cast<double>(samples.features());
    const auto epochs = static_cast<double>(curve.size);
    problem.numbers = {{"rate", kDescent.rate}, {"decay", kDescent.decay}};
    problem.flops = 4 * n * features * epochs;
    problem.bytes_moved = sizeof(float) * n * (features + 1) * epochs;

    // With so small a rate, a step never takes two sets of weights further apart. So each epoch's
    // rounding is only added to that of the others. Its terms are about 1/2 at the most, on
    // average.
    const Training cpu = train(samples, kDescent, curve.size);
    const double depth = kItems + std::min<double>(n, kGroupSize) + (n / kChunk) + features;
    const double drift =
        kDescent.rate * std::sqrt(features) * (rounding_bound<float>(depth, 0.5) + kFunctionError);
    Vector curve_bounds;
    for (std::size_t epoch = 0; epoch < curve.size; ++epoch) {
      const double from_weights = cpu.slopes[epoch] * drift * static_cast<double>(epoch);
      curve_bounds.push_back(n * (from_weights + rounding_bound<float>(depth, 1) + kFunctionError));
    }
    problem.expect(curve, cpu.curve, curve_bounds);
    problem.expect(weights, cpu.weights, {epochs * drift});
    problem.remark([cpu, n, model = Model(*this)](const Results& results) {
      double apart = 0;
      for (std::size_t j = 0; j < cpu.weights.size(); ++j)
        apart = std::max(apart, std::abs(results[model.weights][j] - cpu.weights[j]));
      return fmt::format(
          "the mean loss fell from {:.4f} to {:.4f}, and the weights are within {:.1e} of the "
          "CPU's",
          results[model.curve].front() / n, results[model.curve].back() / n, apart);
    });
  }
};

}  // namespace lockstep::regression
