#include "plan.hpp"
#include "problems.hpp"
#include "show.hpp"
#include "tuned_plans.hpp"

namespace lockstep::regression {

/// With 16 features, the table is too large for an RTX 3060's cache.
constexpr std::size_t kEstimatedSamples = 128'000;

Case samples_of(std::size_t n, int features, const char* flavour = "") {
  return {.x = n, .flavour = flavour, .settings = {{"features", features}}};
}

Case training_on(std::size_t n, int features, int epochs) {
  return {.x = n, .settings = {{"features", features}, {"epochs", epochs}}};
}

Step forward_step() {
  return {.title = "the forward pass",
          .cases = {samples_of(307, 5), samples_of(1, 1), samples_of(255, 2), samples_of(256, 3),
                    samples_of(257, 19), samples_of(61, 2, kSure)},
          .large = {samples_of(70'001, 7)},
          .estimate_case = samples_of(kEstimatedSamples, 16)};
}

Step gradient_step() {
  const Goal coalesced{
      .description = "no uncoalesced access",
      .cure = "In each round, neighbouring threads should take neighbouring samples.",
      .forbidden = {FindingKind::uncoalesced}};
  return {.title = "the gradient",
          .cases = {samples_of(kChunk + 307, 3, kWhole), samples_of(1, 1, kWhole),
                    samples_of(kChunk - 1, 1, kWhole), samples_of(kChunk + 1, 1, kWhole),
                    samples_of(199, 2)},
          .large = {samples_of(70'001, 7, kWhole)},
          .goal_case = samples_of(kChunk, 2, kWhole),
          .goals = {coalesced},
          .estimate_case = samples_of(kEstimatedSamples, 16)};
}

Step update_step() {
  return {.title = "the update",
          .cases = {samples_of(10'007, 5), samples_of(1, 1), samples_of(5000, 255),
                    samples_of(5000, 256), samples_of(5000, 257)},
          .large = {samples_of(1'000'003, 601)}};
}

Step training_step() {
  return {.title = "training",
          .cases = {training_on(307, 4, 3), training_on(1, 1, 2)},
          .large = {training_on(70'001, 3, 2), training_on(5003, 9, 40)},
          .tuned_cases = {training_on(2100, 2, 2), training_on(131, 17, 2)},
          .benchmark = Benchmark{.operation = "logistic-regression",
                                 .size = training_on(250'000, 16, 10),
                                 .most_elements = 1 << 22},
          .estimate_case = training_on(kEstimatedSamples, 16, 4)};
}

void train_exercise(Plan& plan, const TrainingProblem& p) {
  const Scratch scratch =
      scratch_for(p, [&](std::size_t count) { return plan.scratch<float>(count); });
  train_epochs(plan, p, scratch, TrainingProblem::kDescent, 0, p.curve.size);
}

void define(LessonBuilder& lesson) {
  lesson.step<ForwardProblem>(forward_step(), [](Plan& plan, const auto& p) {
    forward(plan, p.x, p.labels, p.weights, p.errors, p.losses);
  });
  lesson.step<GradientProblem>(gradient_step(), [](Plan& plan, const auto& p) {
    gradient(plan, p.x, p.errors, p.partials);
  });
  lesson.step<UpdateProblem>(update_step(), [](Plan& plan, const auto& p) {
    update(plan, p.partials, p.weights, p.n, p.descent);
  });
  lesson.step<TrainingProblem>(training_step(), train_exercise)
      .tuned({.name = "for a GPU", .target = Approach::Target::gpu},
             [](Plan& plan, const TrainingProblem& p) {
               train_on_gpu(plan, p, TrainingProblem::kDescent);
             })
      .tuned({.name = "for a CPU", .target = Approach::Target::cpu, .backends = {Backend::opencl}},
             [](Plan& plan, const TrainingProblem& p) {
               train_on_cpu(plan, p, TrainingProblem::kDescent);
             });
}

const LessonRegistration kRegistration("22-logistic-regression", define);
const DemoRegistration kDemo("22-logistic-regression", demo_of<Show>);

}  // namespace lockstep::regression
