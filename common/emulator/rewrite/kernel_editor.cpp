#include "emulator/rewrite/kernel_editor.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace lockstep::emulator {

llvm::Value* own_member(llvm::IRBuilder<>& builder, std::size_t offset) {
  return call(builder, kOwnMemberCall, builder.getPtrTy(), {builder.getInt64(offset)});
}

llvm::Value* ask_id(llvm::IRBuilder<>& builder, unsigned which) {
  return call(builder, symbol_of(Builtin::id), builder.getInt32Ty(), {builder.getInt32(which)});
}

KernelEditor::KernelEditor(Unit& flattened, bool inspect)
    : unit(flattened),
      layout(flattened.module->getDataLayout()),
      inspecting(inspect),
      builder(*flattened.context) {
  builder.SetInsertPoint(&unit.entry->getEntryBlock().front());
  group_ = builder.CreateLoad(builder.getPtrTy(), thread());
  static_assert(offsetof(ThreadState, group) == 0);
}

void KernelEditor::count_loops() {
  constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(unit.entry)) {
    positions_.try_emplace(block, positions_.size());
  }
  const llvm::DominatorTree dominators(*unit.entry);
  const llvm::LoopInfo found(dominators);
  for (const llvm::Loop* loop : found.getLoopsInPreorder()) {
    llvm::BasicBlock* header = loop->getHeader();
    LoopCounters& counters =
        loops_.emplace_back(LoopCounters{loop_of_block_.lookup(header), header});
    for (const llvm::BasicBlock* block : loop->blocks()) loop_of_block_[block] = &counters;

    counters.site = add_site(inspect::Site::Kind::loop, *header->getTerminator());
    const std::vector<Place> start = loop->getLoopID() != nullptr
                                         ? unit.places_of(loop->getStartLoc().get())
                                         : std::vector<Place>();
    if (!start.empty()) site(counters.site).place = start.front();
    for (const LoopCounters* around = &counters; around != nullptr; around = around->outer) {
      site(counters.site).loops.insert(site(counters.site).loops.begin(), around->site);
    }
    site(counters.site)
        .loops.resize(std::min(site(counters.site).loops.size(), inspect::kMaxLoopDepth));

    builder.SetInsertPoint(&header->front());
    counters.trips = builder.CreatePHI(builder.getInt32Ty(), 2);
    counters.stamp = builder.CreatePHI(builder.getInt64Ty(), 2);
    for (llvm::BasicBlock* from : llvm::predecessors(header)) {
      const int known = counters.trips->getBasicBlockIndex(from);
      builder.SetInsertPoint(from->getTerminator());
      if (known >= 0) {
        counters.trips->addIncoming(counters.trips->getIncomingValue(known), from);
        counters.stamp->addIncoming(counters.stamp->getIncomingValue(known), from);
      } else if (loop->contains(from)) {
        counters.trips->addIncoming(builder.CreateAdd(counters.trips, builder.getInt32(1)), from);
        counters.stamp->addIncoming(builder.CreateAdd(counters.stamp, builder.getInt64(1)), from);
      } else {
        counters.trips->addIncoming(builder.getInt32(0), from);
        counters.stamp->addIncoming(
            counters.outer == nullptr
                ? builder.getInt64(0)
                : builder.CreateMul(counters.outer->stamp, builder.getInt64(kMixer)),
            from);
      }
    }
  }
}

const LoopCounters* KernelEditor::loop_of(const llvm::Instruction& instruction) const {
  return loop_of_block_.lookup(instruction.getParent());
}

llvm::Value* KernelEditor::stamp_at(const llvm::Instruction& instruction) {
  const LoopCounters* loop = loop_of(instruction);
  if (loop == nullptr) return builder.getInt64(0);
  return loop->stamp;
}

void KernelEditor::store_trips(const LoopCounters* loop) {
  std::vector<llvm::Value*> trips;
  for (; loop != nullptr; loop = loop->outer) trips.insert(trips.begin(), loop->trips);
  for (std::size_t depth = 0; depth < std::min(trips.size(), inspect::kMaxLoopDepth); ++depth) {
    builder.CreateStore(trips[depth],
                        own(offsetof(ThreadState, trips) + (depth * sizeof(std::uint32_t))));
  }
}

inspect::SiteId KernelEditor::add_site(inspect::Site::Kind kind, const llvm::Instruction& at) {
  std::vector<inspect::Site>& sites = unit.program.model.sites;
  if (sites.size() == inspect::kMaxSites)
    refuse(unit.signature.place, "a kernel this large", "Split it into several kernels.");
  const std::vector<Place> places = unit.places_of(at);
  inspect::Site added{
      .kind = kind, .place = places.front(), .callers = {places.begin() + 1, places.end()}};
  added.position = positions_.lookup(at.getParent());
  if (const LoopCounters* loop = loop_of(at);
      loop != nullptr && kind != inspect::Site::Kind::loop) {
    added.loops = sites[loop->site].loops;
  }
  sites.push_back(std::move(added));
  return narrow<inspect::SiteId>(sites.size() - 1);
}

std::vector<llvm::Instruction*> KernelEditor::instructions() const {
  std::vector<llvm::Instruction*> all;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(unit.entry)) {
    for (llvm::Instruction& instruction : *block) all.push_back(&instruction);
  }
  return all;
}

llvm::CallInst* KernelEditor::hook(llvm::StringRef name, llvm::Type* result,
                                   std::vector<llvm::Value*> arguments) {
  arguments.insert(arguments.begin(), group());
  return call(builder, "lockstep_" + name, result, arguments);
}

void KernelEditor::leave_at(inspect::SiteId site) {
  builder.CreateStore(builder.getInt32(site), own(offsetof(ThreadState, wait)));
  builder.CreateRetVoid();
}

}  // namespace lockstep::emulator
