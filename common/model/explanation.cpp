#include "model/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::model {
namespace {

// A unit that is busier than this is the bound. Below it, warps mostly wait for results.
constexpr double kSaturated = 0.66;
constexpr double kWorthwhile = 0.9;

std::vector<Unit> units_of(const LaunchTime& time) {
  // L1 and shared memory are one piece of hardware, which goes by the name of its greater use.
  std::vector<Unit> units{{"memory", {kMemory}},
                          {"l2", {time.busy(kL2Read) > time.busy(kL2Write) ? kL2Read : kL2Write}},
                          {time.busy(kShared) > time.busy(kL1) ? "shared" : "l1", {kL1, kShared}},
                          {"float", {kSingle}},
                          {"double", {kTwice}},
                          {"integer", {kInteger}},
                          {"special", {kSpecial}},
                          {"tensor", {kTensor}},
                          {"issue", {kIssue}}};
  for (Unit& unit : units) {
    for (const Resource resource : unit.resources) unit.busy += time.busy(resource);
  }
  return units;
}

double active_lanes(const LaunchEstimate& estimate) {
  return estimate.counter("thread_instructions") /
         std::max(1.0, estimate.counter("warp_instructions"));
}

std::string unit_in_words(const Unit& unit, const LaunchEstimate& estimate, const Vocabulary& say) {
  const auto bytes = [&](const char* read, const char* written) {
    return in_bytes(static_cast<std::uint64_t>(estimate.counter(read) + estimate.counter(written)));
  };
  const auto each = [&](const std::string& space, const std::string& cost) {
    const auto all = [&](const std::string& what) {
      return estimate.counter(space + "_load_" + what) +
             estimate.counter(space + "_store_" + what) +
             estimate.counter(space + "_atomic_" + what);
    };
    return all(cost) / std::max(1.0, all("requests"));
  };
  if (unit.word == "memory")
    return fmt::format("the card's memory, which moves {} in a launch",
                       bytes("memory_read_bytes", "memory_write_bytes"));
  if (unit.word == "l2") {
    return unit.resources[0] == kL2Read
               ? fmt::format("reads from the L2 cache, which serves {} in a launch",
                             bytes("l2_read_bytes", ""))
               : fmt::format("writes to the L2 cache, which takes {} of sectors in a launch",
                             bytes("l2_write_bytes", ""));
  }
  if (unit.word == "l1")
    return fmt::format("loads and stores through the L1 cache, at {:.1f} sectors a request",
                       each("global", "sectors"));
  if (unit.word == "shared")
    return fmt::format("{}, at {:.1f} passes a request", say.shared_memory,
                       each("shared", "passes"));
  if (unit.word == "special") return "the units for divisions, roots, exponentials and conversions";
  if (unit.word == "tensor") return "the tensor cores";
  if (unit.word == "issue")
    return "the number of instructions, of which a scheduler issues one a cycle";
  return fmt::format("arithmetic on {}s", unit.word);
}

std::string why_waiting(const LaunchEstimate& estimate, const Card& card,
                        const SampledLaunch& launch) {
  const Vocabulary& say = words(launch.code->backend);
  if (launch.sample.typical_groups + 0.5 < card.multiprocessors) {
    return fmt::format("only {:.0f} of its {:.0f} multiprocessors {} work",
                       launch.sample.typical_groups, card.multiprocessors,
                       launch.sample.typical_groups < 1.5 ? "has" : "have");
  }
  if (active_lanes(estimate) < kModelLanes / 4.0)
    return fmt::format("on average only {:.1f} of a {}'s {} lanes work", active_lanes(estimate),
                       say.warp, kModelLanes);
  const double filled = estimate.occupancy.share * std::min(1.0, estimate.occupancy.waves);
  if (filled < 0.5)
    return fmt::format("it holds only {:.0f}% of the {}s that it could", 100 * filled, say.warp);
  return fmt::format("each {} has too little in flight between its waits", say.thread);
}

class Adviser {
 public:
  Adviser(const LaunchEstimate& estimate, const Card& card, const SampledLaunch& launch,
          const LaunchTime& time)
      : estimate_(estimate),
        card_(card),
        launch_(launch),
        time_(time),
        say_(words(launch.code->backend)),
        best_{.seconds = kWorthwhile * time.seconds} {}

