#pragma once

// `lockstep demo 20`: a long simulation, with plots.

#include "course/demo.hpp"
#include "exact.hpp"
#include "setup.hpp"

namespace lockstep::path_integral {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : chains_(
            set.whole("chains", set.emulated() ? 128 : 1024, 16, 65'535, "independent chains")) {
    system_.sites = set.whole("sites", 64, 2, kMaxSites, "time steps in a path; an even number");
    const double spacing = set.real("spacing", 0.5, 0.02, 2, "the length of a time step");
    system_.spacing = static_cast<float>(spacing);
    system_.coupling =
        static_cast<float>(set.real("coupling", 0, 0, 10, "the strength of the term in x^4"));
    // Both defaults follow the spacing: a finer path is stiffer, and slower to change its shape.
    system_.reach = static_cast<float>(set.real("reach", std::round(177 * std::sqrt(spacing)) / 100,
                                                0.001, 100, "the furthest that a move goes"));
    schedule_ = {
        set.whole("warm_up", static_cast<std::uint32_t>(std::max(100.0, 50 / (spacing * spacing))),
                  0, 1'000'000, "sweeps before the first measurement"),
        set.whole("measurements", 100, 1, 10'000, "measurements of each chain"),
        set.whole("sweeps_between", 10, 1, 10'000, "sweeps for each measurement")};
    precision_ = set.choice("precision", {"both", "float", "double"}, "what REAL is");

    if (system_.sites % 2 != 0) {
      throw InputError("sites must be even, or two neighbours on the ring would move together.");
    }
    if (static_cast<double>(system_.sites) * spacing < 2) {
      throw InputError(
          "sites times spacing must be at least 2, or the paths spread beyond the histogram. Raise "
          "one of them.");
    }
    if (samples() > 0xFFFFFFFFU) {
      throw InputError(
          "chains times sites times measurements must be below 2^32, which is all that a bin can "
          "count. Lower one of them.");
    }
  }

  void run(Demo& demo) const {
    std::vector<Run> runs;
    if (precision_ != "double") runs.push_back(simulate<float>(demo));
    if (precision_ != "float") runs.push_back(simulate<double>(demo));

    const double exact = exact_mean_square(system_);
    demo.figure("exact", exact);
    demo.say(fmt::format("The exact <x^2> on this lattice is {:.5f}.", exact));
    for (const Run& each : runs) report(demo, each, exact);
    draw_density(demo, runs);
    draw_estimates(demo, runs, exact);
    draw_paths(demo, runs.front());
  }

 private:
  /// Site updates in one batch: a fraction of a second on any device.
  static constexpr std::size_t kBatchUpdates = std::size_t{1} << 23U;
  static constexpr std::uint32_t kCheckpoints = 20;

  struct Run {
    std::string name;
    /// After so many measurements,
    std::vector<double> counts;
    /// this was the estimate. The first is from one measurement.
    std::vector<Estimate> estimates;
    std::vector<double> density;
    std::vector<double> paths;
    double acceptance = 0;
    double seconds = 0;
  };

  [[nodiscard]] std::size_t samples() const {
    return chains_ * system_.sites * schedule_.measurements;
  }

  template <class Real>
  Run simulate(Demo& demo) const {
    Problem problem({}, demo.seed());
    const auto ensemble =
        ensemble_at_rest<Real>(problem, system_, any_key(problem.random), chains_);
    const auto tallies = empty_tallies<Real>(problem, chains_);
    Plan buffers = demo.plan(problem, {.doubles = std::is_same_v<Real, double>});
    buffers.reset();

    Run run{.name = kRealName<Real>};
    const std::uint32_t all =
        schedule_.warm_up + (schedule_.measurements * schedule_.sweeps_between);
    const std::uint32_t most = u32(ceil_div(kBatchUpdates, ensemble.paths.size));
    std::uint32_t done = 0;
    for (std::uint32_t k = 1; k <= schedule_.measurements; ++k) {
      const std::uint32_t due = schedule_.warm_up + (k * schedule_.sweeps_between);
      while (done < due) {
        const std::uint32_t sweeps = std::min(most, due - done);
        Plan batch = demo.sibling(buffers);
        metropolis(batch, ensemble, done, sweeps);
        done += sweeps;
        if (done == due) measure(batch, ensemble.paths, tallies);
        run.seconds += batch.run().wall_seconds;
        demo.progress("sweeping in " + run.name, done, all);
      }
      if (k == 1 || done == all || k % ceil_div(schedule_.measurements, kCheckpoints) == 0) {
        run.counts.push_back(k);
        const Results so_far = buffers.download();
        run.estimates.push_back(estimate_from(so_far[tallies.sums], k));
      }
    }

    const Results results = buffers.download();
    for (const double count : results[tallies.bins]) {
      run.density.push_back(count * kBinsPerUnit / static_cast<double>(samples()));
    }
    run.paths = as_doubles(results[ensemble.paths]);
    run.acceptance =
        total(results[ensemble.accepted]) / all / static_cast<double>(run.paths.size());
    return run;
  }

  void report(Demo& demo, const Run& run, double exact) const {
    const Estimate& last = run.estimates.back();
    // The error if every measurement were as good as the first.
    const double naive = run.estimates.front().error / std::sqrt(schedule_.measurements);
    demo.say(fmt::format(
        "In {}, <x^2> = {}, which is {:.1f} standard errors from it. Ignoring autocorrelation "
        "would "
        "claim +- {:.5f}. {:.0f}% of the moves were accepted{}.",
        run.name, last.text(), last.errors_from(exact), naive, 100 * run.acceptance,
        demo.outcome().emulated ? "" : ", and the kernels took " + in_seconds(run.seconds)));
    if (!(last.errors_from(exact) <= kMostApart)) {
      demo.say(
          "That is more than chance explains. If `lockstep check 20` passes, the chains have not "
          "forgotten their start: raise warm_up, or choose a reach that has about half the moves "
          "accepted.");
    }
    demo.figure(run.name + "_mean", last.mean);
    demo.figure(run.name + "_error", last.error);
    demo.figure(run.name + "_acceptance", run.acceptance);
  }

  void draw_density(Demo& demo, const std::vector<Run>& runs) const {
    const ExactDensity exact(system_);
    const std::vector<double>& density = exact.values();
    // A bin spans three of the exact density's points, so Simpson's rule gives its average.
    static_assert(ExactDensity::kPointsPerUnit == std::size_t{2} * kBinsPerUnit);
    std::vector<double> centres;
    std::vector<double> averages;
    std::vector<double> continuum;
    for (std::size_t bin = 0; bin < kBins; ++bin) {
      const std::size_t at = ExactDensity::kMiddle - kBins + (2 * bin) + 1;
      const double x = ExactDensity::position(at);
      centres.push_back(x);
      averages.push_back((density[at - 1] + (4 * density[at]) + density[at + 1]) / 6);
      continuum.push_back(std::exp(-x * x) * std::numbers::inv_sqrtpi);
    }

    Plot plot{.title = "Where the particle is",
              .x = {"x"},
              .y = {.label = "probability density", .low = 0},
              .series = {{"exact on this lattice", centres, averages},
                         {"harmonic ground state", centres, continuum, Series::Mark::dashes}}};
    std::vector<Column> columns{{"x", centres}, {"exact", averages}};
    for (const Run& run : runs) columns.push_back({run.name, run.density});
    // A second run's points would hide the first's.
    plot.series.push_back(
        {"measured in " + runs.front().name, centres, runs.front().density, Series::Mark::points});
    demo.write_svg("density", plot);
    demo.write_csv("density", columns);
  }

  static void draw_estimates(Demo& demo, const std::vector<Run>& runs, double exact) {
    const std::vector<double>& counts = runs.front().counts;
    Plot plot{
        .title = "The estimate, with one standard error",
        .x = {"measurements of each chain"},
        .y = {"<x^2>"},
        .series = {{"exact", counts, std::vector(counts.size(), exact), Series::Mark::dashes}}};
    std::vector<Column> columns{{"measurements", counts}};
    for (const Run& run : runs) {
      Series series{.name = run.name, .x = counts};
      for (const Estimate& estimate : run.estimates) {
        series.y.push_back(estimate.mean);
        series.errors.push_back(estimate.error);
      }
      columns.push_back({run.name, series.y});
      columns.push_back({run.name + "_error", series.errors});
      if (&run == &runs.front()) {
        series.mark = Series::Mark::points;
      } else {
        series.errors.clear();
      }
      plot.series.push_back(std::move(series));
    }
    demo.write_svg("estimate", plot);
    demo.write_csv("estimate", columns);
  }

  void draw_paths(Demo& demo, const Run& run) const {
    Plot plot{.title = "Three paths at the end of the run", .x = {"imaginary time"}, .y = {"x"}};
    for (std::size_t chain = 0; chain < 3; ++chain) {
      Series& series = plot.series.emplace_back(Series{.name = fmt::format("chain {}", chain)});
      for (std::size_t site = 0; site <= system_.sites; ++site) {
        series.x.push_back(static_cast<double>(site) * system_.spacing);
        series.y.push_back(run.paths[(chain * system_.sites) + (site % system_.sites)]);
      }
    }
    demo.write_svg("paths", plot);
    demo.write_npy("paths", {chains_, system_.sites}, run.paths);
  }

  std::size_t chains_;
  Oscillator system_;
  Schedule schedule_;
  std::string precision_;
};

}  // namespace lockstep::path_integral
