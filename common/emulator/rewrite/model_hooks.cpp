// Makes the listing of an optimised kernel, and has the kernel report what the recorder needs.
//
// The idea. The listing is made first, so that it holds nothing of ours. Then each block says that
// it has been entered, each access gives its address, and each counted loop asks at the end of an
// iteration whether to leave some out.
//
// The invariant. Leaving iterations out moves all of a loop's counters on together, so that the
// loop still ends by its own test, with the counters that it would have had.
//
// An example. In `for (i = 0; i < n; ++i, p += 4)`, an answer of 1000 adds 1000 to `i` and 4000 to
// `p`. A loop that could also end by a `break`, or whose test uses loaded data, is never asked.

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

#include "emulator/rewrite/machine_costs.hpp"
#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

// A compiler issues up to this many instructions under a predicate, rather than branch round them.
constexpr unsigned kLongestPredicated = 7;

/// A loop whose test compares counters with values that do not change in it.
struct CountedLoop {
  std::uint32_t number = 0;
  llvm::BasicBlock* latch = nullptr;
  llvm::ICmpInst* test = nullptr;
  std::vector<llvm::PHINode*> counters;
};

/// Whether `value` is `counter` with steps added that do not change in the loop.
bool is_step_from(const llvm::Value* value, const llvm::PHINode& counter, const llvm::Loop& loop) {
  if (value == &counter) return true;
  const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
  const auto* either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(value);
  if (step == nullptr || !loop.contains(step)) return false;
  const auto is_fixed = [&](const llvm::Value* operand) { return loop.isLoopInvariant(operand); };
  const bool adds =
      step->getOpcode() == llvm::Instruction::Add || (either != nullptr && either->isDisjoint());
  if (adds && is_fixed(step->getOperand(0)))
    return is_step_from(step->getOperand(1), counter, loop);
  return (adds || step->getOpcode() == llvm::Instruction::Sub ||
          llvm::isa<llvm::GetElementPtrInst>(step)) &&
         llvm::all_of(llvm::drop_begin(step->operand_values()), is_fixed) &&
         is_step_from(step->getOperand(0), counter, loop);
}

bool is_linear(const llvm::Value* value, const CountedLoop& counted, const llvm::Loop& loop) {
  if (loop.isLoopInvariant(value) || llvm::is_contained(counted.counters, value)) return true;
  const auto* instruction = llvm::cast<llvm::Instruction>(value);
  const auto* either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(value);
  const unsigned opcode = instruction->getOpcode();
  const bool scales = (opcode == llvm::Instruction::Mul || opcode == llvm::Instruction::Shl) &&
                      loop.isLoopInvariant(instruction->getOperand(1));
  const bool adds = opcode == llvm::Instruction::Add || opcode == llvm::Instruction::Sub ||
                    opcode == llvm::Instruction::GetElementPtr ||
                    (either != nullptr && either->isDisjoint());
  return (scales || adds ||
          llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(instruction)) &&
         llvm::all_of(instruction->operand_values(), [&](const llvm::Value* operand) {
           return is_linear(operand, counted, loop);
         });
}

std::optional<CountedLoop> as_counted(const llvm::Loop& loop,
                                      const llvm::DominatorTree& dominators) {
  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  llvm::erase_if(exits, [](const llvm::Loop::Edge& exit) {
    return llvm::any_of(*exit.second, [](const llvm::Instruction& each) {
      return builtin_of(&each) != nullptr && builtin_of(&each)->builtin == Builtin::trap;
    });
  });
  CountedLoop counted{.latch = loop.getLoopLatch()};
  if (exits.size() != 1 || counted.latch == nullptr ||
      !dominators.dominates(exits[0].first, counted.latch))
    return std::nullopt;
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(exits[0].first->getTerminator());
  counted.test =
      branch != nullptr ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
  if (counted.test == nullptr) return std::nullopt;
  for (llvm::PHINode& join : loop.getHeader()->phis()) {
    if (join.getType()->isIntOrPtrTy() &&
        is_step_from(join.getIncomingValueForBlock(counted.latch), join, loop))
      counted.counters.push_back(&join);
  }
  const auto is_straight = [&](const llvm::Value* side) { return is_linear(side, counted, loop); };
  return llvm::all_of(counted.test->operand_values(), is_straight) ? std::optional(counted)
                                                                   : std::nullopt;
}

