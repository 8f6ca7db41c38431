#include "model/sample.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <unordered_set>

namespace lockstep::model {
namespace {

// Iterations of a counted loop in the survey, and where even those are too many.
constexpr std::uint32_t kSurveyTrips = 6;
constexpr std::uint32_t kFewestTrips = 2;
constexpr std::uint64_t kMostInside = 48;
constexpr std::uint64_t kMostPrefix = 16;
// What starting a warp costs, in instructions, so that a group with nothing to do still counts.
constexpr double kStartingWork = 16;

struct Pick {
  std::uint64_t group = 0;
  double weight = 1;
};

/// A box of groups: along each axis the first, the last, or all between.
struct Cell {
  std::array<std::uint64_t, 3> first{};
  std::array<std::uint64_t, 3> count{};

  [[nodiscard]] std::uint64_t size() const { return count[0] * count[1] * count[2]; }
};

std::vector<Cell> cells_of(const inspect::Geometry& geometry) {
  std::vector<Cell> cells{{}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t n = geometry.groups[axis];
    std::vector<std::pair<std::uint64_t, std::uint64_t>> parts{{0, 1}};
    if (n > 2) parts.emplace_back(1, n - 2);
    if (n > 1) parts.emplace_back(n - 1, 1);
    std::vector<Cell> finer;
    for (Cell cell : cells) {
      for (const auto& part : parts) {
        std::tie(cell.first[axis], cell.count[axis]) = part;
        finer.push_back(cell);
      }
    }
    cells = std::move(finer);
  }
  return cells;
}

/// About `affordable` groups in rising order, whose weights add up to all the groups.
std::vector<Pick> picks_of(const inspect::Geometry& geometry, std::uint64_t affordable) {
  const std::uint64_t all = geometry.group_count();
  std::vector<Cell> cells = cells_of(geometry);
  const auto [across, down, deep] = geometry.groups;
  std::vector<Pick> picks;
  double spare = 0;
  if (affordable < cells.size()) {
    // The first and the last group are kept, and the largest cell stands for the rest.
    const Cell largest =
        *std::ranges::max_element(cells.begin() + 1, cells.end() - 1, {}, &Cell::size);
    cells = {cells.front(), largest, cells.back()};
    spare = static_cast<double>(all - 2 - largest.size());
  }
  const std::uint64_t inside =
      std::min(kMostInside, affordable - std::min<std::uint64_t>(affordable, cells.size()));
  for (const Cell& cell : cells) {
    const double stands_for = static_cast<double>(cell.size()) + (&cell == &cells[1] ? spare : 0);
    const auto wanted = 1 + static_cast<std::uint64_t>(static_cast<double>(inside) * stands_for /
                                                       static_cast<double>(all));
    const std::uint64_t count =
        all <= std::min(affordable, 2 * kMostInside) ? cell.size() : std::min(cell.size(), wanted);
    for (std::uint64_t i = 0; i < count; ++i) {
      // One in each equal stretch, at places that follow no period of the grid's.
      const double within = std::fmod(0.5 + (static_cast<double>(i) * std::numbers::phi), 1.0);
      std::uint64_t at = count == cell.size()
                             ? i
                             : static_cast<std::uint64_t>((static_cast<double>(i) + within) /
                                                          static_cast<double>(count) *
                                                          static_cast<double>(cell.size()));
      if (count == 1)
        at = (cell.count[0] / 2) +
             (cell.count[0] * ((cell.count[1] / 2) + (cell.count[1] * (cell.count[2] / 2))));
      const std::uint64_t x = cell.first[0] + (at % cell.count[0]);
      const std::uint64_t y = cell.first[1] + (at / cell.count[0] % cell.count[1]);
      const std::uint64_t z = cell.first[2] + (at / cell.count[0] / cell.count[1]);
      picks.push_back({x + (across * (y + (down * z))), stands_for / static_cast<double>(count)});
    }
  }
  std::ranges::sort(picks, {}, &Pick::group);
  return picks;
}

/// A sector's key, with this bit flipped, is that of the other sector that DRAM reads with it.
constexpr std::uint64_t kPartnerBit = 2;

/// Calls `visitor(key)` for each sector. Reading one and writing it have different keys.
template <class Visitor>
void for_each_sector(const LineUse& use, bool reads, Visitor visitor) {
  constexpr std::uint32_t kSectors = kLineBytes / kSectorBytes;
  for (std::uint32_t sector = 0; sector < kSectors; ++sector) {
    if (((use.sectors >> sector) & 1U) != 0)
      visitor((((use.line * kSectors) + sector) * 2) + (reads ? 0 : 1));
  }
}

class Sampler {
 public:
  Sampler(const Listing& listing, const inspect::Geometry& geometry, const GroupSource& source,
          std::uint64_t budget)
      : listing_(listing), geometry_(geometry), source_(source), budget_(budget) {
    for (const Block& block : listing.blocks) {
      double& work = block_work_.emplace_back();
      for (std::uint32_t i = block.first; i < block.end; ++i) work += listing.instructions[i].count;
    }
  }