  Change run() {
    try_coalescing(Pipe::load);
    try_coalescing(Pipe::store);
    try_padding();
    try_floats();
    try_fewer_atomics();
    try_more_threads();
    // The rest ask for another algorithm, so a plain fault that gains as much comes first.
    if (!best_.advice.empty()) best_bar_ = 0.7;
    try_occupancy();
    try_reuse();
    try_more_in_flight();
    return best_.advice.empty() ? Change{} : best_;
  }

 private:
  void offer(const Place& place, double seconds, std::string advice) {
    if (seconds < best_bar_ * best_.seconds) best_ = {place, std::move(advice), seconds};
  }

  [[nodiscard]] Place hottest_line() const {
    return estimate_.lines.empty() ? Place{} : estimate_.lines[0].place;
  }
  [[nodiscard]] double seconds_of(double cycles) const {
    return card_.launch_seconds + (cycles / card_.clock_hz);
  }
  [[nodiscard]] double seconds_with(Relief relief) const {
    return time_launch(card_, launch_, estimate_.occupancy, relief).seconds;
  }

  /// The access for which `measure` is greatest, or kNone if it is never above 0.
  template <class Measure>
  [[nodiscard]] std::uint32_t worst_access(Space space, std::optional<Pipe> pipe,
                                           Measure measure) const {
    std::uint32_t worst = kNone;
    double most = 0;
    for (std::uint32_t i = 0; i < launch_.sample.accesses.size(); ++i) {
      const AccessCount& count = launch_.sample.accesses[i];
      if (count.space != space || count.requests == 0 || measure(count) <= most) continue;
      if (pipe && launch_.listing->instructions[i].pipe != pipe) continue;
      most = measure(count);
      worst = i;
    }
    return worst;
  }

  [[nodiscard]] const inspect::Site& site_of(std::uint32_t i) const {
    return launch_.code->sites[launch_.listing->instructions[i].site];
  }

  [[nodiscard]] std::string access_in_words(std::uint32_t i) const {
    const inspect::VariableId variable = site_of(i).variable;
    const Pipe pipe = launch_.listing->instructions[i].pipe;
    const char* change = pipe == Pipe::atomic ? "atomic update" : "write";
    return fmt::format("the {}{}", pipe == Pipe::load ? "read" : change,
                       variable == inspect::kUnknownVariable
                           ? ""
                           : fmt::format(" of `{}`", launch_.code->variables[variable].name));
  }

  void try_coalescing(Pipe pipe) {
    const std::uint32_t i = worst_access(Space::global, pipe, [](const AccessCount& count) {
      return count.sectors - (1.3 * count.ideal_sectors);
    });
    if (i == kNone) return;
    const AccessCount& count = launch_.sample.accesses[i];
    offer(site_of(i).place, seconds_with({.coalesced = pipe}),
          fmt::format("Coalesce {}, which takes {:.3g} sectors a request where {:.3g} would do: "
                      "let neighbouring lanes use neighbouring addresses.",
                      access_in_words(i), count.sectors / count.requests,
                      count.ideal_sectors / count.requests));
  }

  void try_padding() {
    const std::uint32_t i = worst_access(Space::shared, std::nullopt, [](const AccessCount& count) {
      return count.passes - count.ideal_passes;
    });
    if (i == kNone) return;
    const AccessCount& count = launch_.sample.accesses[i];
    offer(site_of(i).place, seconds_with({.free_of_conflicts = true}),
          fmt::format(
              "Remove the bank conflict in {}, which takes {:.3g} passes a request where {:.3g} "
              "would do: pad the rows, or let neighbouring lanes use neighbouring words.",
              access_in_words(i), count.passes / count.requests,
              count.ideal_passes / count.requests));
  }

