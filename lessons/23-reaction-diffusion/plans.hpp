#pragma once

// The launches, which the checks and the demo share.

#include "course/lesson.hpp"

namespace lockstep::reaction {

inline constexpr std::uint32_t kTile = 16;

struct Chemicals {
  Array<float> u;
  Array<float> v;
};

/// Some steps of a simulation. `from` is only read, unless it is also `to`, which is allowed if
/// the number of launches is even.
template <class State>
struct Run {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::size_t steps = 0;
  State from;
  State to;

  [[nodiscard]] LaunchShape shape() const { return cover(width, height, {kTile, kTile}); }
};

struct Reaction : Run<Chemicals> {
  float feed = 0;
  float kill = 0;
};

template <class T>
Array<T> spare_for(Plan& plan, Array<T> array) {
  return plan.scratch<T>(array.size);
}

inline Chemicals spare_for(Plan& plan, const Chemicals& both) {
  return {spare_for(plan, both.u), spare_for(plan, both.v)};
}

/// Each launch reads what the one before it wrote. The two buffers take turns in such a way that
/// the last launch writes `run.to`, so nothing is ever copied.
template <class State, class Launch>
void ping_pong(Plan& plan, const Run<State>& run, std::size_t launches, Launch launch) {
  const State spare = launches > 1 ? spare_for(plan, run.to) : run.to;
  State source = run.from;
  for (std::size_t left = launches; left > 0; --left) {
    const State target = left % 2 == 1 ? run.to : spare;
    launch(source, target);
    source = target;
  }
}

inline void record_life(Plan& plan, const Run<Array<std::uint32_t>>& run) {
  const auto kernel = plan.kernel("life");
  ping_pong(plan, run, run.steps, [&](auto cells, auto next) {
    kernel.launch(run.shape(), cells, next, run.width, run.height);
  });
}

inline void record_diffusion(Plan& plan, const Run<Array<float>>& run, float rate) {
  const auto kernel = plan.kernel("diffuse");
  ping_pong(plan, run, run.steps, [&](auto u, auto next) {
    kernel.launch(run.shape(), u, next, run.width, run.height, rate);
  });
}

inline void react(Plan& plan, const Reaction& run, Plan::Launcher kernel, LaunchShape shape,
                  std::size_t launches) {
  ping_pong(plan, run, launches, [&](const Chemicals& old, const Chemicals& next) {
    kernel.launch(shape, old.u, old.v, next.u, next.v, run.width, run.height, run.feed, run.kill);
  });
}

inline void record_once(Plan& plan, const Reaction& run) {
  react(plan, run, plan.kernel("gray_scott"), run.shape(), run.steps);
}

/// `run.steps` must be even. `folder` leads from the plan's own to the kernel's.
inline void record_twice(Plan& plan, const Reaction& run, const std::string& folder = {}) {
  react(plan, run, plan.kernel(folder + "gray_scott_twice", {{"TILE", std::to_string(kTile)}}),
        run.shape(), run.steps / 2);
}

}  // namespace lockstep::reaction
