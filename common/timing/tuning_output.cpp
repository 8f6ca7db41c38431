#include "timing/tuning_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "report/json_document.hpp"
#include "report/layout.hpp"
#include "report/verdict_text.hpp"
#include "support/text.hpp"
#include "timing/bench_tables.hpp"

namespace lockstep {
namespace {

constexpr double kLongestBar = 36;

std::vector<std::string> candidate_cells(const Candidate& candidate, const Candidate& best,
                                         const Style& style) {
  if (!candidate.works()) return {"-", style.paint(Tone::warning, printable(candidate.fault))};
  std::string bar;
  for (long i = std::max(1L, std::lround(kLongestBar * best.seconds / candidate.seconds)); i > 0;
       --i)
    bar += "█";
  const bool is_best = &candidate == &best;
  return {in_seconds(candidate.seconds), is_best ? style.paint(Tone::good, bar + " best") : bar};
}

}  // namespace

std::string render_tuning(const TuningRun& run, const Style& style) {
  const Candidate& best = run.best();
  Cells table;
  for (const Knob& knob : run.knobs) {
    std::string heading = knob.key;
    for (const std::uint32_t value : std::set(knob.values.begin(), knob.values.end())) {
      Settings varied = best.settings;
      varied[knob.key] = value;
      const auto tried = std::ranges::find(run.candidates, varied, &Candidate::settings);
      if (tried == run.candidates.end()) continue;
      table.push_back({std::exchange(heading, ""), std::to_string(value)});
      for (std::string& cell : candidate_cells(*tried, best, style))
        table.back().push_back(std::move(cell));
    }
  }

  const Candidate& start = run.candidates.front();
  std::string outcome = "That is where the search started.";
  if (&start != &best) {
    outcome = start.works() ? fmt::format("That is {:.2f}x the speed of {}.",
                                          start.seconds / best.seconds, describe(start.settings))
                            : fmt::format("The search started at {}, which failed.",
                                          describe(start.settings));
  }
  const auto failed = std::ranges::count(run.candidates, false, &Candidate::works);
  return fmt::format(
      "{} in {} on {}, {}\n{}\n{}\n{}\n",
      style.paint(Tone::strong, fmt::format("{}, {},", run.key.operation, run.owner)),
      words(run.device.backend).title,
      run.is_estimated ? run.device.name + " (estimated)" : device_label(run.device), run.shape,
      style.paint(Tone::faint, "Longer is faster. Each bar has the other values at their best."),
      fitted_columns(style, table, "lrrl", "  "),
      style.wrap(
          fmt::format("The best of {}{} is {}. {}", counted(run.candidates.size(), "candidate"),
                      failed > 0 ? fmt::format(" ({} failed)", failed) : "",
                      describe(best.settings), outcome),
          ""));
}

std::string tunings_json(const std::vector<TuningRun>& runs) {
  return document({{"results", array_of(runs, [&](const TuningRun& run) {
                      const auto candidate_json = [&](const Candidate& each) {
                        OrderedJson entry{{"settings", each.settings},
                                          {"seconds", each.works() && !run.is_estimated
                                                          ? OrderedJson(each.seconds)
                                                          : OrderedJson()},
                                          {"fault", each.fault}};
                        if (each.works() && run.is_estimated)
                          entry["estimate"] = {{"gpu", run.gpu}, {"seconds", each.seconds}};
                        return entry;
                      };
                      return OrderedJson{{"lesson", run.key.lesson},
                                         {"operation", run.key.operation},
                                         {"role", run.owner},
                                         {"backend", run.key.backend},
                                         {"device", run.key.device},
                                         {"driver", run.key.driver},
                                         {"best", candidate_json(run.best())},
                                         {"candidates", array_of(run.candidates, candidate_json)}};
                    })}});
}

}  // namespace lockstep
