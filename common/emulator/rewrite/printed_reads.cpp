// Finds the reads whose values go to printf and nowhere else. inspect/analyser_prints.cpp says why.

#include <llvm/ADT/SetVector.h>

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

bool is_only_printed(const llvm::Instruction& load) {
  llvm::SmallSetVector<const llvm::User*, 8> reached(load.user_begin(), load.user_end());
  bool is_printed = false;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const llvm::User* user = reached[i];
    const BuiltinTraits* builtin = builtin_of(user);
    if (builtin != nullptr && builtin->builtin == Builtin::print) {
      is_printed = true;
    } else if (llvm::isa<llvm::CastInst, llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst,
                         llvm::SelectInst, llvm::PHINode, llvm::FreezeInst,
                         llvm::ExtractElementInst, llvm::InsertElementInst,
                         llvm::ShuffleVectorInst>(user)) {
      reached.insert(user->user_begin(), user->user_end());
    } else {
      return false;
    }
  }
  return is_printed;
}

/// Without one, what the kernel prints is its result.
bool has_another_result(const inspect::KernelModel& model) {
  return llvm::any_of(model.sites, [&](const inspect::Site& site) {
    const bool writes = site.kind == inspect::Site::Kind::write ||
                        (site.kind == inspect::Site::Kind::atomic && site.atomic_writes);
    return writes && (site.variable == inspect::kUnknownVariable ||
                      model.variables[site.variable].space == Space::global);
  });
}

}  // namespace

void find_printed_reads(KernelEditor& editor, const std::vector<WatchedAccess>& accesses) {
  inspect::KernelModel& model = editor.unit.program.model;
  if (calls_of(editor.unit, symbol_of(Builtin::print)).empty() || !has_another_result(model))
    return;
  for (const WatchedAccess& access : accesses) {
    inspect::Site& site = editor.site(access.site);
    site.is_only_printed =
        site.kind == inspect::Site::Kind::read && is_only_printed(*access.instruction);
  }
}

}  // namespace lockstep::emulator