bool is_steered_by_data(KernelEditor& editor) {
  std::vector<llvm::Instruction*> pending = editor.instructions();
  std::erase_if(pending, [&](const llvm::Instruction* each) {
    // A shader loads its push constants, and they are no data.
    const llvm::Value* address = llvm::getLoadStorePointerOperand(each);
    const inspect::VariableId id = address != nullptr
                                       ? variable_behind(llvm::getUnderlyingObject(address, 0))
                                       : inspect::kUnknownVariable;
    const bool is_argument = id != inspect::kUnknownVariable &&
                             editor.variable(id).space == Space::constant &&
                             editor.unit.program.model.backend == Backend::vulkan;
    return is_argument ||
           !llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(each) ||
           each == editor.group();
  });
  llvm::SmallPtrSet<const llvm::Instruction*, 32> seen;
  while (!pending.empty()) {
    llvm::Instruction* data = pending.back();
    pending.pop_back();
    if (data->isTerminator() || data->getType()->isPointerTy()) return true;
    for (llvm::User* user : data->users()) {
      if (seen.insert(llvm::cast<llvm::Instruction>(user)).second)
        pending.push_back(llvm::cast<llvm::Instruction>(user));
    }
  }
  return false;
}

class ListingMaker {
 public:
  explicit ListingMaker(KernelEditor& editor)
      : editor_(editor), listing_(editor.unit.program.listing), analysis_(*editor.unit.entry) {}

  void run() {
    llvm::append_range(blocks_, llvm::ReversePostOrderTraversal(editor_.unit.entry));
    for (llvm::BasicBlock* block : blocks_) numbers_.try_emplace(block, numbers_.size());
    listing_.registers = registers_of(*editor_.unit.entry);
    listing_.is_steered_by_data = is_steered_by_data(editor_);
    list_loops();
    for (llvm::BasicBlock* block : blocks_) list(*block);
    connect();
    for (llvm::BasicBlock* block : blocks_) note_predication(*block);

    editor_.count_loops();
    for (const WatchedAccess& access : watch_accesses(editor_))
      listing_.instructions[code_.lookup(access.instruction).second - 1].site = access.site;
    for (model::Instruction& each : listing_.instructions) {
      // Arguments and the tables of built-in functions are in the constant bank.
      if (model::is_access(each.pipe) && each.site == model::kNone)
        each = {.count = 0, .depth = 0, .line = each.line};
    }
    for (llvm::BasicBlock* block : blocks_) {
      editor_.builder.SetInsertPoint(
          block->isEntryBlock() ? llvm::cast<llvm::Instruction>(editor_.group())->getNextNode()
                                : &*block->getFirstInsertionPt());
      editor_.hook("block", editor_.builder.getVoidTy(),
                   {editor_.builder.getInt32(numbers_[block]), editor_.stamp_at(block->back())});
    }
    for (const CountedLoop& loop : counted_) offer_to_cut(loop);
  }

 private:
  void list_loops() {
    for (const llvm::Loop* loop : analysis_.loops.getLoopsInPreorder()) {
      model::Loop listed{numbers_[loop->getHeader()], number_of(loop->getParentLoop())};
      for (const llvm::PHINode& join : loop->getHeader()->phis())
        listed.carried_words += words_of(join.getType());
      loop_numbers_[loop] = listing_.loops.size();
      listing_.loops.push_back(listed);
      if (std::optional<CountedLoop> counted = as_counted(*loop, analysis_.dominators)) {
        counted->number = loop_numbers_[loop];
        counted_.push_back(*counted);
      }
    }
  }

  [[nodiscard]] std::uint32_t number_of(const llvm::Loop* loop) const {
    return loop == nullptr ? model::kNone : loop_numbers_.lookup(loop);
  }

  std::uint32_t line_of(const llvm::Instruction& instruction) {
    Place place = editor_.unit.places_of(instruction).front();
    place.column = 0;
    const auto [known, is_new] =
        lines_.try_emplace({place.file, place.line}, listing_.lines.size());
    if (is_new) listing_.lines.push_back(place);
    return known->second;
  }

  [[nodiscard]] std::uint32_t size() const {
    return narrow<std::uint32_t>(listing_.instructions.size());
  }

  void list(llvm::BasicBlock& block) {
    model::Block listed{.first = size(), .loop = number_of(analysis_.loops.getLoopFor(&block))};
    for (llvm::Instruction& instruction : block) {
      const std::uint32_t first = size();
      for (model::Instruction& each : machine_code_of(instruction)) {
        each.line = line_of(instruction);
        each.alias_class = alias_class_of(editor_.unit, instruction);
        if (size() > first) each.operands.push_back(size() - 1);
        listing_.instructions.push_back(std::move(each));
      }
      if (size() > first) code_[&instruction] = {first, size()};
    }
    listed.end = size();
    listed.ends_in_branch = block.getTerminator()->getNumSuccessors() > 1;
    listing_.blocks.push_back(listed);
  }

