#pragma once

// Inputs, right answers and usual wrong ones.

#include "course/demo.hpp"
#include "plan.hpp"
#include "reference.hpp"

namespace lockstep::reaction {

inline constexpr const char* kEveryLaunch = "compared after every launch";
/// NVIDIA's OpenCL takes a slice as an argument only if it starts at a multiple of 512 bytes.
inline constexpr std::size_t kSliceAlignment = 512;

inline std::size_t steps_of(const Problem& problem) {
  return narrow<std::size_t>(problem.size.settings.at("steps"));
}

/// `solve` gives the answer on a grid. Whatever the rule, these are the usual mistakes at an edge.
template <class Solve>
void suspect_edges(Expectation& wanted, const Grid& grid, Solve solve) {
  using enum Grid::Edges;
  const auto suspect = [&](Grid::Edges wrong, const char* explanation) {
    for (const auto& [sides, ends] : {std::pair{wrong, wrong}, {wrong, wrapped}, {wrapped, wrong}})
      wanted.suspect(solve(Grid(grid.width, grid.height, sides, ends)), explanation);
  };
  suspect(underflowed,
          "Column 0 or row 0 has the wrong neighbour. An unsigned 0 - 1 is 4,294,967,295, so add "
          "the size first: (x + width - 1) % width.");
  suspect(clamped,
          "The edges are clamped, as in lesson 12. Here they wrap round: the last column is to the "
          "left of column 0, and the last row above row 0.");
}

/// Writes NAME-result.png from the last grid in `array`, and NAME-expected.png if there is one.
template <class T>
void illustrate(Problem& problem, const std::string& name, Array<T> array, const Values& expected,
                float brightest) {
  const auto draw = [width = problem.size.x, height = problem.size.y, brightest](auto values) {
    const std::size_t zoom = std::max<std::size_t>(1, 400 / std::max(width, height));
    Field field{.width = width * zoom, .height = height * zoom, .high = brightest};
    for (std::size_t y = 0; y < field.height; ++y) {
      for (std::size_t x = 0; x < field.width; ++x) {
        const auto value = static_cast<float>(values[(y / zoom * width) + (x / zoom)]);
        // An integer that was never written is huge, where a float is NaN.
        field.values.push_back(value > 1e9F ? std::nanf("") : value);
      }
    }
    return field.picture();
  };
  problem.illustrate(name + "-result",
                     [=, cells = problem.size.x * problem.size.y](const Results& results) {
                       return draw(results[array].last(cells));
                     });
  if (expected.empty()) return;
  problem.illustrate(name + "-expected", [=](const Results&) { return draw(std::span(expected)); });
}

struct LifeProblem : Run<Array<std::uint32_t>> {
  explicit LifeProblem(Problem& problem)
      : Run{u32(problem.size.x), u32(problem.size.y), steps_of(problem)} {
    const Grid grid(width, height);
    std::vector<std::uint32_t> cells(grid.cells());
    for (std::uint32_t& cell : cells) cell = problem.random.between(0, 2) == 0 ? 1 : 0;
    from = problem.input("cells", cells);
    to = problem.output<std::uint32_t>("next", cells.size());

    const Values start = as_doubles(cells);
    const Values answer = life(grid, start, steps);
    Expectation& wanted =
        problem.expect(to, std::vector<std::uint32_t>(answer.begin(), answer.end()))
            .in_rows_of(width);
    illustrate(problem, "life", to, answer, 1);
    if (steps > 1) return;

    suspect_edges(wanted, grid, [&](const Grid& wrong) { return life(wrong, start, 1); });
    const auto with = [&](LifeRule rule) { return life(grid, start, 1, rule); };
    wanted
        .suspect(
            with([](bool alive, int others) { return conway(alive, others + (alive ? 1 : 0)); }),
            "Each cell counts itself. Its neighbours are the other eight of the 3 x 3 window.")
        .suspect(with([](bool, int others) { return others == 2 || others == 3; }),
                 "Dead cells with two neighbours come to life. Two only keep a living cell alive.")
        .suspect(with([](bool, int others) { return others == 3; }),
                 "Living cells with two neighbours die. They should live on.");
  }
};

struct DiffusionProblem : Run<Array<float>> {
  float rate;

  explicit DiffusionProblem(Problem& problem)
      : Run{u32(problem.size.x), u32(problem.size.y), steps_of(problem)},
        rate(problem.random.between(0.1F, 0.2F)) {
    const Grid grid(width, height);
    const std::vector<float> us = problem.random.uniform<float>(grid.cells(), 0, 1);
    from = problem.input("u", us);
    to = problem.output<float>("next", us.size());

    // A step takes an average, which passes old errors on and makes none of them larger.
    const double bound = static_cast<double>(steps) * rounding_bound<float>(8, 3);
    const Values start = as_doubles(us);
    const Values answer = diffuse(grid, start, steps, rate);
    Expectation& wanted = problem.expect(to, answer, {bound}).in_rows_of(width);
    illustrate(problem, "diffuse", to, answer, 1);
    if (steps > 1) return;

    suspect_edges(wanted, grid, [&](const Grid& wrong) { return diffuse(wrong, start, 1, rate); });
    wanted
        .suspect(diffuse(grid, start, 1, rate, 0),
                 "Heat flows in and none flows out. The Laplacian is the four neighbours less four "
                 "times the cell itself.")
        .suspect(diffuse(grid, start, 1, rate, 4 + (1 / double{rate})),
                 "This is the change alone. Add the cell's old value to it.");
  }
};

/// One run, or with kEveryLaunch a run for each launch, each writing a grid of its own.
struct ReactionProblem {
  std::vector<Reaction> runs;

