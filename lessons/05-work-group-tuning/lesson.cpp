#include "course/lesson.hpp"
#include "plan.hpp"

namespace lockstep::work_group_tuning {

/// The problem: y = a * x + y, on whole numbers so that the answer is exact.
struct SaxpyProblem : SaxpyData {
  explicit SaxpyProblem(Problem& problem)
      : SaxpyData{.n = problem.size.x, .a = static_cast<float>(problem.random.between(2, 9))} {
    const std::vector<float> xs = problem.random.whole<float>(n, 1, 999);
    const std::vector<float> before = problem.random.whole<float>(n, 1, 999);
    x = problem.input("x", xs);
    y = problem.accumulator("y", before);

    std::vector<float> after(n);
    for (std::size_t i = 0; i < n; ++i) after[i] = (a * xs[i]) + before[i];
    Expectation& expectation = problem.expect(y, after);
    const Settings& shape = problem.size.settings;
    if (shape.contains("vectors") && shape.at("vectors") == 1) {
      std::vector<double> without_tail(after.begin(), after.end());
      for (std::size_t i = n - (n % kVectorWidth); i < n; ++i) without_tail[i] = before[i];
      expectation.suspect(without_tail,
                          "That is the tail, which is too short for a vector. The thread that "
                          "gets item `n / 4` must update these floats one by one.");
    }
    problem.numbers["a"] = a;
    problem.bytes_moved = 3.0 * sizeof(float) * static_cast<double>(n);
    problem.flops = 2.0 * static_cast<double>(n);
  }
};

/// The four values of launch.toml.
struct Shape {
  int group_size = 1;
  int items = 1;
  int interleaved = 0;
  int vectors = 0;

  [[nodiscard]] Settings settings() const {
    return {{"group_size", group_size},
            {"items", items},
            {"interleaved", interleaved},
            {"vectors", vectors}};
  }
};

Case sized(std::size_t n, const Shape& shape) { return {.x = n, .settings = shape.settings()}; }

// Goals are counted on whole warps of threads that all have eight items. Every shape gives the
// same answer, so only these counts can tell that a kernel takes the shape that it was asked to.
constexpr std::size_t kGoalSize = 4096;

/// One count divided by another, over all reads and writes of buffers.
double ratio(const Inspection& seen, std::uint64_t SiteCost::* count,
             std::uint64_t SiteCost::* per) {
  const auto total = [&](std::uint64_t SiteCost::* field) {
    return static_cast<double>(seen.total(field, Space::global, Operation::read) +
                               seen.total(field, Space::global, Operation::write));
  };
  return total(count) / total(per);
}

std::string sector_figure(const Inspection& seen) {
  return fmt::format("{:.3g} sectors for each request by a warp",
                     ratio(seen, &SiteCost::cost, &SiteCost::requests));
}

Goal::Outcome takes_runs(const Inspection& seen) {
  // Eight floats fill a sector, so each thread of a warp is in a sector of its own.
  return {ratio(seen, &SiteCost::cost, &SiteCost::requests) > kModelLanes - 1, sector_figure(seen)};
}

Goal::Outcome interleaves(const Inspection& seen) {
  // Eight neighbouring threads share each sector.
  return {ratio(seen, &SiteCost::accesses, &SiteCost::cost) > 7, sector_figure(seen)};
}

Goal::Outcome moves_vectors(const Inspection& seen) {
  double bytes = 0;
  double accesses = 0;
  for (const Operation operation : {Operation::read, Operation::write}) {
    bytes += static_cast<double>(seen.bytes(Space::global, operation));
    accesses += static_cast<double>(seen.total(&SiteCost::accesses, Space::global, operation));
  }
  return {bytes / accesses > 15, fmt::format("{:.3g} bytes in each access", bytes / accesses)};
}

void define(LessonBuilder& lesson) {
  constexpr std::size_t kEstimateSize = 1 << 20;
  lesson.step<SaxpyProblem>({.title = "any group size",
                             .cases = {sized(199, {48}), sized(1, {48}), sized(7, {1}),
                                       sized(255, {256}), sized(257, {256})},
                             .estimate_case = sized(kEstimateSize, {256})},
                            saxpy);

  lesson.step<SaxpyProblem>(
      {.title = "a run of items each",
       .cases = {sized(431, {48, 3}), sized(1, {48, 3}), sized(241, {48, 5}), sized(101, {1, 7})},
       .goal_case = sized(kGoalSize, {256, 8}),
       .goals = {{.description = "that each thread takes a run of items when `interleaved` is 0",
                  .cure = "Its run starts at item `thread * items`.",
                  .measure = takes_runs}},
       .estimate_case = sized(kEstimateSize, {256, 8})},
      saxpy);

  lesson.step<SaxpyProblem>(
      {.title = "interleaved items",
       .cases = {sized(431, {48, 3, 1}), sized(1, {48, 3, 1}), sized(241, {48, 5, 1}),
                 sized(101, {1, 7, 1})},
       .goal_case = sized(kGoalSize, {256, 8, 1}),
       .goals = {{.description = "4 sectors a request when `interleaved` is 1",
                  .cure = "Neighbouring threads must take neighbouring items: start at `thread`, "
                          "and step by the number of threads in the launch.",
                  .measure = interleaves}},
       .estimate_case = sized(kEstimateSize, {256, 8, 1})},
      saxpy);

  // Tails of 3, 1, 2 and 0 floats, and a tail with no vector before it.
  lesson.step<SaxpyProblem>(
      {.title = "four floats at a time",
       .cases = {sized(1019, {48, 1, 0, 1}), sized(577, {48, 3, 0, 1}), sized(1150, {48, 3, 1, 1}),
                 sized(1000, {256, 2, 1, 1}), sized(3, {1, 1, 0, 1})},
       .goal_case = sized(2 * kGoalSize, {256, 8, 1, 1}),
       .goals = {{.description = "16 bytes in each access when `vectors` is 1",
                  .cure = "Load whole vectors from x and y, work on those, and store a whole one.",
                  .measure = moves_vectors}},
       .estimate_case = sized(kEstimateSize, {256, 2, 1, 1})},
      saxpy);

  const std::vector<Shape> shapes{
      {8},              // less than a warp
      {256},            // the textbook kernel
      {256, 1, 0, 1},   // the same with vectors
      {256, 16, 0},     // short runs
      {256, 16, 1},     // the same items, interleaved
      {256, 256, 0},    // long runs
      {256, 256, 1},    // the same items, interleaved: a GPU's shape
      {1, 1024, 0, 1},  // a CPU's shape
  };
  Benchmark benchmark{.operation = "saxpy", .size = {12'000'000}};
  for (const Shape& shape : shapes) benchmark.sweep.push_back(shape.settings());
  lesson.step<SaxpyProblem>({.title = "the shape in launch.toml",
                             .cases = {{4099}, {1}},
                             .large = {{1'000'003}},
                             .benchmark = benchmark},
                            saxpy);
}

const LessonRegistration kRegistration("05-work-group-tuning", define);

}  // namespace lockstep::work_group_tuning
