#include "timing/bench_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/json_document.hpp"
#include "report/layout.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "timing/bench_tables.hpp"

namespace lockstep {
namespace {

// Two runs on one quiet machine differ by this much, however steady each was.
constexpr double kLeastNoise = 0.05;

/// The timed rows by what they did. A CPU and a GPU have different tuned versions, and a library's
/// version ends its name, so those rows are matched more loosely.
std::map<std::string, const Measurement*> timed_rows(const BenchReport& report) {
  std::map<std::string, const Measurement*> rows;
  for (const Measurement& row : report.results) {
    if (!row.has_speed()) continue;
    const bool is_loose = row.role == "tuned" || row.role == "peer";
    const Measurement*& kept =
        rows[join({row.lesson, row.operation, row.type, std::to_string(row.size), row.backend,
                   row.role, is_loose ? row.name.substr(0, row.name.find(' ')) : row.name},
                  "\n")];
    if (kept == nullptr || row.seconds.min < kept->seconds.min) kept = &row;
  }
  return rows;
}

std::string describe_side(const char* letter, const BenchComparison::Side& side,
                          const Style& style) {
  Cells facts;
  for (const auto& [name, value] : side.report.machine) {
    if (name == "processor" || name == "date") facts.push_back({name, printable(value)});
  }
  for (const Measurement& row : side.report.results) {
    const std::vector fact{backend_title(row.backend),
                           printable(row.device) + (row.software ? ", a software driver" : "")};
    if (row.backend != kHostBackend && std::ranges::find(facts, fact) == facts.end())
      facts.push_back(fact);
  }
  return fmt::format("{} {}\n{}", style.paint(Tone::strong, letter), printable(side.file),
                     fitted_columns(style, facts, {}, "  "));
}

}  // namespace

bool BenchComparison::Pair::is_noise() const {
  return std::abs(std::log(speedup())) <
         std::log1p(std::max({kLeastNoise, a->seconds.spread, b->seconds.spread}));
}

BenchComparison::BenchComparison(Side a, Side b) : a_(std::move(a)), b_(std::move(b)) {
  const auto left = timed_rows(a_.report);
  const auto right = timed_rows(b_.report);
  for (const auto& [key, row] : left) {
    if (right.contains(key)) pairs_.push_back({row, right.at(key)});
  }
  if (pairs_.empty()) {
    throw InputError(fmt::format(
        "{} and {} timed nothing in common. Run both with the same lessons and the same --size.",
        a_.file, b_.file));
  }
  std::ranges::sort(pairs_, {}, &Pair::a);
  only_in_a_ = left.size() - pairs_.size();
  only_in_b_ = right.size() - pairs_.size();
}

std::string BenchComparison::render(const Style& style) const {
  Cells table{{"", "", "", "", "A", "B", ""}};
  std::string previous;
  for (const Pair& pair : pairs_) {
    const double speedup = pair.speedup();
    std::string verdict =
        speedup > 1 ? style.paint(Tone::good, fmt::format("B is {:.2f}x faster", speedup))
                    : style.paint(Tone::warning, fmt::format("A is {:.2f}x faster", 1 / speedup));
    if (pair.is_noise()) verdict = style.paint(Tone::faint, "within the noise");
    const bool is_new = std::exchange(previous, pair.a->lesson + pair.a->operation) !=
                        pair.a->lesson + pair.a->operation;
    const std::string name =
        pair.a->name == pair.b->name ? pair.a->name : pair.a->name + " / " + pair.b->name;
    table.push_back({is_new ? printable(pair.a->operation) : "",
                     is_new ? with_commas(pair.a->size) : "", backend_title(pair.a->backend),
                     printable(name), in_seconds(pair.a->seconds.min),
                     in_seconds(pair.b->seconds.min), verdict});
  }
  return fmt::format(
      "{}{}\n{}\n{} in common, {} only in A and {} only in B. Times are the least of each run.\n",
      describe_side("A", a_, style), describe_side("B", b_, style),
      fitted_columns(style, table, "lrllrrl"), counted(pairs_.size(), "timed row"), only_in_a_,
      only_in_b_);
}

std::string BenchComparison::json() const {
  const auto side = [](const Measurement& row) {
    return OrderedJson{{"name", row.name}, {"device", row.device}, {"seconds", row.seconds.min}};
  };
  return document(
      {{"rows", array_of(pairs_,
                         [&](const Pair& pair) {
                           return OrderedJson{
                               {"lesson", pair.a->lesson},  {"operation", pair.a->operation},
                               {"type", pair.a->type},      {"size", pair.a->size},
                               {"role", pair.a->role},      {"backend", pair.a->backend},
                               {"a", side(*pair.a)},        {"b", side(*pair.b)},
                               {"speedup", pair.speedup()}, {"noise", pair.is_noise()}};
                         })},
       {"only_in_a", only_in_a_},
       {"only_in_b", only_in_b_}});
}

}  // namespace lockstep
