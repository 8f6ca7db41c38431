#include "model/multiprocessor.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>
#include <random>
#include <span>

#include "model/occupancy.hpp"

namespace lockstep::model {
namespace {

// A multiprocessor's link to L2, in bytes a cycle.
constexpr double kReadPort = 64;
constexpr double kWritePort = 32;
// L1 looks up this many lines in a cycle.
constexpr double kTagsInPass = 4;
// The cycles of work that can wait for L1, and for the way out to memory, before a warp is held up.
constexpr double kL1Backlog = 48;
constexpr double kWriteBacklog = 400;
constexpr double kMemoryCredit = 400;
constexpr double kBarrierLatency = 24;
constexpr double kCyclesToStartWarp = 2;
// Requests to DRAM meet refreshes and closed rows, more often the busier it is.
constexpr double kIdleScatter = 0.05;
constexpr double kBusyScatter = 0.35;

struct Queue {
  double free_at = 0;
  /// The idle cycles that can be made up for later. Multiprocessors are not in step, so one that
  /// has left its share of DRAM unused may take more than its share for a while.
  double credit = 0;

  /// Returns when the work is done.
  double serve(double now, double cycles) {
    free_at = std::max(free_at, now - credit) + cycles;
    return std::max(free_at, now);
  }
};

/// What L1 and L2 hold of one line for one group.
struct LineState {
  /// The count of lines that L1 had taken in when this was last used.
  std::uint64_t used_at = 0;
  double arrives = 0;
  /// Bits for the sectors in L1, those that the group has had from L2, and those that it has
  /// written.
  std::uint8_t cached = 0;
  std::uint8_t fetched = 0;
  std::uint8_t written = 0;
};

class Multiprocessor {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): estimates must repeat.
  Multiprocessor(const Setting& setting, std::uint32_t groups)
      : setting_(setting),
        card_(*setting.card),
        trace_(*setting.trace),
        steps_(setting.schedule->steps),
        groups_(groups),
        slots_(std::min(setting.resident, groups)),
        warps_(slots_.size() * trace_.warps.size()),
        owed_(setting.listing->instructions.size(), 0.5),
        step_of_(setting.listing->instructions.size()),
        read_cycles_(
            std::max(1 / kReadPort, card_.clock_hz / (card_.l2_read_rate * setting.share))),
        write_cycles_(card_.clock_hz / (card_.l2_write_rate * setting.share)),
        memory_cycles_(card_.clock_hz / (setting.misses->memory_rate * setting.share)) {
    result_.busy.resize(steps_.size());
    result_.waited.resize(steps_.size());
    for (std::uint32_t step = 0; step < steps_.size(); ++step) {
      if (steps_[step].instruction != kNone) step_of_[steps_[step].instruction] = step;
    }
    number_lines();
  }

  Playback run() {
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) start_group(slot, 0);
    while (!agenda_.empty()) {
      const std::uint32_t id = agenda_.top().second;
      agenda_.pop();
      Warp& warp = warps_[id];
      bool goes_on = take_step(warp);
      while (goes_on && (agenda_.empty() || warp.now <= agenda_.top().first))
        goes_on = take_step(warp);
      if (goes_on) agenda_.emplace(warp.now, id);
    }
    return summed_up();
  }

 private:
  struct Warp {
    std::uint32_t slot = 0;
    std::uint32_t scheduler = 0;
    std::span<const Visit> visits;
    std::uint32_t step = 0;
    double now = 0;
    /// What the iterations that were cut would add to its life.
    double cut_cycles = 0;
    /// By step: when its latest result arrives, and the weight of that visit.
    std::vector<std::pair<double, float>> arrivals;
  };

  /// The place of one resident group.
  struct Slot {
    double started = 0;
    double ended = 0;
    double cut_cycles = 0;
    std::size_t running = 0;
    std::vector<std::uint32_t> at_barrier;
    std::vector<LineState> lines;
  };

