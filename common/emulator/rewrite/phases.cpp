#include "emulator/rewrite/phases.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "emulator/rewrite/uniformity.hpp"

namespace lockstep::emulator {
namespace {

constexpr std::size_t kMaxPhaseInstructions = 40'000;
constexpr int kMostRedoneSteps = 24;

llvm::BasicBlock* block_of(const llvm::Use& use) {
  const auto* join = llvm::dyn_cast<llvm::PHINode>(use.getUser());
  return join != nullptr ? join->getIncomingBlock(use)
                         : llvm::cast<llvm::Instruction>(use.getUser())->getParent();
}

bool is_looked_up(llvm::Value* value) {
  return llvm::any_of(
      std::array<llvm::StringRef, 3>{symbol_of(Builtin::id), kArgumentCall, kAddressCall},
      [&](llvm::StringRef name) {
        const llvm::CallInst* site = as_call_of(value, name);
        return site != nullptr && llvm::isa<llvm::Constant>(site->getOperand(0));
      });
}

/// LLVM has no vector loads of single bits.
llvm::Type* stored_type(llvm::Type* type) {
  return type->isIntegerTy(1) ? llvm::Type::getInt32Ty(type->getContext()) : type;
}

}  // namespace

Phases::Phases(Unit& unit, const std::vector<llvm::CallInst*>& cuts)
    : unit_(unit), kernel_(*unit.entry), b_(*unit.context) {
  Block& entry = kernel_.getEntryBlock();
  Block* first = entry.splitBasicBlock(&entry.front());
  for (llvm::Instruction& each : llvm::make_early_inc_range(*first)) {
    if (llvm::isa<llvm::AllocaInst>(each)) each.moveBefore(entry.getTerminator());
  }
  setup_ = entry.splitBasicBlock(entry.getTerminator());
  phases_.push_back({first});
  for (llvm::CallInst* each : cuts) phases_.push_back({each->getParent()->splitBasicBlock(each)});
  for (std::size_t i = 0; i < phases_.size(); ++i) phase_at_[phases_[i].start] = i;
}

Phases::Blocks Phases::blocks_of(const Phase& phase) const {
  Blocks blocks;
  blocks.insert(phase.start);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    for (Block* next : llvm::successors(blocks[i])) {
      if (!phase_at_.contains(next)) blocks.insert(next);
    }
  }
  return blocks;
}

bool Phases::is_small() const {
  std::size_t size = 0;
  for (const Phase& phase : phases_) {
    for (const Block* block : blocks_of(phase)) size += block->size();
  }
  return size <= kMaxPhaseInstructions;
}

/// Under a guard, LLVM would not dare to take their loads out of the loop.
void Phases::hoist_push_constants() {
  b_.SetInsertPoint(before_loops());
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(kernel_))) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
    if (load == nullptr || is_set_up(load->getParent())) continue;
    llvm::APInt offset(64, 0);
    Value* base = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
        unit_.module->getDataLayout(), offset, true);
    if (!is_argument_block(base)) continue;
    Value* bits = b_.Insert(
        llvm::cast<llvm::Instruction>(llvm::cast<llvm::User>(base)->getOperand(0))->clone());
    load->setOperand(0, b_.CreatePtrAdd(b_.CreateIntToPtr(bits, b_.getPtrTy()), b_.getInt(offset)));
    load->moveBefore(before_loops());
  }
}

llvm::AllocaInst* Phases::new_local(llvm::Type* type) {
  llvm::AllocaInst* local =
      llvm::IRBuilder<>(kernel_.getEntryBlock().getTerminator()).CreateAlloca(type);
  locals_.insert(local);
  return local;
}

llvm::Value* Phases::new_array(std::size_t bytes, llvm::Align alignment) {
  std::size_t& used = unit_.program.kept_bytes;
  used = round_up(used, alignment.value());
  b_.SetInsertPoint(before_loops());
  Value* skipped = b_.CreateNeg(b_.CreateMul(widened(store_.first_index), b_.getInt64(bytes)));
  Value* offset = b_.CreateMul(widened(store_.length), b_.getInt64(used));
  used += bytes;
  return b_.CreatePtrAdd(b_.CreatePtrAdd(store_.start, skipped), offset);
}

