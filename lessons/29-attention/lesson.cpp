#include "course/lesson.hpp"
#include "plan.hpp"
#include "problems.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::attention {

constexpr std::size_t kBlendGoalTokens = 16;
constexpr std::size_t kTileGoalTokens = 2 * std::size_t{kTile};

Goal::Outcome count_score_reads(const Inspection& inspection) {
  const std::uint64_t reads =
      inspection.total(&SiteCost::accesses, Space::global, Operation::read, "scores");
  const double each = static_cast<double>(reads) / (kBlendGoalTokens * kHeadSize);
  return {each <= kBlendGoalTokens,
          fmt::format("a thread makes {:.3g} reads of a row of {} scores", each, kBlendGoalTokens)};
}

/// Each query once, and three tiles each of keys and values, come to 4 rows for each query.
Goal::Outcome count_rows_read(const Inspection& inspection) {
  const double rows = static_cast<double>(inspection.bytes(Space::global, Operation::read)) /
                      (sizeof(float) * kHeadSize * kTileGoalTokens);
  return {rows <= 4.5, fmt::format("with {} tokens, {:.3g} rows of `q`, `k` and `v` are read from "
                                   "global memory for each query",
                                   kTileGoalTokens, rows)};
}

Step attention_step(std::string title, std::size_t goal_tokens, Goal goal, std::string operation) {
  return {.title = std::move(title),
          .axes = {"tokens"},
          .cases = {sequence(1, 1, kAlone), sequence(70, 2), sequence(1, 1),
                    sequence(9, 1, kFarScores)},
          .large = {sequence(kTile, 1), sequence(211, 3)},
          .goal_case = sequence(goal_tokens, 1),
          .goals = {std::move(goal)},
          // With twice the tokens, the lesson's kernel could pass lavapipe's limit on loops.
          .benchmark = Benchmark{.operation = std::move(operation),
                                 .size = sequence(512, 24, "24 heads"),
                                 .most_elements = 1 << 20},
          .estimate_case = sequence(256, 8, "8 heads")};
}

void define(LessonBuilder& lesson) {
  lesson.step<ScoreProblem>(
      {.title = "masked scores",
       .axes = {"tokens"},
       .cases = {sequence(21, 2), sequence(1, 1), sequence(16, 1)},
       .large = {sequence(211, 3)},
       .estimate_case = sequence(256, 8, "8 heads")},
      [](Plan& plan, const ScoreProblem& posed) { score(plan, posed, posed.scores); });

  const Goal one_pass{.description = "for each thread to read its row of scores once",
                      .cure = "Keep a running maximum, and rescale both sums whenever it rises.",
                      .measure = count_score_reads};
  lesson.step<AttentionProblem>(
      attention_step("a running blend", kBlendGoalTokens, one_pass, "attention-stored"),
      through_memory);

  const Goal share_tiles{
      .description = "to read at most 4.5 rows from global memory for each query",
      .cure =
          "Take keys and values from the tiles, and stop after the tile that holds the group's own "
          "queries: the later ones are all masked.",
      .measure = count_rows_read};
  using enum Approach::Target;
  lesson
      .step<AttentionProblem>(
          attention_step("attention in tiles", kTileGoalTokens, share_tiles, "attention"), in_tiles)
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {Backend::opencl}}, for_cpu);
}

const LessonRegistration kRegistration("29-attention", define);
const DemoRegistration kDemo("29-attention", demo_of<Show>);

}  // namespace lockstep::attention
