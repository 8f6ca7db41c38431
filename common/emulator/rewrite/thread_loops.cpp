// Puts a kernel's phases in loops over its threads, in one of two ways.
//
// If all threads end each phase at the same barrier, the last one's end says which phase is next,
// and one call runs the whole group with no scheduler.
//
// Otherwise one call runs one phase for a row of threads. Each leaves its request and its next
// phase in the Requests, and runtime/rows.cpp decides who goes on.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "emulator/rewrite/phases.hpp"
#include "emulator/rewrite/uniformity.hpp"

namespace lockstep::emulator {
namespace {

// Each takes some 30 ms to compile, and a sort from CUB has 300.
constexpr std::size_t kMostScheduledPhases = 32;

llvm::Value* load_member(llvm::IRBuilder<>& b, llvm::Type* type, llvm::Value* base,
                         std::size_t offset) {
  return b.CreateLoad(type, b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), base, offset));
}

llvm::Value* load_from_group(llvm::IRBuilder<>& b, const Unit& unit, llvm::Type* type,
                             std::size_t offset) {
  return load_member(b, type, b.CreateLoad(b.getPtrTy(), unit.entry->getArg(0)), offset);
}

struct GroupShape {
  llvm::Value* width = nullptr;
  llvm::Value* height = nullptr;
  llvm::Value* threads = nullptr;
};

/// Returns the phases that may follow.
std::vector<std::size_t> add_every_row(llvm::IRBuilder<>& b, Phases& phases, std::size_t phase,
                                       const GroupShape& shape) {
  phases.begin(b, phase);
  llvm::BasicBlock* before = b.GetInsertBlock();
  llvm::BasicBlock* row = phases.new_block();
  b.CreateBr(row);
  b.SetInsertPoint(row);
  const auto counter = [&] {
    llvm::PHINode* made = b.CreatePHI(b.getInt32Ty(), 2);
    made->addIncoming(b.getInt32(0), before);
    return made;
  };
  const auto [y, z, first] = std::array{counter(), counter(), counter()};
  std::vector<std::size_t> following =
      phases.add_row(b, phase, {{b.getInt32(0), y, z}, first, shape.width});

  llvm::Value* next_y = b.CreateAdd(y, b.getInt32(1));
  llvm::Value* wraps = b.CreateICmpEQ(next_y, shape.height);
  y->addIncoming(b.CreateSelect(wraps, b.getInt32(0), next_y), b.GetInsertBlock());
  z->addIncoming(b.CreateAdd(z, b.CreateZExt(wraps, b.getInt32Ty())), b.GetInsertBlock());
  llvm::Value* next_first = b.CreateAdd(first, shape.width);
  first->addIncoming(next_first, b.GetInsertBlock());
  llvm::BasicBlock* after = phases.new_block();
  // So that the loop goes if the phase has nothing to do for each thread.
  llvm::MDNode* notes = llvm::MDNode::getDistinct(
      b.getContext(),
      {nullptr, llvm::MDNode::get(b.getContext(),
                                  llvm::MDString::get(b.getContext(), "llvm.loop.mustprogress"))});
  notes->replaceOperandWith(0, notes);
  b.CreateCondBr(b.CreateICmpULT(next_first, shape.threads), row, after)
      ->setMetadata(llvm::LLVMContext::MD_loop, notes);
  b.SetInsertPoint(after);
  return following;
}

llvm::BasicBlock* new_end(Phases& phases) {
  llvm::BasicBlock* end = phases.new_block();
  llvm::IRBuilder<>(end).CreateRetVoid();
  return end;
}

/// Sends what a thread would write in its ThreadState to the Requests.
void redirect_requests(Unit& unit, Phases& phases, llvm::Value* first_index) {
  // In the order of Requests.
  constexpr std::array<std::pair<std::size_t, std::size_t>, 6> kMembers{
      {{offsetof(ThreadState, phase), sizeof(ThreadState::phase)},
       {offsetof(ThreadState, wait), sizeof(ThreadState::wait)},
       {offsetof(ThreadState, flags), sizeof(ThreadState::flags)},
       {offsetof(ThreadState, operand), sizeof(ThreadState::operand)},
       {offsetof(ThreadState, value), sizeof(ThreadState::value)},
       {offsetof(ThreadState, mask), sizeof(ThreadState::mask)}}};
  std::map<std::size_t, std::pair<llvm::Value*, std::size_t>> arrays;
  for (const auto& [offset, bytes] : kMembers)
    arrays[offset] = {phases.new_array(bytes, llvm::Align(bytes)), bytes};
  for (llvm::CallInst* site : calls_of(unit, kOwnMemberCall)) {
    llvm::IRBuilder<> b(site);
    const std::size_t offset =
        llvm::cast<llvm::ConstantInt>(site->getArgOperand(0))->getZExtValue();
    llvm::Value* index = ask_id(b, kLockstepLocalIndex);
    auto [array, stride] = arrays[offset];
    if (array == nullptr) {
      // The trips are seldom read, so they stay where they are.
      array = b.CreatePtrAdd(unit.entry->getArg(0), b.getInt64(offset));
      stride = sizeof(ThreadState);
      index = b.CreateSub(index, first_index);
    }
    site->replaceAllUsesWith(b.CreateInBoundsGEP(llvm::ArrayType::get(b.getInt8Ty(), stride), array,
                                                 b.CreateZExt(index, b.getInt64Ty())));
    site->eraseFromParent();
  }
}

}  // namespace

