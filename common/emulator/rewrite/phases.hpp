// A kernel cut into pieces, each of which can run as a loop over a row of threads.
//
// The idea. Cut the kernel wherever a thread waits. A *phase* is all that can run from one cut to
// the next. A value that crosses a cut is worked out again if that is cheap, kept once if all
// threads have the same, and otherwise kept in an array with a place for each thread.
//
// The invariant. Within a phase, no thread depends on another, so LLVM may vectorise the loop.
//
// An example. `v = x[t]; s[t] = v; barrier(); y[t] = v + s[0];` becomes
//
//   for (t...) { kept[t] = s[t] = x[t]; }
//   for (t...) { y[t] = kept[t] + s[0]; }
#pragma once

#include <llvm/ADT/SetVector.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {

/// Phase 0 starts the kernel, and phase n follows the nth cut. Nothing leads back to 0, so that
/// number also stands for the end.
class Phases {
 public:
  using Value = llvm::Value;
  using Block = llvm::BasicBlock;

  /// Threads whose ids differ only along x.
  struct Row {
    std::array<Value*, 3> first_id{};
    Value* first_index = nullptr;
    Value* count = nullptr;
    /// No longer than a warp, so that unrolling would only lengthen the compile.
    bool is_short = false;
  };
  /// Where the arrays lie: each has `length` places, of which the first is thread `first_index`'s.
  struct Store {
    Value* start = nullptr;
    Value* length = nullptr;
    Value* first_index = nullptr;
  };

  /// Only splits blocks, so the kernel still means the same.
  Phases(Unit& unit, const std::vector<llvm::CallInst*>& cuts);

  [[nodiscard]] std::size_t count() const { return phases_.size(); }
  [[nodiscard]] Block* start_of(std::size_t phase) const { return phases_[phase].start; }
  /// Phases may share code, and each gets a copy. A large kernel would take too long to compile.
  [[nodiscard]] bool is_small() const;
  /// The end of the code that runs once, ahead of every loop.
  [[nodiscard]] llvm::Instruction* before_loops() const { return setup_->getTerminator(); }

  /// A variable of the whole call, and not of each thread.
  llvm::AllocaInst* new_local(llvm::Type* type);
  void set_store(const Store& store) { store_ = store; }
  /// Room for this many bytes for each thread, to be indexed by the thread's place in its group.
  Value* new_array(std::size_t bytes, llvm::Align alignment);
  /// Call it once the cuts' own calls are gone. With no set, every value is taken to vary.
  void keep_values(std::optional<ValueSet> varying);

  /// Loads the phase's values that are the same in all threads. Call it ahead of its rows.
  void begin(llvm::IRBuilder<>& builder, std::size_t phase);
  /// Adds the loop, and leaves the builder after it. Returns the phases that may follow.
  std::vector<std::size_t> add_row(llvm::IRBuilder<>& builder, std::size_t phase, const Row& row);
  /// The phase that the last thread is to run next.
  Value* next(llvm::IRBuilder<>& builder) const;
  /// Deletes the kernel's old code, in place of which `first` runs.
  void finish(Block* first);

  Block* new_block() { return Block::Create(*unit_.context, "", &kernel_); }

 private:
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
  };
  /// A thread's ids, inside the loops.
  struct Ids {
    std::array<Value*, 3> along{};
    Value* index = nullptr;
    /// In 64 bits, where LLVM can see that it does not overflow.
    Value* wide_index = nullptr;
  };
  using Blocks = llvm::SetVector<Block*>;

  bool is_set_up(const Block* block) const { return block == setup_ || block->isEntryBlock(); }
  Value* widened(Value* count) { return b_.CreateZExt(count, b_.getInt64Ty()); }
  [[nodiscard]] Blocks blocks_of(const Phase& phase) const;

  void hoist_push_constants();
  void give_each_thread_its_arrays();
  /// Each value that crosses a cut, with the phases that start while it is still needed.
  std::vector<std::pair<llvm::Instruction*, std::vector<std::size_t>>> crossings();
  bool is_cheap_to_redo(Value* value, int& steps) const;
  Value* redo(Value* value);
  void redo_cheap_values();
  void give_homes();

  Value* place_of(const Kept& kept, const Ids& ids);
  /// Says that the access has nothing to do with those of other threads in this phase.
  void mark(llvm::Instruction* access) const;
  /// Fills the block through which a thread leaves for phase `next`.
  void save_for(std::size_t next, const Blocks& blocks, const Ids& ids);
  void replace_id(llvm::CallInst& site, const Ids& ids);
  /// Copies one thread's code, from the builder's block to `done`.
  std::vector<std::size_t> add_body(const Phase& phase, const Ids& ids, Block* done);
  llvm::MDNode* notes_for(const Row& row);

  Unit& unit_;
  llvm::Function& kernel_;
  llvm::IRBuilder<> b_;
  std::vector<Phase> phases_;
  llvm::DenseMap<const Block*, std::size_t> phase_at_;
  std::vector<Block*> originals_;
  ValueSet varying_;
  ValueSet locals_;
  std::deque<Kept> kept_;
  llvm::DenseMap<const Kept*, Value*> uniform_;
  Store store_;
  /// The threads use the same local arrays, one after another.
  bool shares_arrays_ = false;

  Block* setup_ = nullptr;
  llvm::AllocaInst* next_phase_ = nullptr;
  llvm::MDNode* accesses_ = nullptr;
};

}  // namespace lockstep::emulator
