#pragma once

// `lockstep demo 22`: trains a classifier, and draws its loss and its decision boundary.

#include "data.hpp"
#include "setup.hpp"

namespace lockstep::regression {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : shape_(set.choice("data", {"moons", "rings", "blobs"}, "the made-up data")),
        rows_(set.whole("samples", set.emulated() ? 5000 : 40'000, kMinRows, 1'000'000,
                        "how many to make up")),
        x_file_(set.file("x", "your own samples, as a .npy table with one in each row")),
        y_file_(set.file("y", "their labels, as a .npy array of 0 and 1")),
        degree_(set.whole("degree", x_file_.empty() ? 3 : 1, 1, 6,
                          "the highest power to make of two columns")),
        epochs_(set.whole("epochs", 1000, 1, 100'000, "the steps of gradient descent")),
        rate_(set.real("rate", 1.5, 0.001, 1000, "the step, where any below 2 is safe")),
        decay_(set.real("decay", 0, 0, 1, "the pull of the weights towards zero")) {
    if (x_file_.empty() != y_file_.empty())
      throw InputError("your own data is two files: --set x=samples.npy --set y=labels.npy.");
    if (x_file_.empty()) return;
    if (set.was_set("data") || set.was_set("samples"))
      throw InputError("data and samples are for made-up data. Leave them out when you give x.");
    set.forget({"data", "samples"});
    own_ = own_table(x_file_, y_file_);
    if (degree_ > 1 && (own_.columns != 2 || own_.rows() > kMaxRows / 2)) {
      throw InputError(fmt::format(
          "a degree above 1 needs two columns and at most {} rows, and {} has the shape {}. Leave "
          "out degree, and add any powers as columns of your own.",
          with_commas(kMaxRows / 2), display_path(x_file_),
          numpy_shape({own_.rows(), own_.columns})));
    }
  }

  void run(Demo& demo) {
    Problem problem({}, demo.seed());
    const Table table =
        x_file_.empty() ? made_up_table(shape_, rows_, problem.random) : std::move(own_);
    const FeatureMaker maker(table, degree_);
    const Samples samples = maker.training_samples(table);
    const Training found = train_on_device(demo, problem, samples);
    report_loss(demo, found, samples);

    const Vector coefficients = maker.coefficients(found.weights);
    Vector scores(table.rows());
    for (std::size_t i = 0; i < scores.size(); ++i)
      scores[i] = maker.score(coefficients, table.row(i));
    report_accuracy(demo, table, scores);
    if (table.columns == 2) draw_boundary(demo, table, maker, coefficients);
    demo.write_csv("weights", {{"weight", coefficients}});
    demo.write_csv("scaling",
                   {{"mean", maker.columns().means}, {"deviation", maker.columns().deviations}});
    std::ranges::transform(scores, scores.begin(), probability);
    demo.write_npy("probabilities", {scores.size()}, scores);
  }

 private:
  /// The samples go up once, and only the weights and the curve of mean losses come back.
  Training train_on_device(Demo& demo, Problem& problem, const Samples& samples) const {
    const Descent descent{static_cast<float>(rate_ / (curvature(samples, problem.random) + decay_)),
                          static_cast<float>(decay_)};
    const Model model = model_for(problem, samples, epochs_);
    const Scratch scratch =
        scratch_for(model, [&](std::size_t count) { return problem.output<float>("work", count); });
    Plan state = demo.plan(problem);
    state.reset();
    const std::size_t per_batch = std::clamp<std::size_t>(20'000'000 / samples.x.size(), 1, 50);
    for (std::size_t epoch = 0; epoch < epochs_;) {
      Plan batch = demo.sibling(state);
      const std::size_t first =
          std::exchange(epoch, std::min<std::size_t>(epoch + per_batch, epochs_));
      train_epochs(batch, model, scratch, descent, first, epoch);
      batch.run();
      demo.progress("training", epoch, epochs_);
    }

    Training found{as_doubles(fetch(state, model.weights)), as_doubles(fetch(state, model.curve))};
    for (double& total : found.curve) total /= static_cast<double>(samples.count());
    if (!std::isfinite(length(found.weights))) {
      throw InputError(fmt::format(
          "with rate={} and decay={}, the weights grew until they overflowed. Set rate below 2.",
          rate_, decay_));
    }
    return found;
  }

  void report_loss(Demo& demo, const Training& found, const Samples& samples) const {
    // The device notes the loss at the start of each epoch, and so never that of the last weights.
    const Vector& curve = found.curve;
    const Vector z = samples.scores(found.weights);
    double last = 0;
    for (std::size_t i = 0; i < z.size(); ++i)
      last += loss(z[i], samples.labels[i]) / static_cast<double>(z.size());
    demo.say(fmt::format("In {} on {} of {}, the mean loss went from {:.4f} to {:.4f}.",
                         counted(epochs_, "epoch"), counted(samples.count(), "sample"),
                         counted(samples.features(), "feature"), curve.front(), last));
    const auto rises = [](double before, double after) { return after > 1.01 * before; };
    if (rate_ >= 2 && std::ranges::adjacent_find(curve, rises) != curve.end())
      demo.say("At times it rose, because the steps overshoot. A rate below 2 does not.");
    demo.figure("loss", last);
    Vector epochs(curve.size());
    std::iota(epochs.begin(), epochs.end(), 1.0);
    demo.write_svg("loss",
                   {.title = "The loss as training goes on",
                    .x = {"epoch", true},
                    .y = {.label = "mean loss", .low = 0},
                    .series = {{"on the training samples, as each epoch starts", epochs, curve}}});
    demo.write_csv("loss", {{"epoch", epochs}, {"loss", curve}});
  }

  static void report_accuracy(Demo& demo, const Table& table, const Vector& scores) {
    // By whether the row was held out.
    std::array<double, 2> right{};
    std::array<double, 2> rows{};
    // A few wild scores must not squeeze the rest into one bin, so they go into the end bins.
    constexpr std::size_t kBins = 50;
    Vector sizes = scores;
    for (double& size : sizes) size = std::abs(size);
    std::ranges::sort(sizes);
    const double reach = std::max(1.1 * sizes[sizes.size() * 99 / 100], 1e-3);
    std::vector<Series> classes{{"label 0", {}, Vector(kBins)}, {"label 1", {}, Vector(kBins)}};
    for (std::size_t bin = 0; bin < kBins; ++bin)
      classes[0].x.push_back(reach * ((static_cast<double>((2 * bin) + 1) / kBins) - 1));
    classes[1].x = classes[0].x;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const std::size_t part = is_held_out(i) ? 1 : 0;
      ++rows.at(part);
      if ((scores[i] > 0) == (table.labels[i] == 1)) ++right.at(part);
      const double bin = std::clamp(((scores[i] / reach) + 1) * kBins / 2, 0.0, kBins - 1.0);
      ++classes.at(table.labels[i] == 1 ? 1 : 0).y.at(static_cast<std::size_t>(bin));
    }
    demo.say(fmt::format(
        "The model labels {:.1f}% of those rightly, and {:.1f}% of the {} that it never saw.",
        100 * right[0] / rows[0], 100 * right[1] / rows[1],
        with_commas(static_cast<std::uint64_t>(rows[1]))));
    demo.figure("accuracy", right[0] / rows[0]);
    demo.figure("held_out_accuracy", right[1] / rows[1]);
    demo.write_svg("scores", {.title = "How far the scores pull the two classes apart",
                              .x = {"score z: the model says 1 above 0"},
                              .y = {"samples"},
                              .series = classes});
  }

  static void draw_boundary(Demo& demo, const Table& table, const FeatureMaker& maker,
                            const Vector& coefficients) {
    const auto axis = [&](std::size_t j) {
      const double reach = 2.8 * maker.columns().deviations[j];
      const double middle = maker.columns().means[j];
      return Axis{fmt::format("column {}", j), false, middle - reach, middle + reach};
    };
    constexpr std::size_t kSide = 400;
    const auto at = [](const Axis& along, std::size_t pixel) {
      return std::lerp(along.low.value_or(0), along.high.value_or(0),
                       (static_cast<double>(pixel) + 0.5) / kSide);
    };
    Plot plot{.title = "The decision boundary",
              .x = axis(0),
              .y = axis(1),
              .series = {{.name = "label 0", .mark = Series::Mark::points},
                         {.name = "label 1", .mark = Series::Mark::points},
                         {.name = "probability 0.5", .mark = Series::Mark::points}},
              .backdrop_label = "the model's probability of label 1"};
    const auto mark = [&](std::size_t series, std::span<const double> point) {
      plot.series[series].x.push_back(point[0]);
      plot.series[series].y.push_back(point[1]);
    };
    // An odd stride, since labels often alternate.
    for (std::size_t i = 0; i < table.rows(); i += (table.rows() / 1200) | 1U)
      mark(table.labels[i] == 1 ? 1 : 0, table.row(i));

    Field field{.width = kSide, .height = kSide, .palette = Palette::diverging};
    for (std::size_t pixel = 0; pixel < kSide * kSide; ++pixel) {
      const std::array point{at(plot.x, pixel % kSide), at(plot.y, kSide - 1 - (pixel / kSide))};
      field.values.push_back(static_cast<float>(probability(maker.score(coefficients, point))));
      const auto differs = [&](std::size_t other) {
        return (field.values[other] > 0.5F) != (field.values[pixel] > 0.5F);
      };
      if ((pixel % kSide > 0 && differs(pixel - 1)) || (pixel >= kSide && differs(pixel - kSide)))
        mark(2, point);
    }
    plot.backdrop = std::move(field);
    demo.write_svg("boundary", plot);
  }

  std::string shape_;
  std::uint32_t rows_;
  fs::path x_file_;
  fs::path y_file_;
  std::uint32_t degree_;
  std::uint32_t epochs_;
  double rate_;
  double decay_;
  Table own_;
};

}  // namespace lockstep::regression
