#include <numeric>

#include "course/host_program.hpp"
#include "plan.hpp"

namespace lockstep::batches_and_async {

/// One round: each value becomes the mean of itself, counted twice, and its neighbours on a ring.
std::vector<double> smoothed(const std::vector<double>& x) {
  const std::size_t n = x.size();
  std::vector<double> y(n);
  for (std::size_t i = 0; i < n; ++i) y[i] = (x[(i + n - 1) % n] + (2 * x[i]) + x[(i + 1) % n]) / 4;
  return y;
}

/// The problem: `y` is `x` after some rounds of smoothing, and `total` is the sum of `x`.
struct SmoothProblem {
  explicit SmoothProblem(Problem& problem) {
    // Whole numbers, so that the total is exact in any order.
    const std::vector<float> x = problem.random.whole<float>(problem.size.x, -9, 9);
    const std::size_t rounds = problem.size.y;
    std::vector<double> y(x.begin(), x.end());
    for (std::size_t round = 1; round < rounds; ++round) y = smoothed(y);

    const Outputs outputs = declare_files(problem, x);
    const double bound = rounding_bound<float>(3.0 * static_cast<double>(rounds), 9);
    problem.expect(outputs.y, smoothed(y), {bound})
        .suspect(y,
                 "This is the answer one round early. Download the buffer that was written last.");
    problem.expect(outputs.total, {std::accumulate(x.begin(), x.end(), 0.0F)});
  }
};

std::vector<std::string> rounds_of(const Case& size) { return command_line(size.y); }

void define(LessonBuilder& lesson) {
  const ProgramGoal no_early_wait{
      "for the host to wait only after it has launched the last round",
      "The device can keep the commands in order by itself: with an event between two queues or "
      "streams, and with barriers in Vulkan.",
      [](const Activity& did, const Case&) {
        return Goal::Outcome{did.early_waits == 0, fmt::format("{}, with {} before the last",
                                                               counted(did.kernels, "kernel"),
                                                               counted(did.early_waits, "wait"))};
      }};
  const ProgramGoal sent_together{
      "to send the commands together",
      "Issue all of them first. Then flush each OpenCL queue once, or submit one Vulkan command "
      "buffer.",
      [](const Activity& did, const Case&) {
        return Goal::Outcome{did.submissions <=
                             (did.backend == Backend::vulkan ? 1 : did.queues_used)};
      }};
  const ProgramGoal host_works{
      "for the host to write total.bin while the device is busy",
      "Do that after all the rounds have been sent to the device, and before you wait for them.",
      [](const Activity& did, const Case&) {
        return Goal::Outcome{did.opened_while_busy.contains("total.bin")};
      }};
  const ProgramGoal limited_wait{
      "to wait with a time limit",
      "Ask an event whether it is complete until a deadline passes, or give `waitForFences` the "
      "limit in nanoseconds.",
      [](const Activity& did, const Case&) { return Goal::Outcome{did.waited_with_limit}; }};

  add_program_step<SmoothProblem>(
      lesson,
      {.title = "one batch", .axes = {"n", "rounds"}, .cases = {{10'007, 8}, {1, 1}, {65, 5}}},
      {.arguments = rounds_of, .goals = {no_early_wait, sent_together}, .shows_timeline = true});
  add_program_step<SmoothProblem>(lesson,
                                  {.title = "work while you wait",
                                   .axes = {"n", "rounds"},
                                   .cases = {{4099, 3}},
                                   .large = {{250'007, 21}}},
                                  {.arguments = rounds_of, .goals = {host_works, limited_wait}});
}

const LessonRegistration kRegistration("17-batches-and-async", define);

}  // namespace lockstep::batches_and_async