  std::optional<Sample> take() {
    const std::uint64_t all = geometry_.group_count();
    const std::optional<GroupTrace> pilot = run(0);
    if (!pilot) return std::nullopt;
    const auto affordable =
        std::max<std::uint64_t>(3, budget_ / 4 / std::max<std::uint64_t>(pilot->events, 1));
    if (!survey(picks_of(geometry_, affordable))) {
      std::vector<Pick> first(std::min({all, affordable, kMostPrefix}));
      for (std::size_t i = 0; i < first.size(); ++i)
        first[i] = {i, static_cast<double>(all) / static_cast<double>(first.size())};
      if (!survey(first)) return std::nullopt;
      sample_.is_prefix = true;
    }
    choose_typical();
    find_common_lines();
    find_first_uses();
    sample_.groups_run = groups_run_.size();
    return std::move(sample_);
  }

 private:
  struct Surveyed {
    GroupTrace trace;
    double weight = 0;
    double work = 0;
  };

  std::optional<GroupTrace> run(std::uint64_t group) {
    groups_run_.insert(group);
    std::optional<GroupTrace> trace = source_.run(group, trips_);
    if (trace || trips_ == kFewestTrips) return trace;
    source_.undo();
    trips_ = kFewestTrips;
    return source_.run(group, trips_);
  }

  bool survey(const std::vector<Pick>& picks) {
    source_.undo();
    surveyed_.clear();
    sample_ = {.warp_visits = std::vector<double>(listing_.blocks.size()),
               .thread_visits = std::vector<double>(listing_.blocks.size()),
               .accesses = std::vector<AccessCount>(listing_.instructions.size())};
    for (const Pick& pick : picks) {
      std::optional<GroupTrace> trace = run(pick.group);
      if (!trace) return false;
      Surveyed& added = surveyed_.emplace_back(Surveyed{std::move(*trace), pick.weight});
      count(added);
    }
    find_hottest_atomics();
    return true;
  }

  void count(Surveyed& group) {
    for (const std::vector<Visit>& warp : group.trace.warps) {
      group.work += kStartingWork;
      for (const Visit& visit : warp) {
        group.work += visit.weight * block_work_[visit.block];
        sample_.warp_visits[visit.block] += group.weight * visit.weight;
        sample_.thread_visits[visit.block] += group.weight * visit.weight * visit.lanes;
      }
    }
    for_each_request(
        listing_, group.trace, [&](const Visit& visit, std::uint32_t i, const Request& request) {
          if (request.passes == 0) return;
          const double weight = group.weight * visit.weight;
          AccessCount& sum = sample_.accesses[i];
          sum.space = request.space;
          sum.lanes += weight * visit.lanes;
          sum.requests += weight;
          sum.sectors += weight * request.sectors;
          sum.ideal_sectors += weight * request.ideal_sectors;
          sum.passes += weight * request.passes;
          sum.ideal_passes += weight * request.ideal_passes;
          sum.turns += weight * request.turns;
          group.work +=
              static_cast<double>(visit.weight) * std::max(request.passes, request.sectors);
        });
  }