  void number_lines() {
    std::unordered_map<std::uint64_t, std::uint32_t> numbers;
    for (const std::uint64_t line : *setting_.common_lines) numbers.emplace(line, numbers.size());
    common_.resize(numbers.size());
    line_numbers_.reserve(trace_.uses.size());
    for (const LineUse& use : trace_.uses)
      line_numbers_.push_back(numbers.emplace(use.line, numbers.size()).first->second);
    line_count_ = numbers.size();
  }

  LineState& line_of(const Warp& warp, std::uint32_t use, Space space) {
    const std::uint32_t number = line_numbers_[use];
    return number < common_.size() && space == Space::global ? common_[number]
                                                             : slots_[warp.slot].lines[number];
  }

  void start_group(std::uint32_t id, double now) {
    ++started_;
    const std::size_t count = trace_.warps.size();
    // The card hands out one group a cycle, to all its multiprocessors.
    now = std::max(now, starter_.serve(now, 0));
    starter_.serve(now,
                   std::max(kCyclesToStartWarp * static_cast<double>(count), 1 / setting_.share));
    Slot& slot = slots_[id];
    slot.started = slot.ended = now;
    slot.cut_cycles = 0;
    slot.running = count;
    slot.lines.assign(line_count_, {});
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto number = static_cast<std::uint32_t>((id * count) + i);
      Warp& warp = warps_[number];
      warp.slot = id;
      warp.scheduler = number % kSchedulers;
      warp.visits = trace_.warps[i];
      warp.step = setting_.schedule->first_step[warp.visits.front().block];
      warp.now = now + (i * kCyclesToStartWarp);
      warp.cut_cycles = 0;
      warp.arrivals.assign(steps_.size(), {});
      agenda_.emplace(warp.now, number);
    }
  }

  void end_warp(const Warp& warp) {
    Slot& slot = slots_[warp.slot];
    slot.ended = std::max(slot.ended, warp.now);
    slot.cut_cycles = std::max(slot.cut_cycles, warp.cut_cycles);
    if (--slot.running > 0) {
      open_barrier_if_full(slot, warp.now);
      return;
    }
    const double turnover = card_.turnover_seconds * card_.clock_hz;
    lived_ += slot.ended - slot.started + (started_ < groups_ ? turnover : 0);
    cut_cycles_ += slot.cut_cycles;
    endings_.push_back(slot.ended);
    if (started_ < groups_) start_group(warp.slot, slot.ended + turnover);
  }

  void open_barrier_if_full(Slot& slot, double now) {
    if (slot.at_barrier.size() < slot.running) return;
    // Those that waited would have waited for the slowest warp's cut iterations too.
    double cut_cycles = 0;
    for (const std::uint32_t id : slot.at_barrier) {
      Warp& warp = warps_[id];
      const float weight = warp.visits.front().weight;
      warp.cut_cycles += (weight - 1) * std::max(0.0, now - warp.now);
      warp.now = std::max(warp.now, now);
      spend(warp, warp.step, warp.now + kBarrierLatency, weight);
      cut_cycles = std::max(cut_cycles, warp.cut_cycles);
    }
    for (const std::uint32_t id : std::exchange(slot.at_barrier, {})) {
      warps_[id].cut_cycles = cut_cycles;
      advance(warps_[id]);
      agenda_.emplace(warps_[id].now, id);
    }
  }

  /// Moves the warp on to `until`, and puts the time down to a step.
  void spend(Warp& warp, std::uint32_t step, double until, float weight) {
    const double cycles = std::max(0.0, until - warp.now);
    result_.waited[step] += weight * cycles;
    warp.cut_cycles += (weight - 1) * cycles;
    warp.now += cycles;
  }

  void advance(Warp& warp) const {
    const std::vector<std::uint32_t>& first_step = setting_.schedule->first_step;
    if (++warp.step < first_step[warp.visits.front().block + 1]) return;
    warp.visits = warp.visits.subspan(1);
    if (!warp.visits.empty()) warp.step = first_step[warp.visits.front().block];
  }

  /// Returns false if the warp has ended, or waits at a barrier.
  bool take_step(Warp& warp) {
    if (warp.visits.empty()) {
      end_warp(warp);
      return false;
    }
    const Step& step = steps_[warp.step];
    const Visit& visit = warp.visits.front();
    const double before = warp.now;
    for (const std::uint32_t awaited : step.waits) {
      const auto [time, weight] = warp.arrivals[step_of_[awaited]];
      if (time > warp.now) spend(warp, step_of_[awaited], time, std::min(weight, visit.weight));
    }
    if (warp.now > before) return true;

    if (step.pipe == Pipe::control) {
      compute(warp, step, visit.weight);
    } else if (step.pipe == Pipe::barrier) {
      spend(warp, warp.step, occupy(warp, l1_, kShared, card_.load_cycles), visit.weight);
      Slot& slot = slots_[warp.slot];
      slot.at_barrier.push_back(static_cast<std::uint32_t>(&warp - warps_.data()));
      open_barrier_if_full(slot, warp.now);
      return false;
    } else {
      warp.arrivals[warp.step] = {access(warp, step, visit), visit.weight};
      spend(warp, warp.step, l1_.free_at - kL1Backlog, visit.weight);
    }
    advance(warp);
    return true;
  }

  double occupy(const Warp& warp, Queue& queue, Resource resource, double cycles, double from = 0) {
    result_.busy[warp.step][resource] += cycles * warp.visits.front().weight;
    return queue.serve(std::max(from, warp.now), cycles);
  }

  void compute(Warp& warp, const Step& step, float weight) {
    double done = warp.now + step.span;
    for (const Resource resource : {kIssue, kInteger, kSingle, kTwice, kSpecial, kTensor}) {
      const double cycles = step.cycles[resource];
      if (cycles == 0) continue;
      result_.busy[warp.step][resource] += cycles * weight / kSchedulers;
      // A card with few lanes for doubles has one set for all its schedulers.
      const bool is_common = resource == kTwice && card_.f64_lanes < kSchedulers;
      done = std::max(done, is_common ? pipes_[0][resource].serve(warp.now, cycles / kSchedulers)
                                      : pipes_[warp.scheduler][resource].serve(warp.now, cycles));
    }
    if (step.cycles[kL1] > 0) done = std::max(done, occupy(warp, l1_, kL1, step.cycles[kL1]));
    spend(warp, warp.step, done, weight);
  }

  /// Returns when the result arrives.
  double access(Warp& warp, const Step& step, const Visit& visit) {
    const Instruction& instruction = setting_.listing->instructions[step.instruction];
    if (step.pipe == Pipe::shuffle) {
      const double done = occupy(warp, l1_, kShared, instruction.count * card_.load_cycles);
      return done + (instruction.depth * card_.shared_latency);
    }
    if (visit.lanes == 0) {
      occupy(warp, l1_, kShared, card_.pass_cycles);
      return warp.now;
    }
    const Request& request = trace_.requests[visit.first_request + step.slot];
    const double part = setting_.relief.loads_halved && step.pipe == Pipe::load ? 0.5 : 1;
    if (request.space == Space::constant) {
      // One address for the whole warp is an operand of the instruction that uses it.
      return request.passes <= 1
                 ? warp.now
                 : occupy(warp, l1_, kL1, part * request.passes * 2) + card_.l1_latency;
    }
    if (request.space == Space::shared) {
      double passes = setting_.relief.free_of_conflicts ? request.ideal_passes : request.passes;
      // An atomic reads and writes, once for each lane in the queue. With floats it is a loop.
      if (step.pipe == Pipe::atomic)
        passes = (passes + request.turns - 1) * (instruction.flops == 0 ? 2 : 6);
      return occupy(warp, l1_, kShared, part * passes * card_.pass_cycles) + card_.shared_latency;
    }
    const double passes = setting_.relief.coalesced == step.pipe
                              ? request.ideal_passes
                              : std::max<double>(request.passes, request.uses / kTagsInPass);
    const double looked_up =
        occupy(warp, l1_, kL1, part * std::max(passes * card_.pass_cycles, card_.load_cycles));
    return step.pipe == Pipe::load ? load(warp, step, request, looked_up, part)
                                   : store(warp, step, request, looked_up);
  }

  /// Decides whether this request's first uses are in L2. Neighbours hit or miss together.
  bool misses_l2(std::uint32_t instruction) {
    double& owed = owed_[instruction];
    owed += setting_.misses->share[instruction];
    if (owed < 1) return false;
    --owed;
    return true;
  }

  double load(Warp& warp, const Step& step, const Request& request, double looked_up, double part) {
    double arrives = looked_up + card_.l1_latency;
    double sectors = 0;
    double transfers = 0;
    double fresh_bytes = 0;
    missed_.clear();
    for (std::uint32_t use = request.first_use; use < request.first_use + request.uses; ++use) {
      LineState& line = line_of(warp, use, request.space);
      const auto since = static_cast<double>((lines_taken_ - line.used_at) * kLineBytes);
      if (line.cached == 0 || since > setting_.l1_bytes) {
        // L2 has lost it too if all the multiprocessors together have read more than it holds.
        if (since * fetched_share() > card_.l2_bytes * setting_.share) line.fetched = 0;
        line.cached = 0;
        ++lines_taken_;
      }
      line.used_at = lines_taken_;
      const unsigned wanted = trace_.uses[use].sectors;
      const unsigned absent = wanted & ~line.cached;
      if (absent != wanted) arrives = std::max(arrives, line.arrives);
      if (absent == 0) continue;
      const unsigned pairs = ((absent & 3U) != 0 ? 3U : 0U) | ((absent & 12U) != 0 ? 12U : 0U);
      sectors += std::popcount(absent);
      transfers += std::popcount(pairs);
      fresh_bytes += kSectorBytes * std::popcount(pairs & ~(line.fetched | line.written));
      line.cached |= absent;
      line.fetched |= pairs;
      missed_.push_back(&line);
    }
    if (sectors == 0) return arrives;

    const float weight = warp.visits.front().weight;
    if (setting_.relief.coalesced == step.pipe)
      transfers = std::min<double>(sectors, request.ideal_sectors);
    result_.l2_read_bytes += weight * sectors * kSectorBytes;
    double filled =
        occupy(warp, l2_read_, kL2Read, part * transfers * kSectorBytes * read_cycles_, looked_up) +
        card_.l2_latency;
    if (fresh_bytes > 0 && request.space == Space::global && misses_l2(step.instruction)) {
      result_.memory_read_bytes += weight * fresh_bytes;
      fetched_bytes_ += fresh_bytes;
      const double cycles = fresh_bytes * memory_cycles_;
      // Its bytes are spread over all the channels, so an idle DRAM takes no longer over many.
      const double served = occupy(warp, memory_, kMemory, cycles, looked_up);
      const double begun = std::max(looked_up, served - cycles);
      memory_busy_ += cycles;
      const double load_on_memory =
          std::min(1.0, memory_busy_ / (looked_up + card_.memory_latency));
      const double scatter =
          std::lerp(kIdleScatter, kBusyScatter, load_on_memory * load_on_memory) * chance();
      filled = std::max(filled, std::max(begun + (card_.memory_latency * (1 + scatter)), served));
    }
    for (LineState* line : missed_) line->arrives = filled;
    return std::max(arrives, filled);
  }

  double store(Warp& warp, const Step& step, const Request& request, double looked_up) {
    double fresh_bytes = 0;
    for (std::uint32_t use = request.first_use; use < request.first_use + request.uses; ++use) {
      LineState& line = line_of(warp, use, request.space);
      fresh_bytes +=
          kSectorBytes * std::popcount<unsigned>(trace_.uses[use].sectors & ~line.written);
      line.written |= trace_.uses[use].sectors;
      if (request.space != Space::thread_private) continue;
      // Private memory is the one thing that L1 keeps without writing it through.
      if (line.cached == 0) ++lines_taken_;
      line.cached |= trace_.uses[use].sectors;
      line.used_at = lines_taken_;
    }
    if (request.space == Space::thread_private) return looked_up;

    const float weight = warp.visits.front().weight;
    const bool is_ideal = setting_.relief.coalesced == step.pipe;
    const double sectors = is_ideal ? request.ideal_sectors : request.sectors;
    double partial = is_ideal ? 0 : request.partial_sectors;
    if (step.pipe == Pipe::atomic) partial = sectors;
    result_.l2_write_bytes += weight * sectors * kSectorBytes;
    const double cycles =
        kSectorBytes *
        std::max(sectors / kWritePort,
                 (sectors + (partial * (card_.partial_write_cost - 1))) * write_cycles_);
    double written = occupy(warp, l2_write_, kL2Write, cycles, looked_up);
    const double answered = written + card_.l2_latency;
    fresh_bytes *= setting_.misses->share[step.instruction];
    if (fresh_bytes > 0) {
      result_.memory_write_bytes += weight * fresh_bytes;
      memory_busy_ += fresh_bytes * memory_cycles_;
      written = std::max(written,
                         occupy(warp, memory_, kMemory, fresh_bytes * memory_cycles_, looked_up));
    }
    spend(warp, warp.step, written - kWriteBacklog, weight);
    return answered;
  }

  /// The bytes from DRAM for each byte of the lines that L1 has taken in.
  [[nodiscard]] double fetched_share() const {
    return fetched_bytes_ / static_cast<double>((lines_taken_ + 1) * kLineBytes);
  }

  /// From 0 to 1, and the same on every machine.
  double chance() { return static_cast<double>(random_()) / std::minstd_rand::max(); }

  Playback summed_up() {
    const double stretch = 1 + (cut_cycles_ / lived_);
    std::ranges::sort(endings_);
    const double end = std::max({endings_.back(), memory_.free_at, l2_write_.free_at});
    const std::size_t resident = slots_.size();
    result_.cycles = end * stretch;
    // The first wave starts all at once, which later ones do not.
    result_.cycles_each =
        groups_ >= 2 * resident
            ? stretch * (endings_.back() - endings_[resident - 1]) /
                  static_cast<double>(groups_ - resident)
            : (result_.cycles + (card_.turnover_seconds * card_.clock_hz)) / groups_;
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      result_.waited[step] /= groups_;
      for (double& cycles : result_.busy[step]) cycles /= groups_;
    }
    for (double* bytes : {&result_.l2_read_bytes, &result_.l2_write_bytes,
                          &result_.memory_read_bytes, &result_.memory_write_bytes})
      *bytes /= groups_;
    return std::move(result_);
  }

  const Setting& setting_;
  const Card& card_;
  const GroupTrace& trace_;
  const std::vector<Step>& steps_;
  std::uint32_t groups_;
  std::uint32_t started_ = 0;
  std::vector<Slot> slots_;
  std::vector<Warp> warps_;
  using Turn = std::pair<double, std::uint32_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> agenda_;

  /// By use in the trace. The common lines have the first numbers.
  std::vector<std::uint32_t> line_numbers_;
  std::size_t line_count_ = 0;
  std::vector<LineState> common_;
  std::vector<LineState*> missed_;
  std::uint64_t lines_taken_ = 0;
  double fetched_bytes_ = 0;
  /// By instruction.
  std::vector<double> owed_;
  std::vector<std::uint32_t> step_of_;

  /// For each byte.
  double read_cycles_;
  double write_cycles_;
  double memory_cycles_;
  std::array<std::array<Queue, kL1>, kSchedulers> pipes_{};
  Queue starter_;
  Queue l1_;
  Queue l2_read_;
  Queue l2_write_;
  Queue memory_{.credit = kMemoryCredit};
  double memory_busy_ = 0;
  std::minstd_rand random_;

  double lived_ = 0;
  double cut_cycles_ = 0;
  std::vector<double> endings_;
  Playback result_;
};

}  // namespace

Playback play(const Setting& setting, std::uint32_t groups) {
  return Multiprocessor(setting, groups).run();
}

}  // namespace lockstep::model
