#include "emulator/rewrite/rewrite.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

#include "emulator/rewrite/stages.hpp"
#include "support/errors.hpp"

namespace lockstep::emulator {
namespace {

const char* pipeline_for(const CompileOptions& options) {
  if (options.inspect)
    return "function(early-cse,adce),coro-early,cgscc(coro-split),coro-cleanup,function("
           "simplifycfg)";
  if (!options.quick)
    return "function(sroa,early-cse,adce,simplifycfg),coro-early,cgscc(coro-split),coro-cleanup,"
           "default<O2>";
  return "function(sroa,early-cse,adce,simplifycfg),coro-early,cgscc(coro-split),coro-cleanup,"
         "function(sroa,early-cse,simplifycfg)";
}

}  // namespace

void rewrite(Unit& unit, const CompileOptions& options) {
  flatten(unit);
  Workshop shop(unit, options.inspect);
  place_globals(shop);
  split_accesses(unit);
  place_locals(shop);
  shop.count_loops();
  if (options.inspect) {
    const std::vector<WatchedAccess> accesses = watch_accesses(shop);
    watch_branches(shop);
    follow_unset_values(shop, accesses);
  }
  lower_waits(shop);
  if (options.inspect) {
    limit_steps(shop);
    shorten_branch_hooks(shop);
  }
  tame_arithmetic(shop);
  lower_builtins(shop);

  llvm::StripDebugInfo(*unit.module);
  if (unit.program.schedule == Schedule::coroutines) make_coroutine(shop);
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  if (llvm::verifyModule(*unit.module, &stream)) {
    throw MachineError(
        "the emulator made bad code from this kernel, which is a fault in Lockstep: " +
        complaints.substr(0, 600));
  }
  unit.run_passes(pipeline_for(options));
}

}  // namespace lockstep::emulator
