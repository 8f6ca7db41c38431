#pragma once

// `lockstep demo 32`: a Voronoi diagram, the scene, and where its lanes work and wait.

#include "course/demo.hpp"
#include "divergence.hpp"
#include "scene.hpp"
#include "voronoi.hpp"

namespace lockstep::marching {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : width_(set.whole("width", set.emulated() ? 480 : 800, 32, 1600,
                         "the pictures' width in pixels")),
        balls_(set.whole("balls", 5, 1, 16, "how many balls lie on the floor")),
        seeds_(set.whole("seeds", 100, 1, 2000, "the seeds of the Voronoi diagram")) {}

  void run(Demo& demo) const {
    draw_voronoi(demo);
    draw_scene(demo);
  }

 private:
  [[nodiscard]] std::size_t height() const { return std::size_t{width_} * 5 / 8; }

  void draw_voronoi(Demo& demo) const {
    Problem problem({width_, height()}, demo.seed());
    const Grid grid(width_, height());
    const Cells sown = grid.sow(problem.random, seeds_);
    const Voronoi data{width_, height(), problem.input("seeds", sown),
                       problem.output<std::int32_t>("nearest", sown.size())};
    Plan plan = demo.plan(problem);
    flood(plan, data);
    plan.reset();
    plan.run();
    const Cells nearest = fetch(plan, data.nearest);
    demo.write_png("voronoi", grid.picture(nearest));
    const std::size_t misled = grid.count_misled(sown, nearest);
    demo.figure("misled_cells", static_cast<double>(misled));
    demo.say(fmt::format("Jump flooding missed the nearest seed in {} of {} cells.",
                         with_commas(misled), with_commas(nearest.size())));
  }

  void draw_scene(Demo& demo) const {
    Problem problem({width_, height()}, demo.seed());
    const Scene scene{scatter_balls(problem.random, balls_)};
    const std::size_t pixels = width_ * height();
    const View view{width_,
                    height(),
                    problem.input("balls", scene.balls),
                    problem.output<float>("depth", pixels),
                    problem.output<std::uint32_t>("steps", pixels),
                    problem.output<float>("light", pixels)};
    Plan first = demo.plan(problem);
    look(first, view);
    first.reset();
    first.run();
    Plan second = demo.sibling(first);
    shade(second, view);
    second.run();

    const Results results = first.download();
    demo.write_png("scene", coloured(scene, view, results));
    demo.write_npy("depth", {view.height, view.width}, fetch(first, view.depth));
    show_divergence(demo, view, fetch(first, view.steps));
  }

  static void show_divergence(Demo& demo, const View& view,
                              const std::vector<std::uint32_t>& steps) {
    const Field counts{.width = view.width,
                       .height = view.height,
                       .values = {steps.begin(), steps.end()},
                       .high = kMostSteps};
    const Divergence patches = divergence_of(steps, view, kWarpWidth);
    const Divergence strips = divergence_of(steps, view, kModelLanes);
    demo.write_png("steps", counts.picture());
    demo.write_png("waiting-8x4", patches.waits.picture());
    demo.write_png("waiting-32x1", strips.waits.picture());
    demo.write_npy("steps", {view.height, view.width}, steps);
    demo.figure("busy_8x4", patches.busy);
    demo.figure("busy_32x1", strips.busy);
    demo.say(
        fmt::format("Going by each ray's steps, the lanes are busy for {:.1f}% of the march in "
                    "warps of 8 x 4 pixels, and for {:.1f}% in warps of 32 x 1.",
                    100 * patches.busy, 100 * strips.busy));
  }

  /// Red, green and blue, of whatever is nearest to `p`.
  static Point paint_at(const Scene& scene, const Point& p) {
    constexpr std::array kPaints{Point{0.9, 0.15, 0.1}, Point{0.1, 0.45, 0.9},
                                 Point{0.15, 0.7, 0.3}, Point{0.6, 0.25, 0.85},
                                 Point{0.95, 0.45, 0.1}};
    const double nearest = scene.distance(p);
    if (Scene::to_ring(p) <= nearest) return {1, 0.75, 0.2};
    for (std::size_t i = 0; i < scene.balls.size() / 4; ++i) {
      if (scene.to_ball(i, p) <= nearest) return kPaints.at(i % kPaints.size());
    }
    const bool is_pale = std::fmod(std::floor(p.x) + std::floor(p.z), 2) == 0;
    return is_pale ? Point{0.8, 0.78, 0.72} : Point{0.5, 0.5, 0.5};
  }

  /// The kernels give the depth and the light. This adds paint, and haze with distance.
  static Picture coloured(const Scene& scene, const View& view, const Results& results) {
    Picture picture{view.width, view.height, 3};
    for (std::size_t i = 0; i < view.depth.size; ++i) {
      const Point ray = ray_through(i, view);
      const double depth = results[view.depth][i];
      const Point sky = Point{0.7, 0.8, 0.92} - (Point{1.4, 1, 0.2} * std::max(ray.y, 0.0));
      const double haze = std::pow(std::min(1.15 * depth / kFar, 1.0), 3);
      const Point surface = paint_at(scene, ray * depth) * results[view.light][i];
      const Point colour = (surface * (1 - haze)) + (sky * haze);
      // A screen's brightness goes roughly with the square of a pixel's value.
      for (const double part : {colour.x, colour.y, colour.z})
        picture.values.push_back(static_cast<float>(std::sqrt(part)));
    }
    return picture;
  }

  std::uint32_t width_;
  std::uint32_t balls_;
  std::uint32_t seeds_;
};

}  // namespace lockstep::marching
