// Turns a kernel into loops over its group's threads, which need no scheduler and which LLVM
// vectorises.
//
// The idea. Cut the kernel at its barriers. A *phase* is all that can run from one cut to the next,
// and gets a loop of its own. A value that crosses a cut is worked out again if that is cheap, kept
// once if all threads have the same, and otherwise kept in an array with a place for each thread.
//
// The invariant. All threads end a phase at the same cut, so the last one's says which is next.
//
// An example. `v = x[t]; s[t] = v; barrier(); y[t] = v + s[0];` becomes
//
//   for (t...) { kept[t] = s[t] = x[t]; }
//   for (t...) { y[t] = kept[t] + s[0]; }

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "emulator/rewrite/uniformity.hpp"

namespace lockstep::emulator {
namespace {

// Phases may share code, and each gets a copy. Past this the compile costs more than it gains.
constexpr std::size_t kMaxPhaseInstructions = 40'000;
constexpr int kMostRedoneSteps = 24;

class ThreadLooper {
 public:
  explicit ThreadLooper(Unit& unit) : unit_(unit), kernel_(*unit.entry), b_(*unit.context) {}

  bool run() {
    const std::vector<llvm::CallInst*> barriers = calls_of(unit_, symbol_of(Builtin::barrier));
    cut(barriers);
    if (!barriers.empty()) {
      std::optional<ValueSet> varying = is_small() ? varying_values(kernel_) : std::nullopt;
      if (!varying) return false;
      varying_ = std::move(*varying);
    }
    for (llvm::CallInst* barrier : barriers) barrier->eraseFromParent();
    set_up();
    if (!barriers.empty()) keep_values();
    std::vector<llvm::BasicBlock*> originals;
    for (llvm::BasicBlock& block : kernel_) {
      if (!is_set_up(&block)) originals.push_back(&block);
    }
    end_ = new_block();
    llvm::ReturnInst::Create(*unit_.context, end_);
    for (Phase& phase : phases_) phase.head = new_block();
    for (const Phase& phase : phases_) add_loops(phase);
    setup_->getTerminator()->setSuccessor(0, phases_.front().head);
    for (llvm::BasicBlock* block : originals) block->dropAllReferences();
    for (llvm::BasicBlock* block : originals) block->eraseFromParent();
    return true;
  }

 private:
  using Value = llvm::Value;
  using Block = llvm::BasicBlock;

  /// A value that crosses a cut.
  struct Kept {
    const Block* made_in = nullptr;
    /// Holds it within a phase.
    llvm::AllocaInst* local = nullptr;
    /// Between phases: its one place, or the start of its array.
    Value* home = nullptr;
    bool is_uniform = false;
  };
  struct Phase {
    Block* start = nullptr;
    std::vector<const Kept*> live;
    Block* head = nullptr;
  };
  /// A thread's ids, inside the loops.
  struct Ids {
    std::array<Value*, 3> along{};
    Value* index = nullptr;
  };

  Block* new_block() { return Block::Create(*unit_.context, "", &kernel_); }
  bool is_set_up(const Block* block) const { return block == setup_ || block->isEntryBlock(); }
  Value* id(unsigned which) {
    return call(b_, symbol_of(Builtin::id), b_.getInt32Ty(), {b_.getInt32(which)});
  }
  Value* widened(Value* count) { return b_.CreateZExt(count, b_.getInt64Ty()); }

  void cut(const std::vector<llvm::CallInst*>& barriers) {
    Block& entry = kernel_.getEntryBlock();
    Block* first = entry.splitBasicBlock(&entry.front());
    for (llvm::Instruction& each : llvm::make_early_inc_range(*first)) {
      if (llvm::isa<llvm::AllocaInst>(each)) each.moveBefore(entry.getTerminator());
    }
    setup_ = entry.splitBasicBlock(entry.getTerminator());
    phases_.push_back({first});
    for (llvm::CallInst* each : barriers)
      phases_.push_back({each->getParent()->splitBasicBlock(each)});
    for (std::size_t i = 0; i < phases_.size(); ++i) phase_at_[phases_[i].start] = i;
  }

  [[nodiscard]] llvm::SetVector<Block*> blocks_of(const Phase& phase) const {
    llvm::SetVector<Block*> blocks;
    blocks.insert(phase.start);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      for (Block* next : llvm::successors(blocks[i])) {
        if (!phase_at_.contains(next)) blocks.insert(next);
      }
    }
    return blocks;
  }