  /// A sector that several surveyed groups use is taken to be used by those that they stand for.
  void find_hottest_atomics() {
    struct Contention {
      double seen = 0;
      double scaled = 0;
      const Surveyed* first_user = nullptr;
      bool is_shared = false;
    };
    std::map<std::uint64_t, Contention> queues;
    for (const Surveyed& group : surveyed_) {
      for_each_request(
          listing_, group.trace, [&](const Visit& visit, std::uint32_t i, const Request& request) {
            const Instruction& access = listing_.instructions[i];
            if (access.pipe != Pipe::atomic || request.space != Space::global) return;
            // The busiest address is in one of the sectors, and the others have at least a turn
            // each.
            const bool is_combined = access.combines && request.turns == visit.lanes;
            const double turns = is_combined ? 1 : 1 + ((request.turns - 1.0) / request.sectors);
            for (std::uint32_t use = 0; use < request.uses; ++use) {
              for_each_sector(
                  group.trace.uses[request.first_use + use], false, [&](std::uint64_t key) {
                    Contention& queue = queues[key];
                    queue.seen += visit.weight * turns;
                    queue.scaled += group.weight * visit.weight * turns;
                    queue.is_shared |= queue.first_user != nullptr && queue.first_user != &group;
                    queue.first_user = &group;
                  });
            }
          });
    }
    for (const auto& [key, queue] : queues)
      sample_.hottest_atomics =
          std::max(sample_.hottest_atomics, queue.is_shared ? queue.scaled : queue.seen);
  }

  /// Half of the launch's work is in groups that do no more than the typical one.
  void choose_typical() {
    double all_work = 0;
    std::vector<const Surveyed*> order;
    for (const Surveyed& each : surveyed_) {
      all_work += each.weight * each.work;
      order.push_back(&each);
    }
    std::ranges::stable_sort(order, {}, &Surveyed::work);
    auto median = order.begin();
    for (double below = 0; (below += (*median)->weight * (*median)->work) < all_work / 2;) ++median;
    // Of those that do as much, one from the inside of the grid that has many before it.
    const Surveyed* typical = *median;
    for (const Surveyed* each : order) {
      if (std::abs(each->work - (*median)->work) > 0.01 * each->work) continue;
      if (std::pair(each->weight, each->trace.group) >
          std::pair(typical->weight, typical->trace.group))
        typical = each;
    }
    sample_.typical_groups = all_work / typical->work;
    if (order.back()->work > 2 * typical->work) sample_.longest = order.back()->trace;
    sample_.typical = typical->trace;
    sample_.has_cut_loops = std::ranges::any_of(
        surveyed_, [](const Surveyed& each) { return each.trace.cut_depth > 0; });
    lengthen_loops();
  }

  /// Caches need more iterations than counters do to settle.
  void lengthen_loops() {
    const GroupTrace& brief = sample_.typical;
    if (brief.cut_depth == 0 || sample_.is_prefix) return;
    // Warps with few lanes are cheap to run and as dear as any to simulate.
    std::uint64_t steps = brief.requests.size();
    for (const std::vector<Visit>& warp : brief.warps) steps += warp.size();
    const double room = static_cast<double>(budget_) / 8 / static_cast<double>(steps * kModelLanes);
    const auto trips = static_cast<std::uint32_t>(trips_ * std::pow(room, 1.0 / brief.cut_depth));
    if (trips < 2 * trips_) return;
    source_.undo();
    if (std::optional<GroupTrace> longer = source_.run(brief.group, trips)) {
      sample_.typical = std::move(*longer);
      trips_ = trips;
    }
  }

  void find_common_lines() {
    std::unordered_map<std::uint64_t, std::pair<std::size_t, const Surveyed*>> users;
    for (const LineUse& use : sample_.typical.uses) users[use.line];
    for (const Surveyed& group : surveyed_) {
      for (const LineUse& use : group.trace.uses) {
        const auto found = users.find(use.line);
        if (found != users.end() && std::exchange(found->second.second, &group) != &group)
          ++found->second.first;
      }
    }
    for (const auto& [line, seen] : users) {
      if (seen.first > 1 && 4 * seen.first > 3 * surveyed_.size())
        sample_.common_lines.push_back(line);
    }
  }

