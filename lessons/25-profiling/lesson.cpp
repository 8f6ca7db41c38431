#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::profiling {

struct TrimmedMeanProblem : Photographs {
  explicit TrimmedMeanProblem(Problem& problem) : Photographs{.count = problem.size.y} {
    const std::size_t pixels = problem.size.x;
    // Each pixel has a level of its own, so that no fixed first value serves as least or most.
    const std::vector<float> levels = problem.random.whole<float>(pixels, -200, 200);
    std::vector<float> values = problem.random.whole<float>(pixels * count, -50, 50);
    std::vector<double> sums(pixels);
    std::vector<float> least(pixels, std::numeric_limits<float>::max());
    std::vector<float> most(pixels, std::numeric_limits<float>::lowest());
    for (std::size_t f = 0; f < count; ++f) {
      for (std::size_t i = 0; i < pixels; ++i) {
        const float value = values[(f * pixels) + i] += levels[i];
        sums[i] += value;
        least[i] = std::min(least[i], value);
        most[i] = std::max(most[i], value);
      }
    }
    frames = problem.input("frames", values);
    mean = problem.output<float>("mean", pixels);
    problem.bytes_moved = static_cast<double>(sizeof(float) * (frames.size + mean.size));

    const auto means = [&](float ceiling_of_least, float floor_of_most) {
      std::vector<double> all(pixels);
      for (std::size_t i = 0; i < pixels; ++i) {
        all[i] =
            (sums[i] - std::min(least[i], ceiling_of_least) - std::max(most[i], floor_of_most)) /
            static_cast<double>(count - 2);
      }
      return all;
    };
    constexpr float kBeyond = 1000;
    constexpr const char* kFromZero =
        "`least` or `most` starts at zero, which is then taken for one of the pixel's values. "
        "Start both at the pixel's first value.";
    // The sums are exact, which leaves the division.
    problem.expect(mean, means(kBeyond, -kBeyond), {rounding_bound<float>(4, 250)})
        .suspect(means(0, -kBeyond), kFromZero)
        .suspect(means(kBeyond, 0), kFromZero)
        .suspect(means(0, 0), kFromZero);
  }
};

struct SoftenProblem : Signal {
  explicit SoftenProblem(Problem& problem) {
    const std::size_t n = problem.size.x;
    const std::vector<float> values = problem.random.whole<float>(n, 1, 999);
    signal = problem.input("signal", values);
    softened = problem.output<float>("softened", n);
    problem.bytes_moved = static_cast<double>(2 * sizeof(float) * n);
    std::vector<float> answer(n);
    for (std::size_t i = 0; i < n; ++i) {
      const float neighbours = (i > 0 ? values[i - 1] : 0) + (i + 1 < n ? values[i + 1] : 0);
      answer[i] = (values[i] / 2) + (neighbours / 4);
    }
    problem.expect(softened, answer);
  }
};

struct PolynomialProblem : Polynomial {
  explicit PolynomialProblem(Problem& problem) {
    const std::vector<float> points = problem.random.uniform<float>(problem.size.x, 0.5, 1);
    const std::vector<float> factors = problem.random.uniform<float>(kTerms, 0.25, 1);
    x = problem.input("x", points);
    weights = problem.input("weights", factors);
    y = problem.output<float>("y", points.size());
    problem.bytes_moved = static_cast<double>(2 * sizeof(float) * points.size());

    const auto values_with = [&](const std::vector<float>& terms) {
      std::vector<double> sums(points.size());
      for (std::size_t i = 0; i < sums.size(); ++i) {
        for (std::size_t k = terms.size(); k-- > 0;) sums[i] = (sums[i] * points[i]) + terms[k];
      }
      return sums;
    };
    // Vulkan's pow() is exp2(k log2 x), and may be out by about 8 roundings for each unit of k.
    Expectation& wanted =
        problem.expect(y, values_with(factors), {rounding_bound<float>(10 * kTerms, kTerms)});
    if (!problem.is_small()) return;
    wanted
        .suspect(values_with({factors.rbegin(), factors.rend()}),
                 "The weights are in the opposite order. The one that is taken first is multiplied "
                 "by x most often, so Horner's rule starts from weights[TERMS - 1].")
        .suspect(values_with({factors.begin() + 1, factors.end()}),
                 "The loop stops before weights[0], so every power is one too low.");
  }
};

constexpr double kShareWanted = 0.7;

/// All three steps have one goal: to take little longer than moving `floats` takes.
Goal near_the_roof(std::size_t floats, std::string cure) {
  const auto bytes = static_cast<double>(floats * sizeof(float));
  return {
      .description = fmt::format(
          "to move its inputs and outputs at {:.0f}% of an RTX 3060's bandwidth, by the estimate",
          100 * kShareWanted),
      .cure = std::move(cure),
      .estimated = [bytes](const Estimate& estimate) {
        const double rate = bytes / estimate.seconds();
        const double share = rate / estimate.peak_bandwidth;
        return Goal::Outcome{
            share >= kShareWanted,
            fmt::format(
                "an estimated {:.0f} GB/s of inputs and outputs, which is {:.0f}% of the bandwidth",
                rate / 1e9, std::floor(100 * share))};
      }};
}

void define(LessonBuilder& lesson) {
  // Each estimate is of more data than the card's L2 cache holds.
  const Case photographs{1 << 16, 48};
  const Case samples{1 << 20};

  lesson.step<TrimmedMeanProblem>(
      {.title = "trimmed mean",
       .axes = {"pixels", "count"},
       .cases = {{131, 7}, {1, 3}, {128, 4}},
       .large = {{5003, 19}},
       .goal_case = {128, 8},
       .goals = {near_the_roof(
           photographs.x * (photographs.y + 1),
           "Only a change that eases that bound can help. Run `lockstep profile 25 --step 1`, and "
           "compare the bytes read from the card's memory with the 12 MiB of `frames`.")},
       .estimate_case = photographs},
      trimmed_mean);
  lesson.step<SoftenProblem>(
      {.title = "soften",
       .cases = awkward_sizes(kGroupSize),
       .large = {{100'003}},
       .goal_case = {256},
       .goals = {near_the_roof(2 * samples.x,
                               "Only a change that eases that bound can help. Run `lockstep "
                               "profile 25 --step 2`, and see what limits the occupancy.")},
       .estimate_case = samples},
      soften);
  lesson.step<PolynomialProblem>(
      {.title = "polynomial",
       .cases = {{131}, {1}, {128}},
       .large = {{100'003}},
       .goal_case = {128},
       .goals = {near_the_roof(2 * samples.x,
                               "Only a change that eases that bound can help. Run `lockstep "
                               "profile 25 --step 3`, and see which line takes the time.")},
       .estimate_case = samples},
      polynomial);
}

const LessonRegistration kRegistration("25-profiling", define);

}  // namespace lockstep::profiling
