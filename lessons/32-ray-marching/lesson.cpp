#include "divergence.hpp"
#include "plan.hpp"
#include "scene.hpp"
#include "show.hpp"
#include "voronoi.hpp"

namespace lockstep::marching {

struct FloodProblem : Voronoi {
  explicit FloodProblem(Problem& problem)
      : Voronoi{.width = problem.size.x, .height = problem.size.y} {
    const Grid grid(width, height);
    const Cells sown = grid.sow(problem.random, problem.size.z);
    seeds = problem.input("seeds", sown);
    nearest = problem.output<std::int32_t>("nearest", sown.size());
    problem.expect(nearest, grid.flooded(sown, {}))
        .in_rows_of(width)
        .suspect(as_doubles(grid.flooded(sown, {.asks_itself = false})),
                 "A cell forgets the seed that it already has. It is one of the nine to be asked.")
        .suspect(as_doubles(grid.flooded(sown, {.jumps = false})),
                 "The seeds spread by only one cell in each pass. The neighbours to ask are `jump` "
                 "cells away.");
    problem.illustrate("voronoi", [grid, found = nearest](const Results& results) {
      return grid.picture(results[found]);
    });
  }
};

/// Every ray hits at once, at a point where the distance has no slope.
constexpr const char* kInside = "with the eye at the centre of a ball";

/// Several times what rounding can do to a distance in floats, anywhere within kFar.
constexpr double kDistanceError = 2e-5;

std::vector<float> balls_for(Problem& problem) {
  std::vector<float> balls = scatter_balls(problem.random, problem.size.z);
  if (problem.size.flavour == kInside)
    std::ranges::copy(std::array{0.0F, 0.0F, 0.0F, 0.5F}, balls.begin());
  return balls;
}

/// A ray that grazes something may hit it on one device and miss it on another. So each is marched
/// with rounding against it and with rounding for it, and anything between is right.
struct LookProblem : View {
  explicit LookProblem(Problem& problem) : View{.width = problem.size.x, .height = problem.size.y} {
    const std::vector<float> values = balls_for(problem);
    balls = problem.input("balls", values);
    depth = problem.output<float>("depth", width * height);
    steps = problem.output<std::uint32_t>("steps", width * height);

    const std::vector<Trip> late = trips_in({values, -kDistanceError});
    const std::vector<Trip> early = trips_in({values, kDistanceError});
    std::vector<double> middles;
    std::vector<double> bounds;
    for (std::size_t i = 0; i < late.size(); ++i) {
      middles.push_back((late[i].t + early[i].t) / 2);
      bounds.push_back((std::abs(late[i].t - early[i].t) / 2) + (2 * kNear));
    }
    Expectation& wanted = problem.expect(depth, middles, bounds).in_rows_of(width);
    if (width * height < 1000) suspect_usual_faults(wanted, values);
    require_steps(problem, late, early);

    problem.remark([view = View(*this)](const Results& results) {
      return fmt::format(
          "in warps of 8 x 4 pixels, the lanes would be busy for {:.0f}% of the march",
          100 * divergence_of(results[view.steps], view, kWarpWidth).busy);
    });
  }

  [[nodiscard]] std::vector<Trip> trips_in(const Scene& scene) const {
    std::vector<Trip> trips(width * height);
    for (std::size_t i = 0; i < trips.size(); ++i)
      trips[i] = scene.march({}, ray_through(i, *this));
    return trips;
  }

  void suspect_usual_faults(Expectation& wanted, const std::vector<float>& values) const {
    const auto depths_in = [&](const Scene& scene) {
      std::vector<double> depths;
      for (const Trip& trip : trips_in(scene)) depths.push_back(trip.t);
      return depths;
    };
    wanted
        .suspect(depths_in({}),
                 "The balls are missing. The distance to one is the distance to its centre, less "
                 "its radius.")
        .suspect(depths_in({.balls = values, .has_ring = false}),
                 "The ring is missing. ring(p) is one of the distances to take the least of.")
        .suspect(depths_in({.balls = values, .has_floor = false}),
                 "The floor is missing. It lies where y is -1, so the distance to it is p.y + 1.")
        .suspect(
            depths_in({.balls = values, .misses_end_at_far = false}),
            "A ray that hits nothing keeps the t at which it stopped. Set t to FAR after the loop.")
        .suspect(std::vector<double>(width * height),
                 "The rays do not move. Add the scene's distance to t until that distance is below "
                 "NEAR.");
  }

