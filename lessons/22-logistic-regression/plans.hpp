#pragma once

// The launches, which the checks and the demo share.

#include "reference.hpp"

namespace lockstep::regression {

inline constexpr std::uint32_t kGroupSize = 256;
inline constexpr std::uint32_t kItems = 16;
/// The samples that one group of `gradient` adds up.
inline constexpr std::size_t kChunk = std::size_t{kGroupSize} * kItems;

inline Plan::Launcher kernel(Plan& plan, const char* name) {
  return plan.kernel(
      name, {{"GROUP_SIZE", std::to_string(kGroupSize)}, {"ITEMS", std::to_string(kItems)}});
}

inline void forward(const Plan::Launcher& launcher, Array<float> x, Array<float> labels,
                    Array<float> weights, Array<float> errors, Array<float> losses) {
  launcher.launch(cover(labels.size, kGroupSize), x, labels, weights, errors, losses,
                  u32(labels.size), u32(weights.size));
}

inline void gradient(const Plan::Launcher& launcher, Array<float> x, Array<float> errors,
                     Array<float> partials) {
  const std::size_t n = errors.size;
  launcher.launch({{u32(ceil_div(n, kChunk)), u32(x.size / n)}, {kGroupSize}}, x, errors, partials,
                  u32(n));
}

inline void update(const Plan::Launcher& launcher, Array<float> partials, Array<float> weights,
                   std::size_t n, const Descent& descent) {
  launcher.launch(cover(weights.size, kGroupSize), partials, weights, u32(n), u32(weights.size),
                  u32(partials.size / weights.size), descent.rate, descent.decay);
}

/// What training starts from and ends with, all on the device.
struct Model {
  Array<float> x;
  Array<float> labels;
  Array<float> weights;
  /// For each epoch, the losses added up.
  Array<float> curve;

  Model(Problem& problem, const Samples& samples, std::size_t epochs)
      : x(problem.input("x", samples.x)),
        labels(problem.input("labels", samples.labels)),
        weights(problem.output<float>("weights", samples.features())),
        curve(problem.output<float>("curve", epochs)) {}
};

/// Records epochs. The host never waits for a number, so any number of them make one batch.
class Trainer {
 public:
  /// `allocate` gives working memory for a number of floats.
  template <class Allocate>
  Trainer(const Model& model, const Descent& descent, Allocate allocate)
      : model_(model),
        descent_(descent),
        errors_(allocate(model.labels.size)),
        partials_(allocate(model.weights.size * ceil_div(errors_.size, kChunk))),
        losses_{allocate(errors_.size)} {
    while (losses_.back().size > 1)
      losses_.push_back(allocate(ceil_div(losses_.back().size, kGroupSize)));
  }

  /// The epochs from `first` up to `end`.
  void record(Plan& plan, std::size_t first, std::size_t end) const {
    const auto forward_kernel = kernel(plan, "forward");
    const auto gradient_kernel = kernel(plan, "gradient");
    const auto update_kernel = kernel(plan, "update");
    const auto sum = kernel(plan, "sum");
    if (first == 0) plan.zero(model_.weights);
    for (std::size_t epoch = first; epoch < end; ++epoch) {
      forward(forward_kernel, model_.x, model_.labels, model_.weights, errors_, losses_.front());
      gradient(gradient_kernel, model_.x, errors_, partials_);
      update(update_kernel, partials_, model_.weights, errors_.size, descent_);
      for (std::size_t pass = 1; pass < losses_.size(); ++pass) {
        const Array<float> terms = losses_[pass - 1];
        sum.launch(cover(terms.size, kGroupSize), terms, losses_[pass], u32(terms.size));
      }
      plan.copy(losses_.back(), model_.curve.slice(epoch, 1));
    }
  }

 private:
  Model model_;
  Descent descent_;
  Array<float> errors_;
  Array<float> partials_;
  /// Each sample's, then what each pass of `sum` leaves.
  std::vector<Array<float>> losses_;
};

}  // namespace lockstep::regression
