#pragma once

// How Lockstep launches your kernels, in the checks and the demo alike. There are `n` samples, and
// `x` has a row of `n` floats for each feature.

#include "course/lesson.hpp"

namespace lockstep::regression {

inline constexpr std::uint32_t kGroupSize = 256;
inline constexpr std::uint32_t kItems = 16;
/// The samples that one group of `gradient` adds up.
inline constexpr std::size_t kChunk = std::size_t{kGroupSize} * kItems;

using Floats = Array<float>;

struct Descent {
  float rate = 0;
  float decay = 0;
};

inline Plan::Launcher kernel(Plan& plan, const char* name) {
  return plan.kernel(
      name, {{"GROUP_SIZE", std::to_string(kGroupSize)}, {"ITEMS", std::to_string(kItems)}});
}

/// Step 1: one thread for each sample, which has a label, an error and a loss.
inline void forward(Plan& plan, Floats x, Floats labels, Floats weights, Floats errors,
                    Floats losses) {
  const std::size_t n = labels.size;
  kernel(plan, "forward")
      .launch(cover(n, kGroupSize), x, labels, weights, errors, losses, u32(n), u32(weights.size));
}

/// Step 2: a group for each chunk along x and each feature along y. Each leaves one partial sum.
inline void gradient(Plan& plan, Floats x, Floats errors, Floats partials) {
  const std::size_t n = errors.size;
  const LaunchShape shape{.groups = {u32(ceil_div(n, kChunk)), u32(x.size / n)},
                          .group_size = {kGroupSize}};
  kernel(plan, "gradient").launch(shape, x, errors, partials, u32(n));
}

/// Step 3: one thread for each weight.
inline void update(Plan& plan, Floats partials, Floats weights, std::size_t n, Descent descent) {
  const std::size_t features = weights.size;
  kernel(plan, "update")
      .launch(cover(features, kGroupSize), partials, weights, u32(n), u32(features),
              u32(partials.size / features), descent.rate, descent.decay);
}

/// What training starts from and ends with. `curve` has the losses of each epoch, added up.
struct Model {
  Floats x;
  Floats labels;
  Floats weights;
  Floats curve;
};

/// What every epoch uses afresh. `losses` has each sample's, then what each pass of `sum` leaves.
struct Scratch {
  Floats errors;
  Floats partials;
  std::vector<Floats> losses;
};

/// `allocate` makes a buffer for a number of floats.
inline Scratch scratch_for(const Model& model, const std::function<Floats(std::size_t)>& allocate) {
  const std::size_t n = model.labels.size;
  Scratch scratch{.errors = allocate(n),
                  .partials = allocate(model.weights.size * ceil_div(n, kChunk)),
                  .losses = {allocate(n)}};
  while (scratch.losses.back().size > 1) {
    scratch.losses.push_back(allocate(ceil_div(scratch.losses.back().size, kGroupSize)));
  }
  return scratch;
}

/// Step 4: the epochs from `first` up to `end`. The host needs no number, so it never waits.
inline void train_epochs(Plan& plan, const Model& model, const Scratch& scratch, Descent descent,
                         std::size_t first, std::size_t end) {
  const auto& [errors, partials, losses] = scratch;
  if (first == 0) plan.zero(model.weights);
  for (std::size_t epoch = first; epoch < end; ++epoch) {
    forward(plan, model.x, model.labels, model.weights, errors, losses.front());
    gradient(plan, model.x, errors, partials);
    update(plan, partials, model.weights, errors.size, descent);
    for (std::size_t pass = 1; pass < losses.size(); ++pass) {
      const Floats terms = losses[pass - 1];
      kernel(plan, "sum")
          .launch(cover(terms.size, kGroupSize), terms, losses[pass], u32(terms.size));
    }
    plan.copy(losses.back(), model.curve.slice(epoch, 1));
  }
}

}  // namespace lockstep::regression