  void require_steps(Problem& problem, const std::vector<Trip>& late,
                     const std::vector<Trip>& early) const {
    problem.require(
        [late, early, view = View(*this)](const Results& results) -> std::optional<std::string> {
          for (std::size_t i = 0; i < late.size(); ++i) {
            const std::uint32_t got = results[view.steps][i];
            const bool is_certain =
                late[i].steps == early[i].steps && std::abs(late[i].t - early[i].t) < 10 * kNear;
            if (is_certain ? got == late[i].steps : got <= kMostSteps) continue;
            return fmt::format(
                "The depths are right, but the ray of row {}, column {} should take {} steps, and "
                "took {}. Count a step each time that the ray moves, and stop at a hit, at FAR or "
                "at MOST_STEPS, whichever comes first.",
                i / view.width, i % view.width, late[i].steps, got);
          }
          return std::nullopt;
        });
  }
};

struct ShadeProblem : View {
  explicit ShadeProblem(Problem& problem)
      : View{.width = problem.size.x, .height = problem.size.y} {
    const Scene scene{balls_for(problem)};
    std::vector<float> depths(width * height);
    std::vector<double> right(depths.size(), 1);
    std::vector<double> all_lit = right;
    std::vector<double> all_dark = right;
    std::vector<double> bounds(depths.size());
    for (std::size_t i = 0; i < depths.size(); ++i) {
      depths[i] = static_cast<float>(scene.march({}, ray_through(i, *this)).t);
      if (depths[i] >= kFar) continue;
      const Point p = ray_through(i, *this) * depths[i];
      const Point slope = scene.slope(p);
      const Point normal = slope.unit();
      right[i] = light_on(normal, scene.is_in_shadow(p, normal));
      all_lit[i] = light_on(normal, false);
      all_dark[i] = light_on(normal, true);
      // Dividing by a small slope magnifies the distances' errors.
      bounds[i] = slope.length() == 0 ? 1e-6 : 2 * kDistanceError / slope.length();
      if (is_at_shadows_edge(scene, p, normal)) bounds[i] += all_lit[i] - all_dark[i];
    }
    balls = problem.input("balls", scene.balls);
    depth = problem.input("depth", depths);
    light = problem.output<float>("light", depths.size());
    problem.expect(light, right, bounds)
        .in_rows_of(width)
        .suspect(all_lit,
                 "Nothing casts a shadow. March from the surface towards the sun: if that ray hits "
                 "anything, there is no sunlight.")
        .suspect(all_dark,
                 "Surfaces that face the sun get no sunlight. If their rays to the sun start on "
                 "the surface, they hit it at once: start at p + normal * LIFT.");
    problem.illustrate("light", [view = View(*this)](const Results& results) {
      return Picture{
          view.width, view.height, 1, {results[view.light].begin(), results[view.light].end()}};
    });
  }

  /// The normal's error moves the ray's start, so this allows more than a distance's error.
  static bool is_at_shadows_edge(const Scene& scene, const Point& p, const Point& normal) {
    return Scene{scene.balls, -5 * kDistanceError}.is_in_shadow(p, normal) !=
           Scene{scene.balls, 5 * kDistanceError}.is_in_shadow(p, normal);
  }
};

void define(LessonBuilder& lesson) {
  lesson.step<FloodProblem>({.title = "jump flooding",
                             .axes = {"width", "height", "seeds"},
                             .cases = {{21, 13, 5}, {1, 1, 1}, {16, 8, 1}, {3, 33, 9}},
                             .large = {{211, 139, 40}}},
                            flood);

  const std::vector<std::string> axes{"width", "height", "balls"};
  // The first case has one ball, since the inspector follows an endless march for a long way.
  lesson.step<LookProblem>({.title = "marching",
                            .axes = axes,
                            .cases = {{2, 2, 1}, {21, 13, 3}},
                            .large = {{123, 77, 5}}},
                           look);
  lesson.step<ShadeProblem>({.title = "light and shadow",
                             .axes = axes,
                             .cases = {{21, 13, 3}, {3, 2, 2, kInside}},
                             .large = {{123, 77, 5}}},
                            shade);
}

const LessonRegistration kRegistration("32-ray-marching", define);
const DemoRegistration kDemo("32-ray-marching", demo_of<Show>);

}  // namespace lockstep::marching