  void try_floats() {
    if (time_.busy(kTwice) < 0.2) return;
    Card quicker = card_;
    quicker.f64_lanes = card_.f32_lanes;
    quicker.f64_latency = 4;
    offer(
        hottest_line(), time_launch(quicker, launch_, estimate_.occupancy).seconds,
        fmt::format("Compute in floats if they are accurate enough: this card has {:.0f} times as "
                    "many lanes for them. A constant such as 0.5 without its f makes a double.",
                    card_.f32_lanes / card_.f64_lanes));
  }

  void try_fewer_atomics() {
    // Atomics on a few hundred addresses fill L2 before they fill any one queue.
    const bool fill_l2 =
        time_.busy(kL2Write) >= kSaturated &&
        launch_.sample.hottest_atomics > launch_.sample.typical_groups &&
        estimate_.counter("global_atomic_sectors") > estimate_.counter("global_store_sectors");
    if (!fill_l2 && time_.atomic_cycles < kSaturated * time_.cycles) return;
    Card quicker = card_;
    if (fill_l2) quicker.partial_write_cost = 1;
    quicker.atomic_cycles /= launch_.geometry.group_threads();
    offer(hottest_line(), time_launch(quicker, launch_, estimate_.occupancy).seconds,
          fmt::format(
              "Add up within each {} first, in {}, and let it make one atomic for each address.",
              say_.group, say_.shared_memory));
  }

  /// What the busiest unit would need if the same work filled every lane of every multiprocessor.
  [[nodiscard]] double cycles_when_spread(double lanes_used) const {
    const double spread =
        lanes_used *
        std::min(1.0, launch_.sample.typical_groups / (time_.groups_each * card_.multiprocessors));
    double busy = time_.busy(kMemory);
    for (const Unit& unit : units_of(time_)) busy = std::max(busy, unit.busy * spread);
    return std::max(busy * time_.cycles, card_.memory_latency);
  }

  void try_more_threads() {
    const double lanes = active_lanes(estimate_);
    // A tree that is as good as it can be still leaves half of its lanes idle.
    if (lanes < kModelLanes / (launch_.geometry.group_threads() < kModelLanes ? 2.0 : 3.0)) {
      offer(hottest_line(), seconds_of(cycles_when_spread(lanes / kModelLanes)),
            launch_.geometry.group_threads() < kModelLanes
                ? fmt::format(
                      "Give each {} 128 or 256 {}s. One of {} leaves most of a {}'s lanes empty.",
                      say_.group, say_.thread, launch_.geometry.group_threads(), say_.warp)
                : fmt::format("Share the work among all the {}s, so that the lanes of a {} take "
                              "the same path. On average {:.1f} of {} are at work.",
                              say_.thread, say_.warp, lanes, kModelLanes));
    } else if (estimate_.occupancy.waves < 0.5) {
      offer(hottest_line(), seconds_of(cycles_when_spread(1)),
            fmt::format("Spread the work over more {}s. The card holds {:.0f} at a time, and the "
                        "launch has {}.",
                        say_.group, estimate_.occupancy.groups * card_.multiprocessors,
                        with_commas(launch_.geometry.group_count())));
    }
  }

  void try_occupancy() {
    const Occupancy& now = estimate_.occupancy;
    if (now.share > 0.5 || now.waves <= 1) return;
    Occupancy doubled = now;
    doubled.groups *= 2;
    std::string how = fmt::format("use larger {}s", say_.group);
    if (now.limit == "registers")
      how = fmt::format("keep fewer values in each {}, which has about {} registers", say_.thread,
                        now.registers);
    if (now.limit == "shared memory")
      how = fmt::format("use less than {} of {} in each {}", in_bytes(now.shared_bytes),
                        say_.shared_memory, say_.group);
    offer({}, time_launch(card_, launch_, doubled).seconds,
          fmt::format("Double the occupancy: {}.", how));
  }