  /// Calls `visitor(key, first use)` for each sector of global memory, each time that it is used.
  template <class Visitor>
  void for_each_global_sector(const GroupTrace& trace, Visitor visitor) const {
    for_each_request(
        listing_, trace, [&](const Visit& visit, std::uint32_t i, const Request& request) {
          if (request.space != Space::global) return;
          for (std::uint32_t use = 0; use < request.uses; ++use) {
            for_each_sector(trace.uses[request.first_use + use],
                            listing_.instructions[i].pipe == Pipe::load,
                            [&](std::uint64_t key) { visitor(key, FirstUse{i, visit.weight}); });
          }
        });
  }

  /// The neighbours before the typical group along each axis, and then a run of those just before.
  [[nodiscard]] std::vector<std::uint64_t> distances() const {
    const std::uint64_t row = geometry_.groups[0];
    const std::uint64_t plane = row * geometry_.groups[1];
    const std::uint64_t affordable =
        budget_ / 2 / std::max<std::uint64_t>(sample_.typical.events, 1);
    std::vector<std::uint64_t> all{1, row, plane};
    if (affordable > 8) all.insert(all.end(), {row + 1, row - 1, plane + 1, plane + row});
    for (std::uint64_t distance = 2; distance + 8 < affordable && distance <= sample_.typical.group;
         ++distance)
      all.push_back(distance);
    std::erase_if(all, [&](std::uint64_t distance) {
      return distance == 0 || distance > sample_.typical.group;
    });
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }

  void find_first_uses() {
    std::vector<FirstUse>& uses = sample_.first_uses;
    std::unordered_map<std::uint64_t, std::size_t> index;
    for_each_global_sector(sample_.typical, [&](std::uint64_t key, const FirstUse& use) {
      if (index.emplace(key, uses.size()).second) uses.push_back(use);
    });
    bool has_lone_sectors = false;
    for (const auto& [key, i] : index) {
      uses[i].is_alone = uses[i].is_alone_in_group =
          key % 2 == 0 && !index.contains(key ^ kPartnerBit);
      has_lone_sectors |= uses[i].is_alone;
    }
    const std::uint64_t own = sample_.typical.group;
    const auto compare_with = [&](std::uint64_t group) {
      groups_run_.insert(group);
      const std::optional<GroupTrace> other = source_.run(group, trips_);
      if (!other) return false;
      for_each_global_sector(*other, [&](std::uint64_t key, const FirstUse& /*use*/) {
        const auto same = index.find(key);
        if (same != index.end() && group < own && uses[same->second].distance == 0)
          uses[same->second].distance = own - group;
        const auto partner = has_lone_sectors ? index.find(key ^ kPartnerBit) : index.end();
        if (partner != index.end()) uses[partner->second].is_alone = false;
      });
      return true;
    };
    if (sample_.is_prefix) return;
    for (const std::uint64_t distance : distances()) {
      if (!compare_with(own - distance)) return;
    }
    const auto [across, down, deep] = geometry_.groups;
    for (const std::uint64_t distance :
         std::set<std::uint64_t>{1, across, std::uint64_t{across} * down}) {
      if (has_lone_sectors && own + distance < geometry_.group_count())
        compare_with(own + distance);
    }
  }

  const Listing& listing_;
  const inspect::Geometry& geometry_;
  const GroupSource& source_;
  std::uint64_t budget_;
  std::vector<double> block_work_;
  std::uint32_t trips_ = kSurveyTrips;
  std::vector<Surveyed> surveyed_;
  std::unordered_set<std::uint64_t> groups_run_;
  Sample sample_;
};

}  // namespace

std::optional<Sample> take_sample(const Listing& listing, const inspect::Geometry& geometry,
                                  const GroupSource& source, std::uint64_t budget) {
  return Sampler(listing, geometry, source, budget).take();
}

}  // namespace lockstep::model
