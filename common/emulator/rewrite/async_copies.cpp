// The calls with which headers/opencl.clh brackets an async copy, and says what a wait is for.

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

/// event (event, i64 digest of the arguments)
constexpr const char* kCopyStartCall = "lockstep.copy_start";
/// void ()
constexpr const char* kCopyEndCall = "lockstep.copy_end";
/// void (event)
constexpr const char* kCopyWaitCall = "lockstep.copy_wait";

}  // namespace

void drop_async_copy_calls(Unit& unit) {
  for (const char* name : {kCopyStartCall, kCopyEndCall, kCopyWaitCall}) {
    for (llvm::CallInst* site : calls_of(unit, name)) {
      if (!site->use_empty()) site->replaceAllUsesWith(site->getArgOperand(0));
      site->eraseFromParent();
    }
  }
}

void watch_async_copies(KernelEditor& editor) {
  llvm::IRBuilder<>& builder = editor.builder;
  const auto event_of = [&](const llvm::CallInst* site) {
    return builder.CreatePtrToInt(site->getArgOperand(0), builder.getInt64Ty());
  };
  // A barrier that orders nothing tests that the whole group has come. A second one lets no thread
  // go on before the analyser has seen every share of the copy.
  const auto gather = [&] {
    call(builder, symbol_of(Builtin::barrier), builder.getInt32Ty(),
         {builder.getInt32(0), builder.getInt32(0)})
        ->setMetadata(kCopyStartTag, editor.unit.tag(0));
  };
  for (llvm::CallInst* site : calls_of(editor.unit, kCopyStartCall)) {
    builder.SetInsertPoint(site);
    gather();
    const inspect::SiteId id = editor.add_site(inspect::Site::Kind::copy_start, *site);
    llvm::Value* event =
        editor.hook("copy_start", builder.getInt64Ty(),
                    {builder.getInt32(id), event_of(site), site->getArgOperand(1)});
    site->replaceAllUsesWith(builder.CreateIntToPtr(event, site->getType()));
  }
  for (llvm::CallInst* site : calls_of(editor.unit, kCopyEndCall)) {
    builder.SetInsertPoint(site);
    editor.hook("copy_end", builder.getVoidTy(), {});
    gather();
  }
  for (llvm::CallInst* site : calls_of(editor.unit, kCopyWaitCall)) {
    builder.SetInsertPoint(site);
    editor.hook("copy_wait", builder.getVoidTy(), {event_of(site)});
  }
  drop_async_copy_calls(editor.unit);
}

}  // namespace lockstep::emulator
