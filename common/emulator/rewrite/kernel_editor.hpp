// What the stages of the rewrite share: the kernel, its table of sites, and its loops.
//
// The idea. Lanes run one after another, and yet the inspector must know which of their accesses a
// GPU would make together. Each loop gets a counter, and a stamp that mixes it with the stamps of
// the loops around it.
//
// The invariant. Two lanes have the same stamp at a site when they are in the same iteration of
// every loop around it, however many times each has been at that site before.
//
// An example: `for (i = 0; i < 4; ++i) if (i >= lane) x[i] = 0;`. Lane 2's first store is in
// iteration 2, and has the stamp of lane 0's third. Counting visits would have paired it with lane
// 0's first.
#pragma once

#include <deque>

#include "emulator/unit.hpp"

namespace lockstep::emulator {

/// void (): the thread stops here until the scheduler resumes it.
inline constexpr const char* kSuspendCall = "lockstep.suspend";
/// ptr (offset): a member of the thread's ThreadState, or what stands for it in the Requests.
inline constexpr const char* kOwnMemberCall = "lockstep.own";
/// On a `freeze`: the value stands for a variable that is not yet set. Holds the declaration's
/// site.
inline constexpr const char* kUnsetTag = "lockstep.unset";

llvm::Value* own_member(llvm::IRBuilder<>& builder, std::size_t offset);
/// One of LockstepId.
llvm::Value* ask_id(llvm::IRBuilder<>& builder, unsigned which);

/// One loop of the kernel, with values that say which iteration a thread is in.
struct LoopCounters {
  const LoopCounters* outer = nullptr;
  llvm::BasicBlock* header = nullptr;
  inspect::SiteId site = 0;
  llvm::PHINode* trips = nullptr;
  /// Mixes the iterations of this loop and of those around it. Lanes with the same site and stamp
  /// form one request, which stays right inside divergent loops.
  llvm::PHINode* stamp = nullptr;
};

/// What the stages of the rewrite share.
class KernelEditor {
 public:
  KernelEditor(Unit& flattened, bool inspect);

  /// Finds the loops. Blocks that are added later belong to none.
  void count_loops();
  [[nodiscard]] const std::deque<LoopCounters>& loops() const { return loops_; }
  [[nodiscard]] const LoopCounters* loop_of(const llvm::Instruction& instruction) const;
  llvm::Value* stamp_at(const llvm::Instruction& instruction);
  /// Stores the trips of `loop` and the loops around it in the ThreadState.
  void store_trips(const LoopCounters* loop);

  inspect::SiteId add_site(inspect::Site::Kind kind, const llvm::Instruction& at);
  inspect::Site& site(inspect::SiteId id) { return unit.program.model.sites[id]; }
  inspect::Variable& variable(inspect::VariableId id) { return unit.program.model.variables[id]; }

  /// The entry's instructions now, so that a stage can change them as it goes.
  [[nodiscard]] std::vector<llvm::Instruction*> instructions() const;

  [[nodiscard]] llvm::Value* thread() const { return unit.entry->getArg(0); }
  [[nodiscard]] llvm::Value* group() const { return group_; }
  /// The address of a member of the thread's own state.
  llvm::Value* own(std::size_t offset) {
    return inspecting ? field(thread(), offset) : own_member(builder, offset);
  }
  /// The address of a member, from offsetof.
  llvm::Value* field(llvm::Value* base, std::size_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  }
  llvm::Value* transfer_field(std::size_t offset) {
    return field(group(), offsetof(GroupState, transfer) + offset);
  }
  /// Calls one of runtime/hooks.hpp with the GroupState and then `arguments`.
  llvm::CallInst* hook(llvm::StringRef name, llvm::Type* result,
                       std::vector<llvm::Value*> arguments);
  /// Ends the thread at the builder's position, leaving `site` as the reason.
  void leave_at(inspect::SiteId site);

  Unit& unit;
  const llvm::DataLayout& layout;
  const bool inspecting;
  llvm::IRBuilder<> builder;

 private:
  llvm::Value* group_ = nullptr;
  std::deque<LoopCounters> loops_;
  llvm::DenseMap<const llvm::BasicBlock*, const LoopCounters*> loop_of_block_;
  llvm::DenseMap<const llvm::BasicBlock*, std::uint32_t> positions_;
};

}  // namespace lockstep::emulator
