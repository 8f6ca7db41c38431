// Makes the kernel an LLVM coroutine, so that a thread can stop in the middle with no stack of its
// own.
//
// LLVM splits the function at each suspension, and keeps in a frame only the values that live
// across one. In `a = x[i]; barrier(); y[i] = a;` the frame holds `a`, `i` and which part comes
// next. A frame starts with the address of the function that resumes it, which is all that the
// runner needs.

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {

void make_coroutine(KernelEditor& editor) {
  namespace intrinsic = llvm::Intrinsic;
  llvm::IRBuilder<>& builder = editor.builder;
  llvm::Function& entry = *editor.unit.entry;
  entry.setPresplitCoroutine();
  std::vector<llvm::BasicBlock*> endings;
  for (llvm::BasicBlock& block : entry) {
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator())) endings.push_back(&block);
  }

  llvm::Value* null = llvm::ConstantPointerNull::get(builder.getPtrTy());
  llvm::Value* no_token = llvm::ConstantTokenNone::get(builder.getContext());
  builder.SetInsertPoint(&entry.getEntryBlock().front());
  builder.SetCurrentDebugLocation({});
  llvm::Value* id = builder.CreateIntrinsic(intrinsic::coro_id, {},
                                            {builder.getInt32(kFrameAlignment), null, null, null});
  llvm::Value* size = builder.CreateIntrinsic(intrinsic::coro_size, {builder.getInt64Ty()}, {});
  llvm::Value* frame = builder.CreateIntrinsic(
      intrinsic::coro_begin, {},
      {id, call(builder, "lockstep_frame", builder.getPtrTy(), {editor.thread(), size})});

  // Returning and suspending both just leave: ThreadState::wait tells the scheduler which it was.
  llvm::BasicBlock* leave = llvm::BasicBlock::Create(builder.getContext(), "", &entry);
  builder.SetInsertPoint(leave);
  builder.CreateIntrinsic(intrinsic::coro_end, {}, {frame, builder.getFalse(), no_token});
  builder.CreateRetVoid();
  for (llvm::BasicBlock* block : endings) {
    block->getTerminator()->eraseFromParent();
    llvm::BranchInst::Create(leave, block);
  }
  for (llvm::CallInst* site : calls_of(editor.unit, kSuspendCall)) {
    llvm::BasicBlock* block = site->getParent();
    llvm::BasicBlock* resumed = block->splitBasicBlock(site);
    site->eraseFromParent();
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    llvm::Value* outcome =
        builder.CreateIntrinsic(intrinsic::coro_suspend, {}, {no_token, builder.getFalse()});
    builder.CreateSwitch(outcome, leave)->addCase(builder.getInt8(0), resumed);
  }
}

}  // namespace lockstep::emulator
