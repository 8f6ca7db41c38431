#pragma once

// `lockstep demo 34`: the learner's program spreads heat across its ranks, and a slice is drawn.

#include <numbers>
#include <numeric>

#include "box.hpp"
#include "course/demo.hpp"

namespace lockstep::several_devices {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : size_(set.whole("size", 64, 16, 192, "the cells along each side of the box")),
        steps_(set.whole("steps", 100, 1, 1000, "how long to run")),
        ranks_(set.whole("ranks", 3, 1, 8, "how many processes share the box")) {}

  void run(Demo& demo) const {
    Problem problem(box_of(size_, size_, size_, ranks_, steps_), demo.seed());
    const std::vector<float> start = hot_ring();
    const Array<float> result = declare_files(problem, start);
    const std::string task = "building, and running on " + counted(ranks_, "rank");
    demo.progress(task, 0, 1);
    const Results results =
        run_host_program(under_mpirun(), demo.device().info(), demo.folder(), problem);
    demo.progress(task, 1, 1);

    const std::vector<float> end(results[result].begin(), results[result].end());
    demo.write_png("start", slice_of(start).picture());
    demo.write_png("slice", slice_of(end).picture());
    demo.write_npy("field", {size_, size_, size_}, end);
    summarise(demo, start, end);
  }

 private:
  /// A cold box with eight hot balls in a ring, each larger than the last. The ring stands upright,
  /// so that it passes through every slab.
  [[nodiscard]] std::vector<float> hot_ring() const {
    const std::size_t side = size_;
    const auto from_middle = [&](std::size_t i) {
      return ((static_cast<double>(i % side) + 0.5) / size_) - 0.5;
    };
    std::vector<float> field(side * side * side);
    for (int ball = 0; ball < 8; ++ball) {
      const double across = 0.3 * std::cos(ball * std::numbers::pi / 4);
      const double up = 0.3 * std::sin(ball * std::numbers::pi / 4);
      const double radius = 0.07 + (0.007 * ball);
      for (std::size_t i = 0; i < field.size(); ++i) {
        const double x = from_middle(i) - across;
        const double y = from_middle(i / side);
        const double z = from_middle(i / side / side) - up;
        if ((x * x) + (y * y) + (z * z) < radius * radius) field[i] = 100;
      }
    }
    return field;
  }

  /// The upright slice through the middle, with plane 0 at the bottom, from 0 to its own hottest.
  [[nodiscard]] Field slice_of(const std::vector<float>& box) const {
    const std::size_t side = size_;
    const std::size_t zoom = 768 / side;
    Field slice{.width = side * zoom, .height = side * zoom};
    for (std::size_t row = 0; row < slice.height; ++row) {
      const std::size_t z = side - 1 - (row / zoom);
      for (std::size_t column = 0; column < slice.width; ++column)
        slice.values.push_back(box[(((z * side) + (side / 2)) * side) + (column / zoom)]);
    }
    slice.high = std::ranges::max(slice.values);
    return slice;
  }

  void summarise(Demo& demo, const std::vector<float>& start, const std::vector<float>& end) const {
    const double kept = std::accumulate(end.begin(), end.end(), 0.0) /
                        std::accumulate(start.begin(), start.end(), 0.0);
    const float hottest = std::ranges::max(end);
    demo.figure("heat_kept", kept);
    demo.figure("hottest", hottest);
    demo.say(fmt::format(
        "After {} on {}, the hottest cell has cooled from 100 to {:.1f}, and the box holds "
        "{:.4f}% of the heat that it began with.",
        counted(steps_, "step"), counted(ranks_, "rank"), hottest, 100 * kept));
    demo.say(fmt::format(
        "The slice is upright, so the slabs lie across it, and no seam should show. In each step a "
        "rank sent {}, for about {} that it updated.",
        in_bytes(2 * sizeof(float) * size_ * size_),
        in_bytes(sizeof(float) * end.size() / ranks_)));
  }

  std::uint32_t size_;
  std::uint32_t steps_;
  std::uint32_t ranks_;
};

}  // namespace lockstep::several_devices