void Phases::give_each_thread_its_arrays() {
  for (llvm::Instruction& each : llvm::make_early_inc_range(kernel_.getEntryBlock())) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&each);
    if (local == nullptr || locals_.contains(local)) continue;
    const std::size_t bytes = round_up(
        local->getAllocationSize(unit_.module->getDataLayout()).value_or(llvm::TypeSize::getZero()),
        local->getAlign().value());
    Value* array = new_array(bytes, local->getAlign());
    llvm::Instruction* first = &phases_.front().start->front();
    b_.SetInsertPoint(first);
    Value* own = b_.CreatePtrAdd(
        array, b_.CreateMul(widened(ask_id(b_, kLockstepLocalIndex)), b_.getInt64(bytes)));
    local->replaceAllUsesWith(b_.CreateAddrSpaceCast(own, local->getType()));
    while ((first = first->getPrevNode()) != nullptr) varying_.insert(first);
    varying_.erase(local);
    local->eraseFromParent();
  }
}

std::vector<std::pair<llvm::Instruction*, std::vector<std::size_t>>> Phases::crossings() {
  std::vector<std::pair<llvm::Instruction*, std::vector<std::size_t>>> found;
  for (llvm::Instruction& value : llvm::instructions(kernel_)) {
    if (is_set_up(value.getParent())) continue;
    llvm::SmallPtrSet<Block*, 16> seen{value.getParent()};
    llvm::SmallVector<Block*> open;
    for (const llvm::Use& use : value.uses()) open.push_back(block_of(use));
    std::vector<std::size_t> phases;
    while (!open.empty()) {
      Block* block = open.pop_back_val();
      if (!seen.insert(block).second) continue;
      if (phase_at_.contains(block)) phases.push_back(phase_at_.lookup(block));
      llvm::append_range(open, llvm::predecessors(block));
    }
    if (!phases.empty()) found.emplace_back(&value, std::move(phases));
  }
  return found;
}

bool Phases::is_cheap_to_redo(Value* value, int& steps) const {
  if (is_looked_up(value) || !varying_.contains(value)) return true;
  --steps;
  return steps >= 0 &&
         llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::CmpInst,
                   llvm::SelectInst, llvm::FreezeInst>(value) &&
         llvm::all_of(llvm::cast<llvm::User>(value)->operands(),
                      [&](Value* each) { return is_cheap_to_redo(each, steps); });
}

llvm::Value* Phases::redo(Value* value) {
  if (!is_looked_up(value) && !varying_.contains(value)) return value;
  llvm::Instruction* copy = llvm::cast<llvm::Instruction>(value)->clone();
  for (llvm::Use& operand : copy->operands()) operand = redo(operand);
  varying_.insert(copy);
  return b_.Insert(copy);
}

/// An index that is worked out again is still seen to rise with the thread, and one that is loaded
/// is not.
void Phases::redo_cheap_values() {
  for (const auto& [value, phases] : crossings()) {
    int steps = kMostRedoneSteps;
    if (!is_looked_up(value) && !(varying_.contains(value) && is_cheap_to_redo(value, steps)))
      continue;
    llvm::DenseMap<Block*, Value*> copies{{value->getParent(), value}};
    for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(value->uses()))) {
      Block* block = block_of(*use);
      if (!copies.contains(block)) {
        b_.SetInsertPoint(block, block->getFirstInsertionPt());
        copies[block] = redo(value);
      }
      use->set(copies[block]);
    }
  }
}

void Phases::give_homes() {
  const llvm::DataLayout& layout = unit_.module->getDataLayout();
  for (const auto& [value, phases] : crossings()) {
    llvm::Type* type = value->getType();
    Kept& kept = kept_.emplace_back(
        Kept{.made_in = value->getParent(), .is_uniform = !varying_.contains(value)});
    kept.home = kept.is_uniform ? new_local(type)
                                : new_array(layout.getTypeAllocSize(stored_type(type)),
                                            layout.getABITypeAlign(stored_type(type)));
    kept.local = llvm::DemoteRegToStack(*value);
    for (const std::size_t phase : phases) phases_[phase].live.push_back(&kept);
  }
}