  /// Looks through what is free, such as casts and the joins of branches.
  void add_sources(const llvm::Instruction& user, llvm::SmallPtrSetImpl<const llvm::Value*>& seen,
                   std::vector<std::uint32_t>& sources) const {
    for (const llvm::Value* operand : user.operand_values()) {
      const auto* maker = llvm::dyn_cast<llvm::Instruction>(operand);
      if (maker == nullptr || !seen.insert(maker).second) continue;
      if (const auto found = code_.find(maker); found != code_.end()) {
        sources.push_back(found->second.second - 1);
      } else {
        add_sources(*maker, seen, sources);
      }
    }
  }

  void connect() {
    for (const auto& [instruction, range] : code_) {
      llvm::SmallPtrSet<const llvm::Value*, 8> seen;
      add_sources(*instruction, seen, listing_.instructions[range.first].operands);
    }
  }

  void note_predication(llvm::BasicBlock& block) {
    const llvm::BasicBlock* before = block.getSinglePredecessor();
    const llvm::BasicBlock* after = block.getSingleSuccessor();
    if (before == nullptr || after == nullptr || before->getTerminator()->getNumSuccessors() != 2 ||
        !llvm::is_contained(llvm::successors(before), after))
      return;
    const model::Block& listed = listing_.blocks[numbers_[&block]];
    unsigned count = 0;
    for (std::uint32_t i = listed.first; i < listed.end; ++i) {
      const model::Instruction& each = listing_.instructions[i];
      count += each.pipe >= model::Pipe::shuffle ? kLongestPredicated + 1 : each.count;
    }
    model::Block& guard = listing_.blocks[numbers_[before]];
    if (count > kLongestPredicated || guard.loop != listed.loop) return;
    guard.predicated = numbers_[&block];
    guard.ends_in_branch = false;
    listing_.instructions[guard.end - 1].count = 0;
  }

  void offer_to_cut(const CountedLoop& loop) {
    llvm::IRBuilder<>& builder = editor_.builder;
    builder.SetInsertPoint(loop.latch->getTerminator());
    const auto as_number = [&](llvm::Value* value) {
      return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                             : value;
    };
    const auto widened = [&](llvm::Value* value) {
      return builder.CreateIntCast(as_number(value), builder.getInt64Ty(), loop.test->isSigned());
    };
    llvm::Value* left = loop.test->getOperand(0);
    llvm::Value* right = loop.test->getOperand(1);
    // A test for equality is often of a counter that runs up to zero from below.
    llvm::Value* gap =
        loop.test->isEquality()
            ? builder.CreateSExt(builder.CreateSub(as_number(left), as_number(right)),
                                 builder.getInt64Ty())
            : builder.CreateSub(widened(left), widened(right));
    const LoopCounters& counters = *editor_.loop_of(*loop.latch->getTerminator());
    llvm::Value* skipped =
        editor_.hook("iteration", builder.getInt64Ty(),
                     {builder.getInt32(loop.number), counters.stamp, counters.trips, gap});
    for (llvm::PHINode* counter : loop.counters) {
      llvm::Value* next = counter->getIncomingValueForBlock(loop.latch);
      llvm::Value* step = builder.CreateSub(as_number(next), as_number(counter));
      llvm::Value* jump = builder.CreateMul(step, builder.CreateTrunc(skipped, step->getType()));
      counter->setIncomingValueForBlock(loop.latch,
                                        counter->getType()->isPointerTy()
                                            ? builder.CreateGEP(builder.getInt8Ty(), next, jump)
                                            : builder.CreateAdd(next, jump));
    }
  }

  KernelEditor& editor_;
  model::Listing& listing_;
  LoopAnalysis analysis_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> numbers_;
  llvm::DenseMap<const llvm::Loop*, std::uint32_t> loop_numbers_;
  /// Each instruction's first and end in the listing, unless it is free.
  llvm::DenseMap<const llvm::Instruction*, std::pair<std::uint32_t, std::uint32_t>> code_;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> lines_;
  std::vector<CountedLoop> counted_;
};

}  // namespace

void watch_for_model(KernelEditor& editor) { ListingMaker(editor).run(); }

}  // namespace lockstep::emulator