  [[nodiscard]] bool is_small() const {
    std::size_t size = 0;
    for (const Phase& phase : phases_) {
      for (const Block* block : blocks_of(phase)) size += block->size();
    }
    return size <= kMaxPhaseInstructions;
  }

  void set_up() {
    b_.SetInsertPoint(setup_->getTerminator());
    width_ = id(kLockstepGroupSize);
    height_ = id(kLockstepGroupSize + 1);
    threads_ = b_.CreateMul(b_.CreateMul(width_, height_), id(kLockstepGroupSize + 2));
    next_phase_ = new_local(b_.getInt32Ty());
    // Under a guard, LLVM would not dare to take a push constant's load out of the loop.
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(kernel_))) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
      if (load == nullptr || is_set_up(load->getParent())) continue;
      llvm::APInt offset(64, 0);
      Value* base = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
          unit_.module->getDataLayout(), offset, true);
      if (!is_argument_block(base)) continue;
      Value* bits = b_.Insert(
          llvm::cast<llvm::Instruction>(llvm::cast<llvm::User>(base)->getOperand(0))->clone());
      load->setOperand(0,
                       b_.CreatePtrAdd(b_.CreateIntToPtr(bits, b_.getPtrTy()), b_.getInt(offset)));
      load->moveBefore(setup_->getTerminator());
    }
    has_own_arrays_ = llvm::any_of(kernel_.getEntryBlock(), [&](const llvm::Instruction& each) {
      return llvm::isa<llvm::AllocaInst>(each) && &each != next_phase_;
    });
  }

  llvm::AllocaInst* new_local(llvm::Type* type) {
    return llvm::IRBuilder<>(kernel_.getEntryBlock().getTerminator()).CreateAlloca(type);
  }

  /// Room for this many bytes for each thread.
  Value* new_array(std::size_t bytes, llvm::Align alignment) {
    kept_bytes_ = round_up(kept_bytes_, alignment.value());
    b_.SetInsertPoint(setup_->getTerminator());
    Value* offset = b_.CreateMul(widened(threads_), b_.getInt64(kept_bytes_));
    kept_bytes_ += bytes;
    return b_.CreatePtrAdd(frame_, offset);
  }

  void give_each_thread_its_arrays() {
    for (llvm::Instruction& each : llvm::make_early_inc_range(kernel_.getEntryBlock())) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&each);
      if (local == nullptr || local == next_phase_) continue;
      const std::size_t bytes = round_up(local->getAllocationSize(unit_.module->getDataLayout())
                                             .value_or(llvm::TypeSize::getZero()),
                                         local->getAlign().value());
      Value* array = new_array(bytes, local->getAlign());
      llvm::Instruction* first = &phases_.front().start->front();
      b_.SetInsertPoint(first);
      Value* own = b_.CreatePtrAdd(
          array, b_.CreateMul(widened(id(kLockstepLocalIndex)), b_.getInt64(bytes)));
      local->replaceAllUsesWith(b_.CreateAddrSpaceCast(own, local->getType()));
      while ((first = first->getPrevNode()) != nullptr) varying_.insert(first);
      varying_.erase(local);
      local->eraseFromParent();
    }
    has_own_arrays_ = false;
  }

  static Block* block_of(const llvm::Use& use) {
    const auto* join = llvm::dyn_cast<llvm::PHINode>(use.getUser());
    return join != nullptr ? join->getIncomingBlock(use)
                           : llvm::cast<llvm::Instruction>(use.getUser())->getParent();
  }

  /// Each value that crosses a cut, with the phases that start while it is still needed.
  std::vector<std::pair<llvm::Instruction*, std::vector<std::size_t>>> crossings() {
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

  static bool is_looked_up(Value* value) {
    return llvm::any_of(
        std::array<llvm::StringRef, 3>{symbol_of(Builtin::id), kArgumentCall, kAddressCall},
        [&](llvm::StringRef name) {
          const llvm::CallInst* site = as_call_of(value, name);
          return site != nullptr && llvm::isa<llvm::Constant>(site->getOperand(0));
        });
  }

  bool is_cheap_to_redo(Value* value, int& steps) const {
    if (is_looked_up(value) || !varying_.contains(value)) return true;
    --steps;
    return steps >= 0 &&
           llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst, llvm::CmpInst,
                     llvm::SelectInst, llvm::FreezeInst>(value) &&
           llvm::all_of(llvm::cast<llvm::User>(value)->operands(),
                        [&](Value* each) { return is_cheap_to_redo(each, steps); });
  }

  Value* redo(Value* value) {
    if (!is_looked_up(value) && !varying_.contains(value)) return value;
    llvm::Instruction* copy = llvm::cast<llvm::Instruction>(value)->clone();
    for (llvm::Use& operand : copy->operands()) operand = redo(operand);
    varying_.insert(copy);
    return b_.Insert(copy);
  }

  /// An index that is worked out again is still seen to rise with the thread, and one that is
  /// loaded is not.
  void redo_cheap_values() {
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

  void keep_values() {
    b_.SetInsertPoint(setup_->getTerminator());
    frame_ = call(b_, "lockstep_frame", b_.getPtrTy(), {kernel_.getArg(0), b_.getInt64(0)});
    give_each_thread_its_arrays();
    redo_cheap_values();
    const llvm::DataLayout& layout = unit_.module->getDataLayout();
    for (const auto& [value, phases] : crossings()) {
      llvm::Type* type = value->getType();
      Kept& kept = kept_.emplace_back(
          Kept{.made_in = value->getParent(), .is_uniform = !varying_.contains(value)});
      kept.home = kept.is_uniform
                      ? new_local(type)
                      : new_array(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
      kept.local = llvm::DemoteRegToStack(*value);
      for (const std::size_t phase : phases) phases_[phase].live.push_back(&kept);
    }
    frame_->setArgOperand(1, b_.getInt64(kept_bytes_ + 1));
  }

  Value* place_of(const Kept& kept, const Ids& ids) {
    return b_.CreateInBoundsGEP(kept.local->getAllocatedType(), kept.home, widened(ids.index));
  }

  /// Says that the access has nothing to do with those of other threads in this phase.
  void mark(llvm::Instruction* access) const {
    if (!has_own_arrays_ && llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) &&
        !access->isAtomic() && !access->isVolatile())
      access->setMetadata(llvm::LLVMContext::MD_access_group, accesses_);
  }

  /// Fills the block through which a thread leaves for phase `next`; null for the kernel's end.
  void save_for(const Phase* next, const llvm::SetVector<Block*>& blocks, const Ids& ids) {
    // Otherwise LLVM must carry each from one thread to the next, in case it is not set.
    for (const Kept& kept : kept_) {
      if (kept.is_uniform)
        b_.CreateStore(llvm::PoisonValue::get(kept.local->getAllocatedType()), kept.home);
    }
    b_.CreateStore(b_.getInt32(next != nullptr ? next - phases_.data() : 0), next_phase_);
    if (next == nullptr) return;
    for (const Kept* kept : next->live) {
      if (!kept->is_uniform && !llvm::is_contained(blocks, kept->made_in)) continue;
      Value* value = b_.CreateLoad(kept->local->getAllocatedType(), kept->local);
      mark(b_.CreateStore(value, kept->is_uniform ? kept->home : place_of(*kept, ids)));
    }
  }

  void replace_id(llvm::CallInst& site, const Ids& ids) {
    b_.SetInsertPoint(&site);
    Value* which = site.getArgOperand(0);
    Value* result = b_.Insert(site.clone());
    const auto take = [&](unsigned number, Value* own) {
      result = b_.CreateSelect(b_.CreateICmpEQ(which, b_.getInt32(number)), own, result);
    };
    for (unsigned axis = 0; axis < 3; ++axis) take(kLockstepLocalId + axis, ids.along.at(axis));
    take(kLockstepLocalIndex, ids.index);
    site.replaceAllUsesWith(result);
    site.eraseFromParent();
  }

  /// Copies one thread's code, from the builder's block to `done`. Returns the phases that may
  /// follow.
  std::vector<const Phase*> add_body(const Phase& phase, const Ids& ids, Block* done) {
    const llvm::SetVector<Block*> blocks = blocks_of(phase);
    llvm::ValueToValueMapTy copies;
    for (Block* block : blocks) copies[block] = llvm::CloneBasicBlock(block, copies, "", &kernel_);
    b_.CreateBr(llvm::cast<Block>(copies[phase.start]));
    std::vector<const Phase*> following;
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
      if (next != phase_at_.end()) following.push_back(&phases_[next->second]);
      save_for(next != phase_at_.end() ? following.back() : nullptr, blocks, ids);
      b_.CreateBr(done);
    }
    for (llvm::CallInst* site : asked_ids) replace_id(*site, ids);
    return following;
  }

  llvm::MDNode* notes_for_row() {
    llvm::LLVMContext& context = *unit_.context;
    const auto note = [&](const char* name, llvm::Metadata* value) {
      return llvm::MDNode::get(context, {llvm::MDString::get(context, name), value});
    };
    // Rows are often 16 or 32 threads, which several vectors at a time would overshoot.
    llvm::MDNode* notes = llvm::MDNode::getDistinct(
        context,
        {nullptr, note("llvm.loop.parallel_accesses", accesses_),
         note("llvm.loop.interleave.count", llvm::ConstantAsMetadata::get(b_.getInt32(1)))});
    notes->replaceOperandWith(0, notes);
    return notes;
  }

  llvm::PHINode* counter_from(Block* before) {
    llvm::PHINode* counter = b_.CreatePHI(b_.getInt32Ty(), 2);
    counter->addIncoming(b_.getInt32(0), before);
    return counter;
  }

  void add_loops(const Phase& phase) {
    accesses_ = llvm::MDNode::getDistinct(*unit_.context, {});
    const auto [row, thread, thread_end, row_end, after] =
        std::array{new_block(), new_block(), new_block(), new_block(), new_block()};
    b_.SetInsertPoint(phase.head);
    llvm::DenseMap<const Kept*, Value*> uniform;
    for (const Kept* kept : phase.live) {
      if (kept->is_uniform)
        uniform[kept] = b_.CreateLoad(kept->local->getAllocatedType(), kept->home);
    }
    b_.CreateBr(row);
    b_.SetInsertPoint(row);
    const auto [y, z, first] =
        std::array{counter_from(phase.head), counter_from(phase.head), counter_from(phase.head)};
    b_.CreateBr(thread);
    b_.SetInsertPoint(thread);
    llvm::PHINode* x = counter_from(row);
    const Ids ids{{x, y, z}, b_.CreateAdd(first, x, "", true, true)};
    for (const Kept* kept : phase.live) {
      Value* value = uniform.lookup(kept);
      if (value == nullptr) {
        value = b_.CreateLoad(kept->local->getAllocatedType(), place_of(*kept, ids));
        mark(llvm::cast<llvm::Instruction>(value));
      }
      b_.CreateStore(value, kept->local);
    }
    const std::vector<const Phase*> following = add_body(phase, ids, thread_end);

    b_.SetInsertPoint(thread_end);
    Value* next_x = b_.CreateAdd(x, b_.getInt32(1), "", true, true);
    x->addIncoming(next_x, thread_end);
    b_.CreateCondBr(b_.CreateICmpULT(next_x, width_), thread, row_end)
        ->setMetadata(llvm::LLVMContext::MD_loop, notes_for_row());
    b_.SetInsertPoint(row_end);
    Value* next_y = b_.CreateAdd(y, b_.getInt32(1));
    Value* wraps = b_.CreateICmpEQ(next_y, height_);
    y->addIncoming(b_.CreateSelect(wraps, b_.getInt32(0), next_y), row_end);
    z->addIncoming(b_.CreateAdd(z, b_.CreateZExt(wraps, b_.getInt32Ty())), row_end);
    Value* next_first = b_.CreateAdd(first, width_);
    first->addIncoming(next_first, row_end);
    b_.CreateCondBr(b_.CreateICmpULT(next_first, threads_), row, after);
    b_.SetInsertPoint(after);
    llvm::SwitchInst* choice = b_.CreateSwitch(b_.CreateLoad(b_.getInt32Ty(), next_phase_), end_);
    for (const Phase* next : following)
      choice->addCase(b_.getInt32(next - phases_.data()), next->head);
  }

  Unit& unit_;
  llvm::Function& kernel_;
  llvm::IRBuilder<> b_;
  /// The first starts the kernel. Nothing leads back to it, so its number stands for the end.
  std::vector<Phase> phases_;
  llvm::DenseMap<const Block*, std::size_t> phase_at_;
  ValueSet varying_;
  std::deque<Kept> kept_;
  std::size_t kept_bytes_ = 0;
  /// The threads use the same local arrays, one after another.
  bool has_own_arrays_ = false;

  Block* setup_ = nullptr;
  Block* end_ = nullptr;
  Value* width_ = nullptr;
  Value* height_ = nullptr;
  Value* threads_ = nullptr;
  llvm::CallInst* frame_ = nullptr;
  llvm::AllocaInst* next_phase_ = nullptr;
  llvm::MDNode* accesses_ = nullptr;
};

}  // namespace

void loop_over_threads(Unit& unit) {
  if (ThreadLooper(unit).run()) unit.program.schedule = Schedule::groups;
}

}  // namespace lockstep::emulator