void Phases::keep_values(std::optional<ValueSet> varying) {
  next_phase_ = new_local(b_.getInt32Ty());
  hoist_push_constants();
  if (varying) {
    varying_ = std::move(*varying);
  } else {
    for (llvm::Instruction& each : llvm::instructions(kernel_)) {
      if (!is_set_up(each.getParent())) varying_.insert(&each);
    }
  }
  if (count() > 1) {
    give_each_thread_its_arrays();
    redo_cheap_values();
    give_homes();
  } else {
    shares_arrays_ = llvm::any_of(kernel_.getEntryBlock(), [&](const llvm::Instruction& each) {
      return llvm::isa<llvm::AllocaInst>(each) && !locals_.contains(&each);
    });
  }
  for (Block& block : kernel_) {
    if (!is_set_up(&block)) originals_.push_back(&block);
  }
}

llvm::Value* Phases::place_of(const Kept& kept, const Ids& ids) {
  return b_.CreateInBoundsGEP(stored_type(kept.local->getAllocatedType()), kept.home,
                              ids.wide_index);
}

void Phases::mark(llvm::Instruction* access) const {
  if (!shares_arrays_ && llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) &&
      !access->isAtomic() && !access->isVolatile())
    access->setMetadata(llvm::LLVMContext::MD_access_group, accesses_);
}

void Phases::save_for(std::size_t next, const Blocks& blocks, const Ids& ids) {
  // Otherwise LLVM must carry each from one thread to the next, in case it is not set.
  for (const Kept& kept : kept_) {
    if (kept.is_uniform)
      b_.CreateStore(llvm::PoisonValue::get(kept.local->getAllocatedType()), kept.home);
  }
  b_.CreateStore(b_.getInt32(next), next_phase_);
  for (const Kept* kept : phases_[next].live) {
    if (!kept->is_uniform && !llvm::is_contained(blocks, kept->made_in)) continue;
    Value* value = b_.CreateLoad(kept->local->getAllocatedType(), kept->local);
    if (kept->is_uniform) {
      mark(b_.CreateStore(value, kept->home));
    } else {
      mark(b_.CreateStore(b_.CreateZExtOrBitCast(value, stored_type(value->getType())),
                          place_of(*kept, ids)));
    }
  }
}

void Phases::replace_id(llvm::CallInst& site, const Ids& ids) {
  b_.SetInsertPoint(&site);
  Value* which = site.getArgOperand(0);
  Value* result = b_.Insert(site.clone());
  const auto take = [&](unsigned number, Value* own) {
    result = b_.CreateSelect(b_.CreateICmpEQ(which, b_.getInt32(number)), own, result);
  };
  for (unsigned axis = 0; axis < 3; ++axis) take(kLockstepLocalId + axis, ids.along.at(axis));
  take(kLockstepLocalIndex, ids.index);
  for (llvm::User* user : llvm::make_early_inc_range(site.users())) {
    if (llvm::isa<llvm::ZExtInst>(user) && user->getType() == ids.wide_index->getType() &&
        which == b_.getInt32(kLockstepLocalIndex))
      user->replaceAllUsesWith(ids.wide_index);
  }
  site.replaceAllUsesWith(result);
  site.eraseFromParent();
}

std::vector<std::size_t> Phases::add_body(const Phase& phase, const Ids& ids, Block* done) {
  const Blocks blocks = blocks_of(phase);
  llvm::ValueToValueMapTy copies;
  for (Block* block : blocks) copies[block] = llvm::CloneBasicBlock(block, copies, "", &kernel_);
  b_.CreateBr(llvm::cast<Block>(copies[phase.start]));
  std::vector<std::size_t> following;
  std::vector<llvm::CallInst*> asked_ids;
  for (Block* block : blocks) {
    auto* copy = llvm::cast<Block>(copies[block]);
    for (llvm::PHINode& join : copy->phis())
      join.removeIncomingValueIf(
          [&](unsigned i) { return !blocks.contains(join.getIncomingBlock(i)); }, false);
    for (llvm::Instruction& each : *copy) {
      llvm::RemapInstruction(&each, copies,
                             llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals);
      mark(&each);
      if (is_thread_id(each)) asked_ids.push_back(llvm::cast<llvm::CallInst>(&each));
    }
    const auto next = phase_at_.find(block->getSingleSuccessor());
    if (next == phase_at_.end() && !llvm::isa<llvm::ReturnInst>(block->getTerminator())) continue;
    copy->getTerminator()->eraseFromParent();
    b_.SetInsertPoint(copy);
    if (next != phase_at_.end()) following.push_back(next->second);
    save_for(next != phase_at_.end() ? next->second : 0, blocks, ids);
    b_.CreateBr(done);
  }
  for (llvm::CallInst* site : asked_ids) replace_id(*site, ids);
  return following;
}

