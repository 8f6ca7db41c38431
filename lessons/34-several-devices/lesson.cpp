#include "box.hpp"
#include "show.hpp"

namespace lockstep::several_devices {

using Values = std::vector<double>;

enum class Halos : std::uint8_t { right, stale, crossed };

/// The first plane of each slab, and then the depth.
using Cuts = std::vector<std::size_t>;

/// The two usual ways to share the planes: the odd ones go to the first ranks, or are spread out.
std::array<Cuts, 2> usual_cuts(const Case& box) {
  const std::size_t ranks = ranks_of(box);
  std::array<Cuts, 2> cuts;
  for (std::size_t rank = 0; rank <= ranks; ++rank) {
    cuts[0].push_back((rank * (box.z / ranks)) + std::min(rank, box.z % ranks));
    cuts[1].push_back(rank * box.z / ranks);
  }
  return cuts;
}

void update_plane(const Case& box, const double* below, const double* own, const double* above,
                  double* next) {
  for (std::size_t y = 0; y < box.y; ++y) {
    for (std::size_t x = 0; x < box.x; ++x) {
      const auto at = [&](std::size_t column, std::size_t row) {
        return own[(row % box.y * box.x) + (column % box.x)];
      };
      const std::size_t i = (y * box.x) + x;
      const double around = at(x + box.x - 1, y) + at(x + 1, y) + at(x, y + box.y - 1) +
                            at(x, y + 1) + below[i] + above[i];
      next[i] = (own[i] / 4) + (around / 8);
    }
  }
}

/// With right halos, the cuts make no difference.
Values spread(const Case& box, const Values& start, const Cuts& cuts, Halos halos) {
  const auto plane = [&](auto& values, std::size_t z) {
    return &values[z % box.z * box.x * box.y];
  };
  Values now = start;
  Values next(now.size());
  for (std::size_t step = 0; step < steps_of(box); ++step) {
    for (std::size_t slab = 0; slab + 1 < cuts.size(); ++slab) {
      const std::size_t first = cuts[slab];
      const std::size_t end = cuts[slab + 1];
      const Values& source = halos == Halos::stale ? start : now;
      const double* lower = plane(source, first + box.z - 1);
      const double* upper = plane(source, end);
      if (halos == Halos::crossed) std::swap(lower, upper);
      for (std::size_t z = first; z < end; ++z) {
        update_plane(box, z == first ? lower : plane(now, z - 1), plane(now, z),
                     z + 1 == end ? upper : plane(now, z + 1), plane(next, z));
      }
    }
    now.swap(next);
  }
  return now;
}

struct HeatProblem {
  explicit HeatProblem(Problem& problem) {
    constexpr int kHottest = 99;
    const Case& box = problem.size;
    const std::vector<float> field =
        problem.random.whole<float>(box.x * box.y * box.z, 1, kHottest);
    const Values start(field.begin(), field.end());
    const double bound = rounding_bound<float>(8.0 * static_cast<double>(steps_of(box)), kHottest);
    // A row of the comparison is a whole plane, so that a failure names the planes that are wrong.
    Expectation& result = problem
                              .expect(declare_files(problem, field),
                                      spread(box, start, {0, box.z}, Halos::right), {bound})
                              .in_rows_of(box.x * box.y);
    if (!problem.is_small()) return;
    const std::string lost =
        "Each row here is a plane, and the last planes are in no rank's share. The depth need not "
        "divide evenly: each share must end where the next begins.";
    // With an exchange, the ring closes round the planes that are left, which spoils those too.
    Case shorter = box;
    shorter.z -= box.z % ranks_of(box);
    Values without_last = spread(shorter, start, {0, shorter.z}, Halos::right);
    std::fill(without_last.begin() + static_cast<std::ptrdiff_t>(box.x * box.y * shorter.z),
              without_last.end(), 0);
    result.suspect(Values(field.size()), lost).suspect(without_last, lost);
    for (const Cuts& cuts : usual_cuts(box)) {
      result
          .suspect(spread(box, start, cuts, Halos::stale),
                   "This is the answer when the halos keep their first values. In every step, "
                   "download the edges, exchange them, and upload the halos.")
          .suspect(spread(box, start, cuts, Halos::crossed),
                   "This is the answer when the two halos change places. The lower halo is the "
                   "upper edge of the rank below. With one or two ranks both messages come from "
                   "the same rank, so give each direction a tag of its own.");
    }
  }
};

std::uint64_t plane_bytes(const Case& box) { return box.x * box.y * sizeof(float); }

Goal::Outcome holds_an_even_share(const Activity& did, const Case& box) {
  const std::size_t most = (box.z + ranks_of(box) - 1) / ranks_of(box);
  // Two copies, each with two halos. One more plane is room for a driver's padding.
  return {
      did.peak_device_bytes < ((2 * (most + 2)) + 1) * plane_bytes(box),
      fmt::format("{} of device memory, where an even share takes at most {}",
                  in_bytes(did.peak_device_bytes), in_bytes(2 * (most + 2) * plane_bytes(box)))};
}

Goal::Outcome sends_only_edges(const Activity& did, const Case& box) {
  return {did.sent_bytes <= 2 * steps_of(box) * plane_bytes(box),
          fmt::format("{} sent in each step", in_bytes(did.sent_bytes / steps_of(box)))};
}

Goal::Outcome hides_the_exchange(const Activity& did, const Case& box) {
  // The first step can do without an exchange.
  return {
      did.kernels_beside_messages + 1 >= steps_of(box),
      fmt::format("{} in flight during an exchange, in {}",
                  counted(did.kernels_beside_messages, "kernel"), counted(steps_of(box), "step"))};
}

void define(LessonBuilder& lesson) {
  const std::vector<std::string> axes{"width", "height", "depth"};
  const Case three_slabs = box_of(37, 7, 11, 3, 3);
  add_program_step<HeatProblem>(
      lesson, {.title = "a slab each", .axes = axes, .cases = {box_of(37, 7, 11, 3, 1)}},
      under_mpirun({{"to give no rank more than an even share, rounded up",
                     "Every step takes as long as the largest share. Spread the planes that are "
                     "left over, one to a rank.",
                     holds_an_even_share}}));
  add_program_step<HeatProblem>(
      lesson,
      {.title = "the halos",
       .axes = axes,
       .cases = {three_slabs, box_of(37, 7, 5, 2, 2), box_of(5, 3, 2, 1, 2)}},
      under_mpirun({{"to send two planes a step",
                     "A neighbour needs only the edge that it touches.", sends_only_edges}}));
  add_program_step<HeatProblem>(
      lesson,
      {.title = "hide the exchange",
       .axes = axes,
       .cases = {three_slabs},
       // The planes are far longer than MPI's eager limit, and the slabs have no interior.
       .large = {box_of(211, 149, 3, 2, 4)}},
      under_mpirun({{"to have a kernel running during each exchange",
                     "The interior needs no halo. Start it after the download of the edges and "
                     "before the exchange, and wait only for the edges.",
                     hides_the_exchange}}));
}

const LessonRegistration kRegistration("34-several-devices", define);
const DemoRegistration kDemo("34-several-devices", demo_of<Show>);

}  // namespace lockstep::several_devices
