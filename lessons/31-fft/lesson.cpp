#include "plan.hpp"
#include "reference.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::fft {

/// Case::x is the number of points in all, so that `bench --size` can change it, and Case::z is n.
Case lines_of(std::size_t count, std::size_t n, const char* kind = "rows", const char* more = "") {
  return {count * n, 1, n, fmt::format("in {} of {}{}", kind, with_commas(n), more)};
}

struct TransformProblem : Transform {
  explicit TransformProblem(Problem& problem) {
    const std::size_t n = problem.size.z > 1
                              ? problem.size.z
                              : std::bit_ceil(std::max<std::size_t>(problem.size.x, 2));
    const std::size_t count = ceil_div(problem.size.x, n);
    lines = contains(problem.size.flavour, "columns") ? columns_of(count, n) : rows_of(n, count);
    direction = contains(problem.size.flavour, "inverse") ? kInverse : kForward;
    const std::vector<float> values = problem.random.uniform<float>(2 * count * n, -1, 1);
    source = problem.input("source", values);
    target = problem.output<float>("target", values.size());
    twiddles = problem.input("twiddles", twiddles_for(n));
    problem.bytes_moved = static_cast<double>(2 * sizeof(float) * values.size());
    // The customary count, whatever the method: 5 n log2 n for each line.
    problem.flops = 5.0 * static_cast<double>(count * n) * std::countr_zero(n);

    const auto points = static_cast<double>(n);
    const double scale = direction == kInverse ? 1 / points : 1;
    const Values wide = as_doubles(values);
    // A line's length is at most sqrt(2 n), and its sums are sqrt(n) times as long.
    Expectation& wanted = problem.expect(target, transformed(wide, lines, direction, scale),
                                         {bound_after(n, std::numbers::sqrt2 * points * scale)});
    if (problem.is_small()) suspect_usual_faults(wanted, wide, scale);
  }

  void suspect_usual_faults(Expectation& wanted, const Values& values, double scale) const {
    const auto n = static_cast<double>(lines.n);
    wanted.suspect(
        transformed(values, lines, -direction, scale),
        "The frequencies are in reverse order, so the twiddles turn the wrong way. The table holds "
        "(cos, sin): the forward transform needs (cos, -sin), and the inverse (cos, sin).");
    if (direction == kInverse) {
      wanted.suspect(transformed(values, lines, direction),
                     fmt::format("Every number is {} times too large. The inverse must be divided "
                                 "by n, once, so that it undoes the forward transform.",
                                 lines.n));
    } else {
      wanted.suspect(transformed(values, lines, direction, 1 / n),
                     "The forward transform was divided by n. Only the inverse is scaled.");
    }
    wanted.suspect(values,
                   "This is the input, unchanged. Do the passes, and store the half of `line` that "
                   "the last one wrote.");
  }
};

struct FilterProblem : Filter {
  explicit FilterProblem(Problem& problem)
      : Filter{.width = problem.size.x, .height = problem.size.y} {
    cutoff = static_cast<float>(std::max<std::size_t>(std::min(width, height) / 8, 2));
    std::vector<float> values(2 * width * height);
    for (std::size_t i = 0; i < values.size(); i += 2)
      values[i] = problem.random.between(0.0F, 1.0F);
    picture = problem.input("picture", values);
    twiddles = problem.input("twiddles", twiddles_for(std::max(width, height)));
    spectrum = problem.output<float>("spectrum", values.size());
    filtered = problem.output<float>("filtered", values.size());

    const Values whole = transformed_both_ways(as_doubles(values), width, height, kForward);
    const Values kept = weakened(whole, true, true);
    // The gain adds some twenty roundings, which is as many as four more passes.
    const double bound = bound_after(16 * width * height, length_of(whole));
    constexpr const char* kNegative =
        "The negative frequencies were taken for high ones, and removed. Column x stands for "
        "min(x, width - x) cycles, and row y for min(y, height - y).";
    problem.expect(spectrum, kept, {bound})
        .in_rows_of(2 * width)
        .suspect(
            whole,
            "The spectrum is right, but has not been filtered. Multiply each element by its gain.")
        .suspect(weakened(whole, false, false), kNegative)
        .suspect(weakened(whole, true, false), kNegative)
        .suspect(weakened(whole, false, true), kNegative)
        .suspect(
            weakened(whole, true, true, 1),
            "The negative frequencies are out by one. The last column is frequency -1, and not 0, "
            "so column x stands for min(x, width - x) cycles. The same goes for the rows.");
    problem
        .expect(filtered, transformed_both_ways(kept, width, height, kInverse),
                {2 * bound / std::sqrt(static_cast<double>(width * height))})
        .in_rows_of(2 * width);
  }

  [[nodiscard]] Values weakened(Values values, bool wraps_across, bool wraps_down,
                                std::size_t out_by = 0) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t x = i / 2 % width;
      const std::size_t y = i / 2 / width;
      const std::size_t across = wraps_across ? std::min(x, width - out_by - x) : x;
      const std::size_t down = wraps_down ? std::min(y, height - out_by - y) : y;
      const double q = static_cast<double>((across * across) + (down * down)) / (cutoff * cutoff);
      values[i] /= 1 + (q * q * q * q);
    }
    return values;
  }
};

constexpr std::size_t kGoalPoints = 256;

Goal::Outcome bytes_written(const Inspection& seen) {
  const double each =
      static_cast<double>(seen.bytes(Space::global, Operation::write)) / kGoalPoints;
  return {each <= 8, fmt::format("{:.3g} bytes written to global memory for each of {} points",
                                 each, kGoalPoints)};
}

void define(LessonBuilder& lesson) {
  lesson.step<TransformProblem>({.title = "one pass a launch",
                                 .cases = {{8}, {2}, {512}},
                                 .large = {{1 << 16}},
                                 .goal_case = {kGoalPoints},
                                 .goals = {Goal::only_showing(bytes_written)},
                                 .estimate_case = Case{1 << 18}},
                                pass_by_pass);

  const Goal write_once{.description = "to write each point to global memory once",
                        .cure = "Keep the line in shared memory from the first pass to the last.",
                        .measure = bytes_written};
  using enum Approach::Target;
  lesson
      .step<TransformProblem>(
          {.title = "whole lines in shared memory",
           .axes = {"points"},
           .cases = {lines_of(3, 8), lines_of(2, 16, "rows", ", inverse"), lines_of(1, 2),
                     lines_of(5, 4, "columns"), lines_of(2, 512, "rows", ", inverse")},
           .large = {lines_of(67, kMaxLength)},
           .tuned_cases = {lines_of(2, kMaxLength)},
           .goal_case = lines_of(1, kGoalPoints),
           .goals = {write_once},
           .benchmark = Benchmark{.operation = "fft",
                                  .size = lines_of(4096, kMaxLength),
                                  .most_elements = 1 << 24},
           .tuned_is_clean = true,
           .estimate_case = lines_of(256, kMaxLength)},
          [](Plan& plan, const Transform& data) { line_by_line(plan, data); })
      .tuned({.name = "for a GPU", .target = gpu}, for_gpu)
      .tuned({.name = "for a CPU", .target = cpu, .backends = {Backend::opencl}}, for_cpu);

  lesson.step<FilterProblem>({.title = "filtering a picture",
                              .axes = {"width", "height"},
                              .cases = {{8, 4}, {2, 2}, {32, 16}},
                              .large = {{128, 64}}},
                             filter_picture);
}

const LessonRegistration kRegistration("31-fft", define);
const DemoRegistration kDemo("31-fft", demo_of<Show>);

}  // namespace lockstep::fft
