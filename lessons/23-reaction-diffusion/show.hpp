#pragma once

// `lockstep demo 23`: a pattern grows, as an animation.

#include "course/demo.hpp"
#include "plan.hpp"
#include "reference.hpp"
#include "support/errors.hpp"

namespace lockstep::reaction {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : pattern_(set.choice("pattern", {"coral", "spots", "maze", "waves", "life"},
                            "a pair of rates, or the Game of Life")),
        feed_(
            set.real("feed", usual_recipe().feed, 0, 0.12, "the feed rate, if not the pattern's")),
        kill_(
            set.real("kill", usual_recipe().kill, 0, 0.08, "the kill rate, if not the pattern's")),
        size_(set.whole("size", set.emulated() || is_life() ? 128 : 256, 16, 2048,
                        "the cells along each side")),
        steps_(set.whole("steps", is_life() ? 120 : 6000, 1, 1'000'000, "how long to run")),
        frames_(set.whole("frames", 60, 1, 300, "the most pictures in the animation")) {
    if (!is_life()) return;
    if (set.was_set("feed") || set.was_set("kill"))
      throw InputError("the Game of Life has no feed or kill. Leave them out, or change pattern.");
    set.forget({"feed", "kill"});
  }

  void run(Demo& demo) const {
    Problem problem({size_, size_}, demo.seed());
    is_life() ? play_life(demo, problem) : grow_pattern(demo, problem);
  }

 private:
  [[nodiscard]] bool is_life() const { return pattern_ == "life"; }
  [[nodiscard]] std::size_t cells() const { return std::size_t{size_} * size_; }

  [[nodiscard]] Recipe usual_recipe() const {
    const std::map<std::string, Recipe> recipes{{"coral", {0.055, 0.062}},
                                                {"spots", {0.035, 0.064}},
                                                {"maze", {0.029, 0.057}},
                                                {"waves", {0.018, 0.051}},
                                                {"life", {}}};
    return recipes.at(pattern_);
  }

  void play_life(Demo& demo, Problem& problem) const {
    std::vector<std::uint32_t> start(cells());
    for (std::uint32_t& cell : start) cell = problem.random.between(0, 2) == 0 ? 1 : 0;
    const auto board = problem.accumulator("cells", start);
    const auto other = problem.output<std::uint32_t>("other", cells());
    Plan state = demo.plan(problem);
    state.reset();

    film(demo, state, board, 1, "share of cells alive", [&](Plan& plan, std::size_t steps) {
      record_life(plan, {size_, size_, steps, board, steps % 2 == 0 ? board : other});
      if (steps % 2 == 1) plan.copy(other, board);
    });
  }

  void grow_pattern(Demo& demo, Problem& problem) const {
    const Chemicals dish = sow(problem);
    const Chemicals other{problem.output<float>("other_u", cells()),
                          problem.output<float>("other_v", cells())};
    Plan state = demo.plan(problem);
    state.reset();

    film(demo, state, dish.v, 0.42F, "mean of v", [&](Plan& plan, std::size_t steps) {
      record_once(plan, {{size_, size_, steps, dish, steps % 2 == 0 ? dish : other},
                         static_cast<float>(feed_),
                         static_cast<float>(kill_)});
      if (steps % 2 == 0) return;
      plan.copy(other.u, dish.u);
      plan.copy(other.v, dish.v);
    });
    demo.write_npy("u", {size_, size_}, fetch(state, dish.u));
  }

  /// Nothing but u, apart from some ragged drops with v in them.
  [[nodiscard]] Chemicals sow(Problem& problem) const {
    std::vector<float> u(cells(), 1);
    std::vector<float> v(cells(), 0);
    for (std::size_t drop = 0; drop <= cells() / 4000; ++drop) {
      const std::size_t left = problem.random.between(0U, size_);
      const std::size_t top = problem.random.between(0U, size_);
      for (std::size_t k = 0; k < 100; ++k) {
        const std::size_t i = ((top + (k / 10)) % size_ * size_) + ((left + (k % 10)) % size_);
        u[i] = problem.random.between(0.4F, 0.6F);
        v[i] = problem.random.between(0.15F, 0.35F);
      }
    }
    return {problem.accumulator("u", u), problem.accumulator("v", v)};
  }

  /// Runs all the steps, and brings `shown` back from the device only when a frame is due.
  template <class T, class Record>
  void film(Demo& demo, Plan& state, Array<T> shown, float brightest, const std::string& quantity,
            Record record) const {
    const std::size_t frames = std::min(frames_, steps_);
    const std::size_t steps_a_batch = std::clamp<std::size_t>(10'000'000 / cells(), 2, 200);
    Animation animation;
    Series means{.name = quantity};
    std::vector<T> values;
    for (std::size_t frame = 0, done = 0; frame <= frames; ++frame) {
      for (const std::size_t due = steps_ * frame / frames; done < due;) {
        const std::size_t steps = std::min(steps_a_batch, due - done);
        Plan batch = demo.sibling(state);
        record(batch, steps);
        batch.run();
        done += steps;
        demo.progress("stepping", done, steps_);
      }
      values = fetch(state, shown);
      animation.add(resized(values, size_ > 512 ? 512 : 512 / size_ * size_, brightest));
      means.x.push_back(static_cast<double>(done));
      means.y.push_back(std::accumulate(values.begin(), values.end(), 0.0) /
                        static_cast<double>(cells()));
    }

    demo.write_gif("animation", animation);
    demo.write_png("final",
                   resized(values, std::max(1U, 768 / size_) * size_, brightest).picture());
    demo.write_svg("history", {.title = is_life() ? "The Game of Life" : "How far v has spread",
                               .x = {.label = "step", .high = steps_},
                               .y = {.label = quantity, .low = 0},
                               .series = {means}});
    demo.write_csv("history", {{"step", means.x}, {"mean", means.y}});
    demo.write_npy(is_life() ? "cells" : "v", {size_, size_}, values);
    summarise(demo, quantity, means.y.back(), as_doubles(values));
  }

  void summarise(Demo& demo, const std::string& quantity, double mean, const Values& values) const {
    const auto [least, most] = std::ranges::minmax(values);
    demo.figure("mean", mean);
    demo.figure("contrast", most - least);
    demo.say(fmt::format("After {} of {}, the {} is {:.4f}.", counted(steps_, "step"),
                         counted(cells(), "cell"), quantity, mean));
    if (is_life() || most - least >= 0.01) return;
    demo.say(
        "The dish ended up the same all over. Patterns live in a narrow band of rates: start from "
        "one of the named ones, and change kill by 0.001 at a time.");
  }

  template <class T>
  [[nodiscard]] Field resized(const std::vector<T>& values, std::size_t side,
                              float brightest) const {
    Field field{.width = side, .height = side, .high = brightest};
    field.values.reserve(side * side);
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < side; ++x) {
        field.values.push_back(
            static_cast<float>(values[(y * size_ / side * size_) + (x * size_ / side)]));
      }
    }
    return field;
  }

  std::string pattern_;
  double feed_;
  double kill_;
  std::uint32_t size_;
  std::uint32_t steps_;
  std::uint32_t frames_;
};

}  // namespace lockstep::reaction