  explicit ReactionProblem(Problem& problem, std::size_t steps_a_launch = 1) {
    const Grid grid(problem.size.x, problem.size.y);
    const std::size_t n = grid.cells();
    const std::size_t steps = steps_of(problem);
    const Recipe recipe{problem.random.between(0.025F, 0.035F),
                        problem.random.between(0.055F, 0.06F)};
    std::vector<float> us = problem.random.uniform(n, 0.3F, 0.7F);
    std::vector<float> vs = problem.random.uniform(n, 0.1F, 0.35F);
    const std::size_t count = problem.size.flavour == kEveryLaunch ? steps / steps_a_launch : 1;

    // Spread all over, v would starve in a long run. Drops that straddle the edges grow.
    grid.for_each([&](std::size_t x, std::size_t y, std::size_t i) {
      if (count == 1 || ((x + 3) % 28 < 9 && (y + 3) % 20 < 9)) return;
      us[i] = 1;
      vs[i] = 0;
    });
    Chemicals from{problem.input("u", us), problem.input("v", vs)};
    // Each run's grid is a slice, so there may be a gap before the next one starts.
    const std::size_t stride = round_up(n, kSliceAlignment / sizeof(float));
    const std::size_t length = ((count - 1) * stride) + n;
    const Chemicals all{problem.output<float>("next_u", length),
                        problem.output<float>("next_v", length)};
    for (std::size_t i = 0; i < count; ++i) {
      const Chemicals to{all.u.slice(i * stride, n), all.v.slice(i * stride, n)};
      runs.push_back({{u32(grid.width), u32(grid.height), steps / count, from, to},
                      static_cast<float>(recipe.feed),
                      static_cast<float>(recipe.kill)});
      from = to;
    }
    problem.numbers = {{"steps", steps}, {"feed", recipe.feed}, {"kill", recipe.kill}};
    problem.flops = 24.0 * static_cast<double>(n * steps);
    problem.bytes_moved = 4.0 * sizeof(float) * static_cast<double>(n * steps);

    const std::string name = steps_a_launch == 1 ? "gray_scott" : "gray_scott_twice";
    if (count > 1) {
      problem.require([grid, recipe, each = runs](const Results& results) {
        return first_wrong_launch(grid, recipe, each, results);
      });
      illustrate(problem, name, all.v, {}, 0.4F);
      return;
    }
    const Mixture start{as_doubles(us), as_doubles(vs)};
    const Mixture answer = gray_scott(grid, start, steps, recipe);
    Expectation& u = problem.expect(all.u, answer.u, answer.u_bound).in_rows_of(grid.width);
    Expectation& v = problem.expect(all.v, answer.v, answer.v_bound).in_rows_of(grid.width);
    if (!problem.is_small() || steps > steps_a_launch) return;
    illustrate(problem, name, all.v, answer.v, 0.4F);
    list_suspects(u, v, grid, start, steps, recipe);
  }

 private:
  /// A reaction can magnify rounding errors until they hide anything. So the CPU starts each
  /// launch afresh from what the device had.
  static std::optional<std::string> first_wrong_launch(const Grid& grid, const Recipe& recipe,
                                                       const std::vector<Reaction>& each,
                                                       const Results& results) {
    std::size_t steps = 0;
    for (const Reaction& run : each) {
      const Mixture wanted =
          gray_scott(grid, {as_doubles(results[run.from.u]), as_doubles(results[run.from.v])},
                     run.steps, recipe);
      steps += run.steps;
      for (std::size_t i = 0; i < grid.cells(); ++i) {
        const float u = results[run.to.u][i];
        const float v = results[run.to.v][i];
        if (std::abs(u - wanted.u[i]) <= wanted.u_bound[i] &&
            std::abs(v - wanted.v[i]) <= wanted.v_bound[i]) {
          continue;
        }
        return fmt::format(
            "After step {}, u and v in row {}, column {} should be {:.7g} and {:.7g}, but are {} "
            "and {}. Every launch before it agreed with the CPU.",
            steps, i / grid.width, i % grid.width, wanted.u[i], wanted.v[i], u, v);
      }
    }
    return std::nullopt;
  }

  static void list_suspects(Expectation& u, Expectation& v, const Grid& grid, const Mixture& start,
                            std::size_t steps, const Recipe& recipe) {
    const auto with = [&](const Recipe& wrong) { return gray_scott(grid, start, steps, wrong); };
    const auto on = [&](const Grid& wrong) { return gray_scott(wrong, start, steps, recipe); };
    suspect_edges(u, grid, [&](const Grid& wrong) { return on(wrong).u; });
    suspect_edges(v, grid, [&](const Grid& wrong) { return on(wrong).v; });
    u.suspect(with({recipe.feed, recipe.kill, recipe.dv, recipe.du}).u,
              "u spreads at the rate of v. Use DU for u, and DV for v.");
    v.suspect(with({recipe.feed, recipe.kill, recipe.du, recipe.du}).v,
              "v spreads as fast as u, and then no pattern would form. Use DV for v.")
        .suspect(with({recipe.feed, recipe.kill - recipe.feed}).v,
                 "Only kill * v is taken away. The feed washes v out too: (feed + kill) * v.");

    const Mixture once = gray_scott(grid, start, 1, recipe);
    if (steps == 2) {
      u.suspect(once.u, "This is one step. The second must start from u1 and v1.");
      return;
    }
    Values hasty = once.v;
    for (std::size_t i = 0; i < hasty.size(); ++i)
      hasty[i] += (once.u[i] - start.u[i]) * start.v[i] * start.v[i];
    v.suspect(hasty, "v reacts with the new u. Work out u * v * v once, from the old values.");
  }
};

struct TwiceProblem : ReactionProblem {
  explicit TwiceProblem(Problem& problem) : ReactionProblem(problem, 2) {}
};

}  // namespace lockstep::reaction
