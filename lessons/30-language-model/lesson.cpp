#include "plan.hpp"
#include "problems.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::language_model {

Step normalise_step() {
  return {.title = "add and normalise",
          .axes = {"width"},
          .cases = {{151}, {2}, {63}, {64}, {65}, {24, 1, 1, kFlat}},
          .large = {{768}}};
}

constexpr std::size_t kGoalRows = 2;
constexpr std::size_t kGoalColumns = 1024;

/// A row's weights are 64 sectors. `x` is 128, and counts twice if a pair's floats are loaded
/// apart.
Goal::Outcome count_sectors(const Inspection& seen) {
  const std::uint64_t each =
      seen.total(&SiteCost::cost, Space::global, Operation::read) / kGoalRows;
  return {each <= 400,
          fmt::format("{} sectors read for each row (400 are allowed)", with_commas(each))};
}

Step project_step() {
  const Goal coalesced{
      .description = "to coalesce the reads",
      .cure = "In each round, neighbouring threads should take neighbouring pairs of weights.",
      .measure = count_sectors};
  return {.title = "the projection",
          .axes = {"rows", "columns"},
          .cases = {{7, 152}, {13, 24, 1, kWithGelu}, {1, 8}, {3, 128}},
          .large = {{301, 776, 1, kWithGelu}},
          .tuned_cases = {{37, 16}, {5, 904}},
          .goal_case = {kGoalRows, kGoalColumns},
          .goals = {coalesced},
          .estimate_case = Case{768, 768}};
}

Case with_heads(std::size_t x, int heads, int head_size, const char* flavour = "") {
  return {.x = x, .flavour = flavour, .settings = {{"heads", heads}, {"head_size", head_size}}};
}

Step remember_step() {
  return {.title = "the cache",
          .axes = {"position"},
          .cases = {with_heads(5, 3, 8), with_heads(0, 1, 1), with_heads(2, 5, 13, kFull)},
          .large = {with_heads(40, 12, 64)}};
}

/// The goal's case is one full tile of one head. The solution reads a query's float, a key's and a
/// value's for each of its elements.
Goal::Outcome count_reads(const Inspection& seen) {
  const std::uint64_t elements = std::uint64_t{kGroupSize} * kGroupSize;
  const std::uint64_t reads = seen.total(&SiteCost::accesses, Space::global, Operation::read);
  return {reads <= 8 * elements, fmt::format("{} for each element of the keys (8 are allowed)",
                                             counted(ceil_div(reads, elements), "read"))};
}

Step attend_step() {
  // A goal is judged before the large case, on which lavapipe would cut such a thread's loops
  // short.
  const Goal once{.description = "to work out each score once",
                  .cure =
                      "Let thread t work out the score of the tile's position t, and share it "
                      "through `scores`.",
                  .measure = count_reads,
                  .only_as_written = true};
  return {.title = "attention",
          .axes = {"position"},
          .cases = {with_heads(5, 3, 8), with_heads(0, 1, 1), with_heads(137, 2, 5),
                    with_heads(64, 2, 3, kFull), with_heads(70, 1, 4, kLargeScores)},
          .large = {with_heads(1023, 2, 64)},
          .goal_case = with_heads(kGroupSize - 1, 1, kGroupSize),
          .goals = {once},
          .estimate_case = with_heads(255, 12, 64)};
}

Step model_step() {
  return {.title = "the whole model",
          .axes = {"tokens"},
          .cases = {with_heads(2, 2, 4)},
          .large = {with_heads(9, 3, 24)},
          .estimate_case = with_heads(1, 2, 64)};
}

template <class Chosen>
void project_with(Plan& plan, const ProjectProblem& p) {
  Chosen(plan).project(p.linear, p.x, p.y, p.activation);
}

template <class Chosen>
void read_tokens_with(Plan& plan, const ModelProblem& p) {
  p.read_tokens(Chosen(plan));
}

void define(LessonBuilder& lesson) {
  const Approach gpu{.name = "for a GPU", .target = Approach::Target::gpu};
  const Approach cpu{
      .name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}};
  lesson.step<NormaliseProblem>(normalise_step(), [](Plan& plan, const auto& p) {
    Kernels(plan).normalise(p.stream, p.update, p.norm, p.normal);
  });
  lesson.step<ProjectProblem>(project_step(), project_with<Kernels>)
      .tuned(gpu, project_with<GpuKernels>)
      .tuned(cpu, project_with<CpuKernels>);
  lesson.step<RememberProblem>(remember_step(), [](Plan& plan, const auto& p) {
    Kernels(plan).remember(p.qkv, p.cache, p.position);
  });
  lesson.step<AttendProblem>(attend_step(), [](Plan& plan, const auto& p) {
    Kernels(plan).attend(p.qkv, p.cache, p.heads, p.position, p.mixed);
  });
  lesson.step<ModelProblem>(model_step(), read_tokens_with<Kernels>)
      .tuned(gpu, read_tokens_with<GpuKernels>)
      .tuned(cpu, read_tokens_with<CpuKernels>);
}

const LessonRegistration kRegistration("30-language-model", define);
const DemoRegistration kDemo("30-language-model", demo_of<Show>);

}  // namespace lockstep::language_model
