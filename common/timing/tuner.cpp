#include "timing/tuner.hpp"

#include <algorithm>
#include <set>

#include "check/comparison.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

double time_once(Plan& plan) {
  const bool is_gpu = plan.device().is_gpu();
  return seconds_that_count(plan.run(is_gpu), is_gpu);
}

constexpr int kMostPasses = 4;
constexpr int kMostRuns = 7;
constexpr double kSecondsForRuns = 0.1;
constexpr std::size_t kFinalists = 4;
constexpr int kFinalRounds = 7;
constexpr double kSecondsForFinals = 2;

bool is_better(const Candidate& a, const Candidate& b) {
  return a.works() && (!b.works() || a.seconds < b.seconds);
}

}  // namespace

const Candidate& TuningRun::best() const {
  const Candidate& found = *std::ranges::min_element(candidates, is_better);
  if (found.works()) return found;
  throw KernelError(Finding{.title = "no candidate gave the right answer",
                            .label = candidates.front().fault,
                            .cure = "If that is a limit of the device, try a smaller --size."});
}

class Tuner::Search {
 public:
  Search(Tuner& tuner, const Step& step, const Entrant& entrant, const Case& size,
         const Report& report)
      : tuner_(tuner),
        step_(step),
        entrant_(entrant),
        report_(report),
        problem_(size, fresh_seed()),
        posed_(step.pose(problem_)),
        run_{.owner = entrant.role,
             .device = tuner.device(),
             .shape = step.describe(size),
             .is_estimated = tuner.options_.estimates,
             .gpu = fs::path(tuner.options_.card).stem()} {}

  TuningRun run(const std::vector<Settings>& suggestions) {
    run_.knobs = plan_for({}).knobs();
    if (run_.knobs.empty()) return run_;
    Settings start;
    for (Knob& knob : run_.knobs) {
      start[knob.key] = knob.chosen;
      if (std::ranges::count(knob.values, knob.chosen) == 0) knob.values.push_back(knob.chosen);
    }
    measure(start);
    // The shapes that the lesson shows lie far apart, and so get the search out of a local best.
    for (Settings suggestion : suggestions) {
      suggestion.insert(start.begin(), start.end());
      measure(suggestion);
    }

    for (int pass = 0; pass < kMostPasses; ++pass) {
      const Settings before = leader().settings;
      for (const Knob& knob : run_.knobs) vary(knob);
      if (!run_.is_estimated) play_off();
      while (leader().works() && !passes_inspection(leader())) {
      }
      if (leader().settings == before) break;
    }
    return std::move(run_);
  }

 private:
  Candidate& leader() { return *std::ranges::min_element(run_.candidates, is_better); }

  void vary(const Knob& knob) {
    Settings settings = leader().settings;
    for (const std::uint32_t value : knob.values) {
      settings[knob.key] = value;
      measure(settings);
    }
  }

  Plan plan_for(const Settings& settings) {
    if (buffers_ && !tuner_.caches_.at(false)->device().usable()) buffers_.reset();
    if (!buffers_) buffers_.emplace(tuner_.cache_for(false), problem_, entrant_.folder);
    Plan plan = buffers_->sibling(entrant_.folder, settings);
    entrant_.approach->record(plan, posed_);
    return plan;
  }

  /// Runs `action`. Whatever goes wrong in it costs only this candidate.
  static void survive(Candidate& candidate, const std::function<void()>& action) {
    try {
      action();
    } catch (const KernelError& error) {
      candidate.fault = error.findings().front().title;
    } catch (const std::runtime_error& error) {
      candidate.fault = error.what();
    }
  }

  void measure(const Settings& settings) {
    if (std::ranges::find(run_.candidates, settings, &Candidate::settings) != run_.candidates.end())
      return;
    Candidate& candidate = run_.candidates.emplace_back(Candidate{settings});
    survive(candidate, [&] {
      Plan plan = plan_for(settings);
      plan.reset();
      if (run_.is_estimated) {
        // The sample gives no whole answer. The leader's is checked on the small cases.
        const double seconds =
            plan.estimate({.cards = {tuner_.options_.card}}).by_card.front().seconds();
        // Further digits mean nothing, and would move the search away from an equally good start.
        candidate.seconds = std::stod(fmt::format("{:.3g}", seconds));
        return;
      }
      candidate.seconds = time_once(plan);
      if (const std::optional<Finding> wrong = judge(problem_, plan.download()))
        throw KernelError(*wrong);
      const Stopwatch spent;
      for (int i = 0; i < kMostRuns && spent.seconds() < kSecondsForRuns; ++i) {
        candidate.seconds = std::min(candidate.seconds, time_once(plan));
      }
    });
    report_(run_);
  }

  /// The machine's speed drifts, so the leaders are timed again in turns.
  void play_off() {
    std::vector<Candidate*> finalists;
    for (Candidate& candidate : run_.candidates) {
      if (candidate.works()) finalists.push_back(&candidate);
    }
    std::ranges::sort(finalists, {}, &Candidate::seconds);
    finalists.resize(std::min(finalists.size(), kFinalists));
    const Stopwatch spent;
    for (int round = 0; round < kFinalRounds && spent.seconds() < kSecondsForFinals; ++round) {
      for (Candidate* each : finalists) {
        survive(*each, [&] {
          Plan plan = plan_for(each->settings);
          // The first run also pays for its fresh scratch memory.
          each->seconds = std::min({each->seconds, time_once(plan), time_once(plan)});
        });
      }
    }
  }

  /// A race may give the right answer on one run, and one size may hide a missing guard.
  bool passes_inspection(Candidate& candidate) {
    if (!emulator_installed() || !inspected_.insert(candidate.settings).second) return true;
    Entrant tried = entrant_;
    tried.settings = candidate.settings;
    survive(candidate, [&] {
      for (const std::vector<Case>& cases : {step_.cases, step_.tuned_cases}) {
        for (const Case& instance : cases) {
          const Trial trial = try_once(tuner_.cache_for(true), step_, tried, instance);
          if (trial.fault) throw KernelError(*trial.fault);
        }
      }
    });
    return candidate.works();
  }

  Tuner& tuner_;
  const Step& step_;
  const Entrant& entrant_;
  const Report& report_;
  Problem problem_;
  std::any posed_;
  /// The problem's arrays on the device, which all candidates share.
  std::optional<Plan> buffers_;
  std::set<Settings> inspected_;
  TuningRun run_;
};

Tuner::Tuner(Backend backend, DeviceOptions options, DeviceOpener open)
    : backend_(backend), options_(std::move(options)), open_(std::move(open)) {}

KernelCache& Tuner::cache_for(bool inspect) {
  std::unique_ptr<KernelCache>& slot = caches_[inspect];
  if (!slot || !slot->device().usable()) {
    DeviceOptions options = options_;
    options.inspect = inspect;
    if (inspect) options.selector = "emulator";
    options.estimates &= !inspect;
    slot = std::make_unique<KernelCache>(open_(backend_, options));
  }
  return *slot;
}

const DeviceInfo& Tuner::device() {
  const DeviceInfo& info = cache_for(false).device().info();
  if (!options_.estimates) return info;
  modelled_ = as_modelled(info);
  return modelled_;
}

TuningRun Tuner::tune(const Step& step, const Benchmark& benchmark, const Entrant& entrant,
                      const Case& size, const Report& report) {
  const bool is_exercise = entrant.approach == &step.approaches.front();
  return Search(*this, step, entrant, size, report)
      .run(is_exercise ? benchmark.sweep : std::vector<Settings>{});
}

}  // namespace lockstep