llvm::MDNode* Phases::notes_for(const Row& row) {
  llvm::LLVMContext& context = *unit_.context;
  const auto note = [&](const char* name, llvm::Metadata* value) {
    return llvm::MDNode::get(context, {llvm::MDString::get(context, name), value});
  };
  llvm::Metadata* one = llvm::ConstantAsMetadata::get(b_.getInt32(1));
  // Rows are often 16 or 32 threads, which several vectors at a time would overshoot.
  std::vector<llvm::Metadata*> list{nullptr, note("llvm.loop.parallel_accesses", accesses_),
                                    note("llvm.loop.interleave.count", one)};
  if (row.is_short) list.push_back(note("llvm.loop.unroll.count", one));
  llvm::MDNode* notes = llvm::MDNode::getDistinct(context, list);
  notes->replaceOperandWith(0, notes);
  return notes;
}

void Phases::begin(llvm::IRBuilder<>& builder, std::size_t phase) {
  uniform_.clear();
  for (const Kept* kept : phases_[phase].live) {
    if (kept->is_uniform)
      uniform_[kept] = builder.CreateLoad(kept->local->getAllocatedType(), kept->home);
  }
}

std::vector<std::size_t> Phases::add_row(llvm::IRBuilder<>& builder, std::size_t phase,
                                         const Row& row) {
  accesses_ = llvm::MDNode::getDistinct(*unit_.context, {});
  const auto [thread, thread_end, after] = std::array{new_block(), new_block(), new_block()};
  builder.CreateBr(thread);
  b_.SetInsertPoint(thread);
  llvm::PHINode* done = b_.CreatePHI(b_.getInt32Ty(), 2);
  done->addIncoming(b_.getInt32(0), builder.GetInsertBlock());
  const auto plus = [&](Value* a, Value* b) { return b_.CreateAdd(a, b, "", true, true); };
  const Ids ids{{plus(row.first_id[0], done), row.first_id[1], row.first_id[2]},
                plus(row.first_index, done),
                plus(widened(row.first_index), widened(done))};
  for (const Kept* kept : phases_[phase].live) {
    Value* value = uniform_.lookup(kept);
    if (value == nullptr) {
      llvm::Type* type = kept->local->getAllocatedType();
      llvm::LoadInst* load = b_.CreateLoad(stored_type(type), place_of(*kept, ids));
      mark(load);
      value = load->getType() == type ? load : b_.CreateIsNotNull(load);
    }
    b_.CreateStore(value, kept->local);
  }
  std::vector<std::size_t> following = add_body(phases_[phase], ids, thread_end);

  b_.SetInsertPoint(thread_end);
  Value* one_more = plus(done, b_.getInt32(1));
  done->addIncoming(one_more, thread_end);
  b_.CreateCondBr(b_.CreateICmpULT(one_more, row.count), thread, after)
      ->setMetadata(llvm::LLVMContext::MD_loop, notes_for(row));
  builder.SetInsertPoint(after);
  return following;
}

llvm::Value* Phases::next(llvm::IRBuilder<>& builder) const {
  return builder.CreateLoad(builder.getInt32Ty(), next_phase_);
}

void Phases::finish(Block* first) {
  before_loops()->setSuccessor(0, first);
  for (Block* block : originals_) block->dropAllReferences();
  for (Block* block : originals_) block->eraseFromParent();
  unit_.program.kept_bytes = round_up(unit_.program.kept_bytes + 1, alignof(std::max_align_t));
}

}  // namespace lockstep::emulator
