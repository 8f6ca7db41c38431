#include "emulator/rewrite/rewrite.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

#include "emulator/rewrite/stages.hpp"
#include "emulator/rewrite/tracing.hpp"
#include "support/errors.hpp"

namespace lockstep::emulator {
namespace {

const char* pipeline_for(const CompileOptions& options) {
  if (options.is_watched())
    return "function(early-cse,adce),coro-early,cgscc(coro-split),coro-cleanup,function("
           "simplifycfg)";
  // A branch that all threads take alike must leave the loop over them before it can be vectorised.
  if (!options.quick)
    return "function(sroa,early-cse,adce,simplifycfg),coro-early,cgscc(coro-split),coro-cleanup,"
           "function(instcombine<no-verify-fixpoint>,loop-mssa(licm,simple-loop-unswitch<"
           "nontrivial>)),default<O2>";
  return "function(sroa,early-cse,adce,simplifycfg),coro-early,cgscc(coro-split),coro-cleanup,"
         "function(sroa,early-cse,simplifycfg)";
}

void finish(KernelEditor& editor, const CompileOptions& options) {
  Unit& unit = editor.unit;
  lower_builtins(editor);
  llvm::StripDebugInfo(*unit.module);
  if (unit.program.schedule == Schedule::coroutines) make_coroutine(editor);
  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  if (llvm::verifyModule(*unit.module, &stream)) {
    throw MachineError(
        "the emulator made bad code from this kernel, which is a fault in Lockstep: " +
        complaints.substr(0, 600));
  }
  unit.run_passes(pipeline_for(options));
}

void rewrite_as_loops(KernelEditor& earlier, const CompileOptions& options) {
  Unit& unit = earlier.unit;
  tame_arithmetic(earlier);
  llvm::StripDebugInfo(*unit.module);
  simplify(unit, options.quick);
  if (!options.quick) write_out_exponentials(unit);
  loop_over_threads(unit);
  KernelEditor editor(unit, false);
  if (unit.program.schedule != Schedule::groups) {
    editor.count_loops();
    lower_waits(editor);
  }
  finish(editor, options);
}

}  // namespace

void rewrite(Unit& unit, const CompileOptions& options) {
  choose_tensor_code(unit, options.model);
  if (!options.inspect) {
    drop_marks(unit);
    drop_async_copy_calls(unit);
  } else if (unit.program.model.backend != Backend::vulkan) {
    mark_source(unit);
  }
  if (options.model) mark_fast_maths(unit);
  if (options.trace) note_fields(unit);
  flatten(unit);
  if (options.model) optimise_for_gpu(unit);
  KernelEditor editor(unit, options.is_watched());
  if (!options.model) {
    place_globals(editor);
    split_accesses(unit);
  }
  if (options.trace) find_points(editor);
  place_locals(editor);
  if (options.model) {
    watch_for_model(editor);
  } else {
    editor.count_loops();
  }
  if (!options.is_watched() && waits_only_at_barriers(editor)) {
    rewrite_as_loops(editor, options);
    return;
  }
  std::vector<WatchedArithmetic> arithmetic;
  if (options.inspect) {
    arithmetic = watch_arithmetic(editor);
    survey(editor);
    watch_async_copies(editor);
    const std::vector<WatchedAccess> accesses = watch_accesses(editor);
    find_printed_reads(editor, accesses);
    if (options.trace) watch_points(editor);
    watch_branches(editor);
    follow_unset_values(editor, accesses, arithmetic);
  }
  lower_waits(editor);
  if (options.is_watched()) limit_steps(editor);
  if (options.inspect) {
    shorten_branch_hooks(editor);
    test_arithmetic(editor, arithmetic);
  }
  tame_arithmetic(editor);
  finish(editor, options);
}

}  // namespace lockstep::emulator
