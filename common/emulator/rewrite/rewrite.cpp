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

void rewrite_as_loops(KernelEditor& editor, const CompileOptions& options) {
  Unit& unit = editor.unit;
  // Sites need their places, which the optimiser would blur.
  bool needs_scheduler = !waits_only_at_barriers(editor);
  if (needs_scheduler) lower_waits(editor);
  tame_arithmetic(editor);
  llvm::StripDebugInfo(*unit.module);
  simplify(unit, options.quick);
  relax_shared_atomics(unit);
  if (!options.quick) write_out_exponentials(unit);
  if (!needs_scheduler && !options.quick) interchange_loops(unit);
  if (!needs_scheduler) loop_over_group(unit);
  if (!needs_scheduler && unit.program.schedule != Schedule::groups) {
    KernelEditor simplified(unit, false);
    lower_waits(simplified);
    needs_scheduler = true;
  }
  if (needs_scheduler && !options.quick) {
    take_turns_in_loops(unit);
    loop_over_rows(unit);
  }
  KernelEditor last(unit, false);
  finish(last, options);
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
  if (unit.program.model.backend == Backend::cuda &&
      (!options.is_watched() || options.forgives_races))
    keep_warps_in_step(unit);
  if (options.model) {
    watch_for_model(editor);
  } else {
    editor.count_loops();
  }
  if (!options.is_watched()) {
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
  limit_steps(editor);
  if (options.inspect) {
    shorten_branch_hooks(editor);
    test_arithmetic(editor, arithmetic);
  }
  tame_arithmetic(editor);
  finish(editor, options);
}

}  // namespace lockstep::emulator