void relax_shared_atomics(Unit& unit) {
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(*unit.entry))) {
    auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&each);
    if (update == nullptr) continue;
    const inspect::VariableId id =
        variable_behind(llvm::getUnderlyingObject(update->getPointerOperand(), 0));
    if (id == inspect::kUnknownVariable || unit.program.model.variables[id].space != Space::shared)
      continue;
    // Volatile, so that a loop over the threads still takes them one at a time.
    llvm::IRBuilder<> b(update);
    llvm::Value* old = b.CreateLoad(update->getType(), update->getPointerOperand(), true);
    b.CreateStore(
        llvm::buildAtomicRMWValue(update->getOperation(), b, old, update->getValOperand()),
        update->getPointerOperand(), true);
    update->replaceAllUsesWith(old);
    update->eraseFromParent();
  }
}

void loop_over_group(Unit& unit) {
  const std::vector<llvm::CallInst*> barriers = calls_of(unit, symbol_of(Builtin::barrier));
  Phases phases(unit, barriers);
  std::optional<ValueSet> varying = ValueSet();
  if (!barriers.empty()) varying = phases.is_small() ? varying_values(*unit.entry) : std::nullopt;
  if (!varying) return;

  llvm::IRBuilder<> b(*unit.context);
  llvm::Value* votes = phases.new_local(b.getInt32Ty());
  llvm::Value* last_votes = phases.new_local(b.getInt32Ty());
  for (llvm::CallInst* barrier : barriers) {
    if (!barrier->use_empty()) {
      b.SetInsertPoint(barrier->getParent()->getSinglePredecessor()->getTerminator());
      b.CreateStore(b.CreateAdd(b.CreateLoad(b.getInt32Ty(), votes), barrier->getArgOperand(1)),
                    votes);
      b.SetInsertPoint(barrier);
      barrier->replaceAllUsesWith(b.CreateLoad(b.getInt32Ty(), last_votes));
    }
    barrier->eraseFromParent();
  }

  b.SetInsertPoint(phases.before_loops());
  GroupShape shape{ask_id(b, kLockstepGroupSize), ask_id(b, kLockstepGroupSize + 1)};
  shape.threads =
      b.CreateMul(b.CreateMul(shape.width, shape.height), ask_id(b, kLockstepGroupSize + 2));
  phases.set_store({load_from_group(b, unit, b.getPtrTy(), offsetof(GroupState, kept)),
                    shape.threads, b.getInt32(0)});
  phases.keep_values(std::move(varying));

  llvm::BasicBlock* end = new_end(phases);
  std::vector<llvm::BasicBlock*> heads(phases.count());
  std::ranges::generate(heads, [&] { return phases.new_block(); });
  for (std::size_t phase = 0; phase < heads.size(); ++phase) {
    b.SetInsertPoint(heads[phase]);
    b.CreateStore(b.CreateLoad(b.getInt32Ty(), votes), last_votes);
    b.CreateStore(b.getInt32(0), votes);
    const std::vector<std::size_t> following = add_every_row(b, phases, phase, shape);
    llvm::SwitchInst* choice = b.CreateSwitch(phases.next(b), end);
    for (const std::size_t next : following) choice->addCase(b.getInt32(next), heads[next]);
  }
  phases.finish(heads.front());
  unit.program.schedule = Schedule::groups;
}

void loop_over_rows(Unit& unit) {
  const std::vector<llvm::CallInst*> waits = calls_of(unit, kSuspendCall);
  Phases phases(unit, waits);
  if (phases.count() > kMostScheduledPhases || !phases.is_small()) return;
  llvm::IRBuilder<> b(*unit.context);
  for (std::size_t phase = 0; phase < phases.count(); ++phase) {
    b.SetInsertPoint(&phases.start_of(phase)->front());
    b.CreateStore(b.getInt32(kFinished), own_member(b, offsetof(ThreadState, wait)));
    if (phase == 0) continue;
    b.SetInsertPoint(phases.start_of(phase)->getSinglePredecessor()->getTerminator());
    b.CreateStore(b.getInt32(phase), own_member(b, offsetof(ThreadState, phase)));
  }
  for (llvm::CallInst* wait : waits) wait->eraseFromParent();

  b.SetInsertPoint(phases.before_loops());
  const auto word_of_first = [&](std::size_t offset) {
    // A bound that LLVM can see spares each loop a test for overflow.
    return b.CreateAnd(load_member(b, b.getInt32Ty(), unit.entry->getArg(0), offset), UINT16_MAX);
  };
  Phases::Row row{
      .first_index = word_of_first(offsetof(ThreadState, local_index)),
      .count = load_from_group(b, unit, b.getInt32Ty(), offsetof(GroupState, row_length)),
      .is_short = true};
  for (std::size_t axis = 0; axis < row.first_id.size(); ++axis)
    row.first_id.at(axis) =
        word_of_first(offsetof(ThreadState, local_id) + (axis * sizeof(std::uint32_t)));
  llvm::Value* asked = load_from_group(b, unit, b.getInt32Ty(), offsetof(GroupState, phase));
  phases.set_store({load_from_group(b, unit, b.getPtrTy(), offsetof(GroupState, kept)),
                    b.getInt32(kMaxLanes), b.CreateAnd(row.first_index, ~(kMaxLanes - 1))});
  redirect_requests(unit, phases, row.first_index);
  phases.keep_values(std::nullopt);

  llvm::BasicBlock* end = new_end(phases);
  llvm::BasicBlock* first = phases.new_block();
  llvm::SwitchInst* choice = llvm::IRBuilder<>(first).CreateSwitch(asked, end);
  for (std::size_t phase = 0; phase < phases.count(); ++phase) {
    b.SetInsertPoint(phases.new_block());
    choice->addCase(b.getInt32(phase), b.GetInsertBlock());
    phases.add_row(b, phase, row);
    b.CreateBr(end);
  }
  phases.finish(first);
  unit.program.schedule = Schedule::rows;
}

}  // namespace lockstep::emulator
