#include "model/schedule.hpp"

#include <algorithm>

#include "model/occupancy.hpp"

namespace lockstep::model {
namespace {

// The registers that a compiler gives to loads that are on their way, and how far it looks for
// them.
constexpr std::uint32_t kWordsInFlight = 32;
constexpr std::uint32_t kLookAhead = 400;
// What a thread needs besides the values that its loop carries.
constexpr std::uint32_t kWorkingRegisters = 12;
// Latencies that have been the same since Volta.
constexpr double kArithmeticLatency = 4;
constexpr double kSpecialLatency = 18;
constexpr double kTensorLatency = 24;
// One instruction does four of the listing's parts.
constexpr double kTensorSlots = 0.25;
constexpr double kBranchLatency = 12;

bool has_late_result(Pipe pipe) {
  return pipe == Pipe::load || pipe == Pipe::atomic || pipe == Pipe::shuffle;
}

/// Orders one block.
class Hoister {
 public:
  Hoister(const Listing& listing, const Block& block)
      : all_(listing.instructions), block_(block), states_(block.end - block.first) {}

  std::vector<std::uint32_t> order() {
    for (std::uint32_t i = block_.first; i < block_.end; ++i) {
      if (state(i) != State::pending) continue;
      if (has_news_) hoist_from(i);
      if (state(i) == State::pending) emit(i);
    }
    return std::move(order_);
  }

 private:
  enum class State : std::uint8_t { pending, in_flight, done };

  [[nodiscard]] bool is_here(std::uint32_t operand, std::uint32_t user) const {
    return operand >= block_.first && operand < user;
  }
  State& state(std::uint32_t i) { return states_[i - block_.first]; }

  void emit(std::uint32_t i) {
    for (const std::uint32_t operand : all_[i].operands) {
      if (!is_here(operand, i)) continue;
      if (state(operand) == State::pending) emit(operand);
      if (state(operand) != State::in_flight) continue;
      state(operand) = State::done;
      words_in_flight_ -= all_[operand].words;
      has_news_ = true;
    }
    const bool is_load = all_[i].pipe == Pipe::load;
    state(i) = is_load ? State::in_flight : State::done;
    if (is_load) words_in_flight_ += all_[i].words;
    has_news_ |= !is_arithmetic(all_[i].pipe) && (!is_load || all_[i].is_volatile);
    order_.push_back(i);
  }

  /// Whether its address can be worked out now, with no wait and no great chain of arithmetic.
  bool is_ready(std::uint32_t i, int& effort) {
    return std::ranges::all_of(all_[i].operands, [&](std::uint32_t operand) {
      if (!is_here(operand, i) || state(operand) == State::done) return true;
      --effort;
      return effort > 0 && is_arithmetic(all_[operand].pipe) && is_ready(operand, effort);
    });
  }

  void hoist_from(std::uint32_t first) {
    constexpr int kEffort = 24;
    std::vector<std::uint32_t> stored;
    for (std::uint32_t i = first; i < std::min(block_.end, first + kLookAhead); ++i) {
      const Instruction& instruction = all_[i];
      if (state(i) != State::pending || is_arithmetic(instruction.pipe) ||
          instruction.pipe == Pipe::shuffle)
        continue;
      if (instruction.pipe == Pipe::barrier || instruction.is_volatile) break;
      if (instruction.pipe != Pipe::load) {
        stored.push_back(instruction.alias_class);
        continue;
      }
      if (words_in_flight_ + instruction.words > kWordsInFlight) break;
      const auto may_overlap = [&](std::uint32_t other) {
        return other == instruction.alias_class || other == kNone ||
               instruction.alias_class == kNone;
      };
      int effort = kEffort;
      if (std::ranges::none_of(stored, may_overlap) && is_ready(i, effort)) emit(i);
    }
    has_news_ = false;
  }

  const std::vector<Instruction>& all_;
  const Block& block_;
  std::vector<State> states_;
  std::vector<std::uint32_t> order_;
  std::uint32_t words_in_flight_ = 0;
  /// Something has happened that may let another load go.
  bool has_news_ = true;
};

/// Cuts one block into steps.
class Stepper {
 public:
  Stepper(const Card& card, const Listing& listing, const Block& block, std::vector<Step>& steps)
      : card_(card),
        listing_(listing),
        block_(block),
        steps_(steps),
        finishes_(block.end - block.first),
        slots_(block.end - block.first) {
    std::uint32_t slot = 0;
    for (std::uint32_t i = block.first; i < block.end; ++i) {
      if (is_access(listing.instructions[i].pipe)) slots_[i - block.first] = slot++;
    }
  }