  void try_reuse() {
    const double loaded =
        estimate_.counter("global_load_bytes") + estimate_.counter("shared_load_bytes");
    const std::string_view bound =
        estimate_.bound == "latency" ? busiest_unit(time_).word : std::string_view(estimate_.bound);
    if ((bound != "l1" && bound != "shared" && bound != "l2") || loaded < 2 * launch_.buffer_bytes)
      return;
    offer(hottest_line(), seconds_with({.loads_halved = true}),
          fmt::format("Halve the loads, which read the data {:.0f} times over: let each {} make "
                      "several outputs, and use a value for all of them while it is in a register.",
                      loaded / launch_.buffer_bytes, say_.thread));
  }

  void try_more_in_flight() {
    const double threads =
        static_cast<double>(launch_.geometry.group_count()) * launch_.geometry.group_threads();
    const double loads_each = estimate_.counter("global_load_requests") * kModelLanes / threads;
    if (estimate_.bound == "shared" && loads_each <= 2 &&
        active_lanes(estimate_) < 0.75 * kModelLanes) {
      offer(hottest_line(), seconds_of(std::max(time_.busy(kMemory), 0.25) * time_.cycles),
            fmt::format("Give each {} four items, and combine them in a register before the {} "
                        "combines its results in {}.",
                        say_.thread, say_.group, say_.shared_memory));
    }
    if (estimate_.bound != "latency" && estimate_.bound != "groups") return;
    if (loads_each >= 8) {
      offer(hottest_line(), seconds_of(std::max(cycles_when_spread(1), time_.cycles / 2)),
            "Load the next round's values before using this round's, so that their waits overlap.");
      return;
    }
    offer(hottest_line(), seconds_of(std::max(cycles_when_spread(1), time_.cycles / 4)),
          fmt::format("Give each {} four items, and load them all before using any, so that their "
                      "waits overlap.",
                      say_.thread));
  }

  const LaunchEstimate& estimate_;
  const Card& card_;
  const SampledLaunch& launch_;
  const LaunchTime& time_;
  const Vocabulary& say_;
  Change best_;
  double best_bar_ = 1;
};

}  // namespace

Unit busiest_unit(const LaunchTime& time) {
  return std::ranges::max(units_of(time), {}, &Unit::busy);
}

void explain(LaunchEstimate& estimate, const Card& card, const SampledLaunch& launch,
             const LaunchTime& time) {
  const Vocabulary& say = words(launch.code->backend);
  const double running = 1 - (card.launch_seconds / time.seconds);
  for (const Unit& unit : units_of(time))
    estimate.busy[std::string(unit.word)] = unit.busy * running;
  const Unit unit = busiest_unit(time);
  const auto conclude = [&](std::string_view bound, const std::string& what) {
    estimate.bound = bound;
    estimate.reason = fmt::format("It is bound by {}.", what);
  };
  if (running < 0.5) {
    conclude(
        "launch",
        fmt::format("the launch itself, which takes {}: there is too little work to fill the card",
                    about(card.launch_seconds)));
  } else if (time.atomic_cycles >= std::max(kSaturated, unit.busy) * time.cycles) {
    conclude("atomics",
             fmt::format("atomics: {} of them queue for one place in memory",
                         with_commas(static_cast<std::uint64_t>(launch.sample.hottest_atomics))));
  } else if (unit.busy >= kSaturated) {
    const bool is_part_idle =
        launch.sample.typical_groups + 0.5 < card.multiprocessors && unit.word != "memory";
    conclude(unit.word, unit_in_words(unit, estimate, say) +
                            (is_part_idle ? "; " + why_waiting(estimate, card, launch) : ""));
  } else if (time.starting_cycles >= kSaturated * time.cycles) {
    conclude("groups", fmt::format("starting its {}, of which the card hands out one a cycle",
                                   counted(launch.geometry.group_count(), say.group)));
  } else {
    conclude("latency", fmt::format("latency: the card mostly waits for results, since {}",
                                    why_waiting(estimate, card, launch)));
  }
}

Change best_change(const LaunchEstimate& estimate, const Card& card, const SampledLaunch& launch,
                   const LaunchTime& time) {
  return Adviser(estimate, card, launch, time).run();
}

}  // namespace lockstep::model
