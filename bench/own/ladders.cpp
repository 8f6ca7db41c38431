// Scores the virtual GPU against times and counters that were measured on real cards, and measures
// what it costs. Exits with 1 if a target is missed.
//
// A ladder is one problem on one card, solved by several kernels. A row's error is the larger of
// estimate / measured and measured / estimate, less 1.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "backends/isolated/isolated.hpp"
#include "check/checker.hpp"
#include "course/catalogue.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "targets.hpp"

namespace lockstep::bench::ladders {

using nlohmann::json;

/// Two runs of one kernel on one card can differ by a quarter, so closer pairs have no order.
constexpr double kClearlySlower = 1.3;
constexpr double kCounterTolerance = 0.02;

struct Rung {
  std::string ladder;
  double measured = 0;
  double estimate = 0;
};

double error_of(double estimate, double measured) {
  return estimate > 0 ? std::max(estimate / measured, measured / estimate) - 1 : INFINITY;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

json profile(const fs::path& folder, const json& row) {
  std::vector<std::string> command{installation_root() / "bin" / "lockstep",
                                   "profile",
                                   folder / row.at("file").get<std::string>(),
                                   "--json",
                                   "--gpu",
                                   row.value("card", "v100")};
  for (const json& word : row.at("launch")) command.push_back(word);
  const CommandResult result = run_command(command);
  if (result.exit_code > 1) throw MachineError("`lockstep profile` failed: " + result.errors);
  return json::parse(result.output);
}

double percent_in_order(const std::vector<Rung>& rungs) {
  double pairs = 0;
  double right = 0;
  for (const Rung& fast : rungs) {
    for (const Rung& slow : rungs) {
      if (fast.ladder != slow.ladder || slow.measured < kClearlySlower * fast.measured) continue;
      ++pairs;
      right += fast.estimate > 0 && fast.estimate < slow.estimate ? 1 : 0;
    }
  }
  return pairs == 0 ? 100 : 100 * right / pairs;
}

bool score_times(const fs::path& folder, const json& rows) {
  std::vector<Rung> rungs;
  std::vector<double> errors;
  std::vector<double> waits;
  for (const json& row : rows) {
    const Stopwatch stopwatch;
    const json seconds = profile(folder, row).at("seconds");
    waits.push_back(stopwatch.seconds());
    const Rung& rung = rungs.emplace_back(
        Rung{row.at("ladder"), row.at("seconds"), seconds.is_null() ? 0 : seconds.get<double>()});
    errors.push_back(error_of(rung.estimate, rung.measured));
    fmt::print("{:6.2f} x measured, in {:4.1f} s  {}: {}\n", rung.estimate / rung.measured,
               waits.back(), rung.ladder, row.at("version").get<std::string>());
  }
  if (rungs.empty()) throw InputError("the file has no times.");
  const auto close = std::ranges::count_if(errors, [](double error) { return error <= 1; });
  fmt::print("\n");
  bool all_met = report("% median error", 100 * median(errors), "at most", 15);
  all_met &=
      report("% of rows within 2x",
             100 * static_cast<double>(close) / static_cast<double>(rungs.size()), "at least", 90);
  all_met &= report("% of pairs in the right order", percent_in_order(rungs), "at least", 95);
  all_met &= report("seconds for a row, the median", median(waits), "at most", 2);
  all_met &= report("seconds for a row, the most", std::ranges::max(waits), "at most", 15);
  all_met &= report("MiB for a row, the most", peak_mebibytes(), "at most", 2048);
  return all_met;
}

bool score_counters(const fs::path& folder, const json& rows) {
  std::map<json, json> counters_by_launch;
  double worst = 0;
  for (const json& row : rows) {
    json& counters = counters_by_launch[json{row.at("file"), row.at("launch")}];
    if (counters.is_null()) counters = profile(folder, row).at("counters");
    const double count = counters.value(row.at("counter").get<std::string>(), 0.0);
    const double error = error_of(count, row.at("value"));
    if (error > kCounterTolerance) fmt::print("{} in place of {}\n", count, row.dump());
    worst = std::max(worst, error);
  }
  return report("% error of the worst counter", 100 * worst, "at most", 100 * kCounterTolerance);
}

/// Checks a lesson's solution after an edit to every kernel, as the loop does. The best of three.
double seconds_after_a_save(Checker& checker, const Lesson& lesson, bool estimates) {
  const TemporaryFolder folder;
  fs::copy(lesson.solutions, folder.path());
  double best = INFINITY;
  for (int save = 0; save < 3; ++save) {
    for (const fs::path& file : sorted_entries(folder.path())) {
      if (file.extension() != ".cu") continue;
      write_atomically(file, read_text(file) + fmt::format("struct Save{} {{}};\n", fresh_seed()));
    }
    const Stopwatch stopwatch;
    const Verdict verdict =
        checker.check(lesson, {.folder = folder.path(), .seed = 1, .estimates = estimates});
    if (verdict.worst().status != Status::pass) throw MachineError(lesson.folder + " failed");
    best = std::min(best, stopwatch.seconds());
  }
  return best;
}

bool score_saves() {
  const Catalogue catalogue;
  Checker checker(Backend::cuda, {.selector = "emulator"}, open_isolated);
  std::vector<double> added;
  for (const Lesson& lesson : catalogue.lessons()) {
    const double plain = seconds_after_a_save(checker, lesson, false);
    added.push_back(seconds_after_a_save(checker, lesson, true) - plain);
    fmt::print("{:5.2f} s and {:5.2f} s for the estimates  {}\n", plain, added.back(),
               lesson.folder);
  }
  fmt::print("\n");
  const bool is_met = report("seconds added to a save, the median", median(added), "at most", 0.5);
  return report("seconds added to a save, the most", std::ranges::max(added), "at most", 0.5) &&
         is_met;
}

}  // namespace lockstep::bench::ladders

int main(int argc, char** argv) try {
  using namespace lockstep;
  using namespace lockstep::bench::ladders;
  if (argc != 2) throw InputError("give a file such as bench/ladders/measured.json, or --saves.");
  if (std::string_view(argv[1]) == "--saves") return score_saves() ? 0 : 1;
  const fs::path file = fs::absolute(argv[1]);
  const json measured = json::parse(read_text(file));
  const bool are_times_met = score_times(file.parent_path(), measured.at("times"));
  return score_counters(file.parent_path(), measured.at("counters")) && are_times_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}