  void run(std::uint32_t spilled) {
    steps_.emplace_back();
    for (const std::uint32_t i : Hoister(listing_, block_).order()) add(i);
    Step& last = arithmetic_step();
    if (block_.ends_in_branch) last.span += kBranchLatency;
    // Each is loaded and stored once an iteration.
    last.cycles[kIssue] += 2.0 * spilled;
    last.cycles[kL1] += 2.0 * spilled * card_.load_cycles;
  }

 private:
  Step& arithmetic_step() {
    return steps_.back().pipe == Pipe::control ? steps_.back() : steps_.emplace_back();
  }

  void add(std::uint32_t i) {
    const Instruction& instruction = listing_.instructions[i];
    std::vector<std::uint32_t> waits;
    double start = issued_;
    for (const std::uint32_t operand : instruction.operands) {
      const bool is_here = operand >= block_.first && operand < i;
      if (has_late_result(listing_.instructions[operand].pipe) &&
          std::ranges::count(awaited_, operand) == 0) {
        waits.push_back(operand);
        awaited_.push_back(operand);
        // What follows from a wait cannot overlap what came before it.
        if (is_here) finishes_[operand - block_.first] = horizon_;
        start = std::max(start, horizon_);
      }
      if (is_here) start = std::max(start, finishes_[operand - block_.first]);
    }
    if (!waits.empty()) {
      if (steps_.back().pipe != Pipe::control || !steps_.back().lines.empty())
        steps_.emplace_back();
      steps_.back().waits.insert(steps_.back().waits.end(), waits.begin(), waits.end());
    }
    add_cost(arithmetic_step(), i, start);
    if (!is_arithmetic(instruction.pipe)) {
      steps_.push_back({.pipe = instruction.pipe,
                        .instruction = i,
                        .slot = slots_[i - block_.first],
                        .lines = {{instruction.line, 1}}});
    }
  }

  /// Arithmetic is taken to be interleaved as well as it can be, so only its chains cost latency.
  void add_cost(Step& step, std::uint32_t i, double start) {
    const Instruction& instruction = listing_.instructions[i];
    const double count = instruction.count;
    double slots = count * (instruction.is_multiply_add ? card_.multiply_add_slots : 1);
    const auto occupy = [&](Resource resource, double lanes) {
      step.cycles[resource] += count * kModelLanes * kSchedulers / lanes;
    };
    double latency = kArithmeticLatency;
    if (instruction.pipe == Pipe::integer) occupy(kInteger, card_.integer_lanes);
    if (instruction.pipe == Pipe::single) occupy(kSingle, card_.f32_lanes);
    if (instruction.pipe == Pipe::twice) {
      occupy(kTwice, card_.f64_lanes);
      latency = card_.f64_latency;
    }
    if (instruction.pipe == Pipe::special) {
      occupy(kSpecial, card_.special_lanes);
      latency = kSpecialLatency;
    }
    if (instruction.pipe == Pipe::tensor) {
      occupy(kTensor, card_.tensor_lanes * kModelLanes / kTensorPart);
      latency = kTensorLatency;
      slots *= kTensorSlots;
    }
    step.cycles[kIssue] += slots;
    issued_ += slots;
    finishes_[i - block_.first] = start + (instruction.depth * latency);
    const double reached = std::max({horizon_, issued_, finishes_[i - block_.first] - latency + 1});
    step.span += reached - std::exchange(horizon_, reached);
    if (step.lines.empty() || step.lines.back().first != instruction.line)
      step.lines.emplace_back(instruction.line, 0);
    step.lines.back().second +=
        instruction.pipe == Pipe::twice ? slots * card_.f32_lanes / card_.f64_lanes : slots;
  }

  const Card& card_;
  const Listing& listing_;
  const Block& block_;
  std::vector<Step>& steps_;
  /// In cycles from the block's start, as if nothing ever waited for memory.
  std::vector<double> finishes_;
  double issued_ = 0;
  double horizon_ = 0;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> awaited_;
};

}  // namespace

Schedule schedule_of(const Card& card, const Listing& listing, std::uint32_t registers) {
  Schedule schedule;
  for (const Block& block : listing.blocks) {
    std::uint32_t needed = 0;
    if (block.loop != kNone && listing.loops[block.loop].header == schedule.first_step.size())
      needed = listing.loops[block.loop].carried_words + kWorkingRegisters;
    schedule.first_step.push_back(static_cast<std::uint32_t>(schedule.steps.size()));
    const bool spills = listing.registers > registers && needed > registers;
    Stepper(card, listing, block, schedule.steps).run(spills ? needed - registers : 0);
  }
  schedule.first_step.push_back(static_cast<std::uint32_t>(schedule.steps.size()));
  return schedule;
}

}  // namespace lockstep::model
