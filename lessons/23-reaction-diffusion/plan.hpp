#pragma once

// How Lockstep launches your kernels, in the checks and the demo alike. Every launch has one thread
// for each cell, in square groups.

#include "course/lesson.hpp"

namespace lockstep::reaction {

inline constexpr std::uint32_t kTile = 16;

/// Two grids, each stored row by row.
struct Chemicals {
  Array<float> u;
  Array<float> v;
};

/// Some steps of a simulation, whose `State` is one grid or both Chemicals. `from` is only read,
/// unless it is also `to`, which is allowed if the number of launches is even.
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

/// The second buffer of the ping-pong, which never leaves the device.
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

/// Step 1: a launch for each generation.
inline void record_life(Plan& plan, const Run<Array<std::uint32_t>>& run) {
  const auto kernel = plan.kernel("life");
  ping_pong(plan, run, run.steps, [&](auto cells, auto next) {
    kernel.launch(run.shape(), cells, next, run.width, run.height);
  });
}

/// Step 2: a launch for each step in time.
inline void record_diffusion(Plan& plan, const Run<Array<float>>& run, float rate) {
  const auto kernel = plan.kernel("diffuse");
  ping_pong(plan, run, run.steps, [&](auto u, auto next) {
    kernel.launch(run.shape(), u, next, run.width, run.height, rate);
  });
}

/// Both Gray-Scott kernels take the same arguments.
inline void react(Plan& plan, const Reaction& run, Plan::Launcher kernel, std::size_t launches) {
  ping_pong(plan, run, launches, [&](const Chemicals& old, const Chemicals& next) {
    kernel.launch(run.shape(), old.u, old.v, next.u, next.v, run.width, run.height, run.feed,
                  run.kill);
  });
}

/// Step 3: a launch for each step in time, which updates both chemicals.
inline void record_once(Plan& plan, const Reaction& run) {
  react(plan, run, plan.kernel("gray_scott"), run.steps);
}

/// Step 4 needs half as many launches, so `run.steps` must be even.
inline void record_twice(Plan& plan, const Reaction& run) {
  const auto kernel = plan.kernel("gray_scott_twice", {{"TILE", std::to_string(kTile)}});
  react(plan, run, kernel, run.steps / 2);
}

}  // namespace lockstep::reaction
