#include "baselines/baseline.hpp"

namespace lockstep::bench::reaction {

struct Chemicals {
  float* u;
  float* v;
};

struct Dish {
  std::size_t width;
  std::size_t height;
  float feed;
  float kill;
};

/// Only the two ends of a row wrap round, so the rest of it vectorises.
LOCKSTEP_NATIVE_VECTORS void step_row(Dish dish, Chemicals old, Chemicals next, std::size_t y) {
  const std::size_t above = (y + dish.height - 1) % dish.height * dish.width;
  const std::size_t row = y * dish.width;
  const std::size_t below = (y + 1) % dish.height * dish.width;
  const auto step_cell = [=](std::size_t x, std::size_t left,
                             std::size_t right) __attribute__((always_inline)) {
    const float u = old.u[row + x];
    const float v = old.v[row + x];
    const float around_u =
        old.u[row + left] + old.u[row + right] + old.u[above + x] + old.u[below + x];
    const float around_v =
        old.v[row + left] + old.v[row + right] + old.v[above + x] + old.v[below + x];
    next.u[row + x] = u + 0.16F * (around_u - 4 * u) - u * v * v + dish.feed * (1 - u);
    next.v[row + x] = v + 0.08F * (around_v - 4 * v) + u * v * v - (dish.feed + dish.kill) * v;
  };
  const std::size_t last = dish.width - 1;
  // The first loop is short, so that the second starts on a cache line.
  const std::size_t aligned = std::clamp<std::size_t>(last, 1, 16);
  step_cell(0, last, 1 % dish.width);
#pragma omp simd
  for (std::size_t x = 1; x < aligned; ++x) step_cell(x, x - 1, x + 1);
#pragma omp simd
  for (std::size_t x = aligned; x < last; ++x) step_cell(x, x - 1, x + 1);
  step_cell(last, (2 * last) % dish.width, 0);
}

void simulate(const HostData& data, bool in_parallel) {
  const Problem& problem = data.problem();
  const Dish dish{problem.size.x, problem.size.y, static_cast<float>(problem.numbers.at("feed")),
                  static_cast<float>(problem.numbers.at("kill"))};
  const auto steps = static_cast<std::size_t>(problem.numbers.at("steps"));
  const auto array = [&](const char* name) { return data.array<float>(name).data(); };
  // Kept from run to run, as a device's spare buffers are.
  static Mapping spare;
  const std::size_t cells = dish.width * dish.height;
  if (spare.size() != 2 * cells * sizeof(float)) spare = Mapping(2 * cells * sizeof(float));
  const std::array<Chemicals, 2> targets{
      {{spare.as<float>(), spare.as<float>() + cells}, {array("next_u"), array("next_v")}}};
  const Chemicals start{array("u"), array("v")};

#pragma omp parallel if (in_parallel)
  for (std::size_t left = steps; left > 0; --left) {
    const Chemicals old = left == steps ? start : targets.at((left + 1) % 2);
#pragma omp for schedule(static)
    for (std::size_t y = 0; y < dish.height; ++y) step_row(dish, old, targets.at(left % 2), y);
  }
}

const BaselineRegistration kRegistration{
    {"gray-scott", "serial", [](const HostData& data) { simulate(data, false); }},
    {"gray-scott", "OpenMP", [](const HostData& data) { simulate(data, true); }},
};

}  // namespace lockstep::bench::reaction
