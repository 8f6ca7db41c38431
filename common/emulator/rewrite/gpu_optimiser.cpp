// Optimises a kernel as a GPU's compiler does, so that the model counts the code that a card runs.
//
// The idea. LLVM's own passes do the work, with a GPU's costs. This stage tells them what such a
// compiler knows: which memories cannot overlap, which built-ins touch none, and which loops to
// unroll. The line table survives.
//
// The invariant. The kernel computes what it did before, unless it breaks a `restrict` promise.
//
// An example. In `for (i = 0; i < 4; ++i) sum[i] += a[k] * b[i];`, with `sum` a local and `b`
// shared, the loop is unrolled, `sum` becomes four registers, `a[k]` is loaded once, and the four
// loads of `b` become one of 16 bytes. The inspector would count 8 loads, and the model counts 2.

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "emulator/rewrite/loop_analysis.hpp"
#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

constexpr unsigned kWidestAccess = 16;
constexpr std::uint64_t kLongestInlineCopy = 256;
// The instructions that a loop may grow to when it is unrolled whole, and the same if that would
// turn an array into registers.
constexpr unsigned kUnrolledSize = 1600;
constexpr unsigned kUnrolledSizeForArrays = 8000;
// An innermost loop of up to this size is otherwise unrolled four times, and a tiny one that counts
// in 32 bits, eight times.
constexpr unsigned kPartlyUnrolledSize = 100;
constexpr unsigned kTinyLoopSize = 20;
constexpr int kMostUnrollingRounds = 6;

constexpr const char* kSimplify =
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),simplifycfg,loop-simplify,lcssa)";

void describe_builtins(Unit& unit) {
  for (llvm::CallInst* site : calls_of(unit, kOpaqueTrueCall)) {
    site->replaceAllUsesWith(llvm::ConstantInt::getTrue(*unit.context));
    site->eraseFromParent();
  }
  for (llvm::Function& function : *unit.module) {
    if (!function.isDeclaration() || function.isIntrinsic()) continue;
    const BuiltinTraits* builtin = builtin_named(function.getName());
    const Builtin which = builtin != nullptr ? builtin->builtin : Builtin::id;
    if (which == Builtin::trap || function.getName() == kSuspendCall) continue;
    function.setDoesNotThrow();
    function.setWillReturn();
    const bool is_pure =
        which == Builtin::id ||
        (which == Builtin::libm && llvm::none_of(function.args(), [](const llvm::Argument& each) {
           return each.getType()->isPointerTy();
         }));
    if (is_pure) {
      function.setDoesNotAccessMemory();
      function.setSpeculatable();
      function.setNotConvergent();
      for (llvm::CallInst* site : calls_of(unit, function.getName())) site->setNotConvergent();
    } else if (which == Builtin::tensor) {
      function.setOnlyAccessesInaccessibleMemory();
    } else if (builtin->suspension != BuiltinTraits::Suspension::none) {
      function.setConvergent();
      if (which == Builtin::shuffle) function.setOnlyAccessesInaccessibleMemory();
    }
  }
  llvm::MDBuilder notes(*unit.context);
  for (llvm::CallInst* site : calls_of(unit, symbol_of(Builtin::id)))
    site->setMetadata(llvm::LLVMContext::MD_range,
                      notes.createRange(llvm::APInt(32, 0), llvm::APInt::getSignedMaxValue(32)));
  // The compiler lays shared memory out itself, and knows nothing of where a buffer starts.
  for (llvm::CallInst* site : calls_of(unit, kAddressCall)) {
    if (unit.program.model.variables[variable_behind(site)].space == Space::shared)
      site->addRetAttr(
          llvm::Attribute::getWithAlignment(*unit.context, llvm::Align(kWidestAccess)));
  }
}

bool is_shared(const Unit& unit, const llvm::Value* pointer) {
  const inspect::VariableId id = variable_behind(llvm::getUnderlyingObject(pointer, 0));
  return id != inspect::kUnknownVariable && unit.program.model.variables[id].space == Space::shared;
}

/// A struct is moved in pieces as wide as its alignment allows.
void copy_in_pieces(const Unit& unit, llvm::MemIntrinsic& block, std::uint64_t bytes) {
  auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&block);
  llvm::Align piece = std::min(block.getDestAlign().valueOrOne(), llvm::Align(kWidestAccess));
  if (copy != nullptr) piece = std::min(piece, copy->getSourceAlign().valueOrOne());
  const llvm::Align sure = llvm::commonAlignment(piece, bytes);
  // In `*(float4*)&tile[i] = *(float4*)&x[i]`, clang takes the left side's alignment from the
  // array's elements, where nvcc believes the cast.
  if (copy != nullptr &&
      is_shared(unit, copy->getRawDest()) != is_shared(unit, copy->getRawSource())) {
    const llvm::MaybeAlign other =
        is_shared(unit, copy->getRawDest()) ? copy->getSourceAlign() : copy->getDestAlign();
    piece = std::min(other.valueOrOne(), llvm::Align(kWidestAccess));
  }
  piece = llvm::commonAlignment(piece, bytes);
  llvm::IRBuilder<> builder(&block);
  llvm::Type* type = builder.getIntNTy(8 * piece.value());
  if (piece.value() > 4) type = llvm::FixedVectorType::get(builder.getInt32Ty(), piece.value() / 4);
  const auto at = [&](llvm::Value* base, std::uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  };
  std::vector<llvm::Value*> values;
  for (std::uint64_t done = 0; done < bytes; done += piece.value()) {
    values.push_back(
        copy != nullptr
            ? builder.CreateAlignedLoad(type, at(copy->getRawSource(), done), std::min(piece, sure))
            : builder.CreateBitCast(
                  builder.CreateVectorSplat(piece.value(), block.getArgOperand(1)), type));
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    builder.CreateAlignedStore(values[i], at(block.getRawDest(), i * piece.value()),
                               std::min(piece, sure));
}

void expand_copies(Unit& unit) {
  std::vector<llvm::MemIntrinsic*> blocks;
  for (llvm::Instruction& instruction : llvm::instructions(*unit.entry)) {
    if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) blocks.push_back(block);
  }
  const llvm::TargetTransformInfo costs(unit.module->getDataLayout());
  for (llvm::MemIntrinsic* block : blocks) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(block->getLength());
    // Even a long one, if it fills an array that may yet become registers.
    const bool is_local =
        llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(block->getRawDest(), 0));
    if (length != nullptr && length->getZExtValue() <= (is_local ? 4 : 1) * kLongestInlineCopy) {
      copy_in_pieces(unit, *block, length->getZExtValue());
    } else if (auto* fill = llvm::dyn_cast<llvm::MemSetInst>(block)) {
      llvm::expandMemSetAsLoop(fill);
    } else if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(block)) {
      llvm::expandMemCpyAsLoop(copy, costs);
    } else if (!llvm::expandMemMoveAsLoop(llvm::cast<llvm::MemMoveInst>(block), costs)) {
      refuse(unit.places_of(*block).front(), "a memmove between two kinds of memory");
    }
    block->eraseFromParent();
  }
}

void separate_memories(Unit& unit) {
  llvm::MDBuilder notes(*unit.context);
  llvm::MDNode* domain = notes.createAnonymousAliasScopeDomain();
  std::map<std::uint32_t, llvm::MDNode*> scopes;
  std::vector<std::pair<llvm::Instruction*, std::uint32_t>> accesses;
  for (llvm::Instruction& instruction : llvm::instructions(*unit.entry)) {
    const std::uint32_t memory = alias_class_of(unit, instruction);
    if (memory == model::kNone) continue;
    accesses.emplace_back(&instruction, memory);
    if (!scopes.contains(memory)) scopes[memory] = notes.createAnonymousAliasScope(domain);
  }
  for (const auto& [access, memory] : accesses) {
    llvm::SmallVector<llvm::Metadata*> others;
    for (const auto& [other, scope] : scopes) {
      if (other != memory) others.push_back(scope);
    }
    access->setMetadata(llvm::LLVMContext::MD_alias_scope,
                        llvm::MDNode::get(*unit.context, scopes[memory]));
    access->setMetadata(llvm::LLVMContext::MD_noalias, llvm::MDNode::get(*unit.context, others));
  }
}

/// A shader loads a push constant at each use, and no store can change it in between.
void fix_push_constants(Unit& unit) {
  for (llvm::Instruction& instruction : llvm::instructions(*unit.entry)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load != nullptr &&
        is_argument_block(llvm::getUnderlyingObject(load->getPointerOperand(), 0)))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(*unit.context, {}));
  }
}

struct LoopBody {
  unsigned size = 0;
  bool uses_local_array = false;
  bool waits = false;
};

LoopBody body_of(const llvm::Loop& loop) {
  LoopBody body;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      if (!llvm::isa<llvm::CastInst, llvm::PHINode>(instruction)) ++body.size;
      const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
      body.uses_local_array |=
          address != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0));
      body.waits |= builtin_of(&instruction) != nullptr &&
                    builtin_of(&instruction)->suspension != BuiltinTraits::Suspension::none;
    }
  }
  return body;
}

/// Replaces what the loop's metadata says about unrolling. Returns false if it forbids it.
bool ask_to_unroll(llvm::Loop& loop, unsigned count) {
  if (llvm::hasUnrollTransformation(&loop) == llvm::TM_SuppressedByUser) return false;
  llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", count);
  return true;
}

/// Works from the inside out, since a loop's size is known only when those in it are done.
void unroll_whole_loops(Unit& unit) {
  for (int round = 0; round < kMostUnrollingRounds; ++round) {
    bool found = false;
    {
      LoopAnalysis analysis(*unit.entry);
      llvm::SmallPtrSet<const llvm::Loop*, 8> must_wait;
      const auto outermost_first = analysis.loops.getLoopsInPreorder();
      for (llvm::Loop* loop : llvm::reverse(outermost_first)) {
        const std::uint64_t trips = analysis.evolution.getSmallConstantTripCount(loop);
        const LoopBody body = body_of(*loop);
        const bool is_asked = llvm::getBooleanLoopAttribute(loop, "llvm.loop.unroll.enable") ||
                              llvm::getBooleanLoopAttribute(loop, "llvm.loop.unroll.full");
        const bool fits =
            trips > 0 &&
            trips * body.size <=
                (body.uses_local_array || is_asked ? kUnrolledSizeForArrays : kUnrolledSize) &&
            (is_asked || loop->isInnermost());
        const bool goes = fits && !must_wait.contains(loop) && ask_to_unroll(*loop, trips);
        if (goes || must_wait.contains(loop)) must_wait.insert(loop->getParentLoop());
        found |= goes;
      }
    }
    if (!found) return;
    unit.run_passes("function(loop-unroll<O0;no-partial;no-runtime;no-peeling>)", true);
    unit.run_passes(kSimplify, true);
  }
}

void unroll_inner_loops(Unit& unit) {
  {
    LoopAnalysis analysis(*unit.entry);
    for (llvm::Loop* loop : analysis.loops.getLoopsInPreorder()) {
      if (llvm::hasUnrollTransformation(loop) == llvm::TM_ForcedByUser &&
          llvm::getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count"))
        continue;
      const LoopBody body = body_of(*loop);
      const bool is_counted = loop->getExitingBlock() != nullptr &&
                              analysis.evolution.hasLoopInvariantBackedgeTakenCount(loop);
      const bool gains =
          loop->isInnermost() && is_counted && !body.waits && body.size <= kPartlyUnrolledSize;
      const bool is_tiny =
          gains && body.size <= kTinyLoopSize && loop->getNumBlocks() == 1 &&
          analysis.evolution.getBackedgeTakenCount(loop)->getType()->isIntegerTy(32);
      ask_to_unroll(*loop, (gains ? 4U : 1U) << (is_tiny ? 1U : 0U));
    }
  }
  unit.run_passes("function(loop-unroll<O2;runtime;no-peeling>)", true);
}

/// libclc writes these out in portable code, where a card's compiler has one short sequence for
/// every language.
void call_the_maths_library(Unit& unit) {
  constexpr std::array kNames{"exp", "exp2", "exp10", "expm1", "log",  "log2", "log10", "log1p",
                              "sin", "cos",  "tan",   "sinh",  "cosh", "tanh", "pow",   "erf"};
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : *unit.module) {
    const llvm::Type* type = function.getReturnType();
    if (!function.isDeclaration() && (type->isFloatTy() || type->isDoubleTy()) &&
        llvm::is_contained(kNames, unmangled(function.getName().str())))
      functions.push_back(&function);
  }
  for (llvm::Function* function : functions) {
    const std::string name = std::string(symbol_of(Builtin::libm)) +
                             unmangled(function->getName().str()) +
                             (function->getReturnType()->isFloatTy() ? "f" : "");
    function->replaceAllUsesWith(
        unit.module->getOrInsertFunction(name, function->getFunctionType()).getCallee());
  }
}

}  // namespace

std::uint32_t alias_class_of(const Unit& unit, const llvm::Instruction& access) {
  constexpr std::uint32_t kAnyBuffer = model::kNone - 1;
  constexpr std::uint32_t kDynamicShared = model::kNone - 2;
  constexpr std::uint32_t kLocals = model::kNone - 3;
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(
          access))
    return model::kNone;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(access.getOperand(llvm::isa<llvm::StoreInst>(access) ? 1 : 0), objects,
                             nullptr, 0);
  const inspect::KernelModel& code = unit.program.model;
  const auto class_of = [&](const llvm::Value* object) {
    const inspect::VariableId id = variable_behind(object);
    if (id == inspect::kUnknownVariable)
      return llvm::isa<llvm::AllocaInst>(object) ? kLocals : model::kNone;
    const inspect::Variable& variable = code.variables[id];
    const bool is_parameter = id < unit.signature.parameters.size();
    if (variable.space == Space::shared)
      return variable.is_dynamic && !is_parameter ? kDynamicShared : id;
    // SPIR-V lets a compiler assume that a shader's buffers are apart.
    return variable.space != Space::global || variable.is_restrict ||
                   code.backend == Backend::vulkan
               ? id
               : kAnyBuffer;
  };
  const std::uint32_t first = class_of(objects.front());
  return llvm::all_of(objects, [&](const llvm::Value* each) { return class_of(each) == first; })
             ? first
             : model::kNone;
}

void mark_fast_maths(Unit& unit) {
  if (unit.program.model.backend == Backend::opencl) call_the_maths_library(unit);
  constexpr std::array kFast{"__expf", "__exp10f",   "__logf",   "__log2f", "__log10f",
                             "__sinf", "__cosf",     "__tanf",   "__tanhf", "__sincosf",
                             "__powf", "__fdividef", "fdividef", "rsqrtf"};
  for (llvm::Function& function : *unit.module) {
    const std::string name = unmangled(function.getName().str());
    const bool is_fast = unit.program.model.backend == Backend::vulkan ||
                         llvm::is_contained(kFast, name) || name.starts_with("native_") ||
                         name.starts_with("half_");
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (is_fast && llvm::isa<llvm::FPMathOperator>(instruction))
        instruction.setHasApproxFunc(true);
    }
  }
}

void choose_tensor_code(Unit& unit, bool for_model) {
  for (llvm::CallInst* site : calls_of(unit, kIsModelledCall)) {
    llvm::BasicBlock* block = site->getParent();
    site->replaceAllUsesWith(llvm::ConstantInt::getBool(*unit.context, for_model));
    site->eraseFromParent();
    llvm::removeUnreachableBlocks(*block->getParent());
  }
}

void simplify(Unit& unit, bool quick) {
  describe_builtins(unit);
  unit.run_passes("function(sroa,early-cse,adce,simplifycfg)");
  if (quick) return;
  unit.run_passes(kSimplify, true);
  unroll_whole_loops(unit);
  unit.run_passes("function(simplifycfg)");
}

void optimise_for_gpu(Unit& unit) {
  {
    KernelEditor editor(unit, true);
    place_globals(editor);
    split_accesses(unit);
  }
  describe_builtins(unit);
  unit.entry->setMustProgress();
  unit.run_passes("function(sroa,early-cse)", true);
  expand_copies(unit);
  separate_memories(unit);
  if (unit.program.model.backend == Backend::vulkan) fix_push_constants(unit);
  unit.run_passes(kSimplify, true);
  unroll_whole_loops(unit);
  unroll_inner_loops(unit);
  unit.run_passes(
      "function(instcombine<no-verify-fixpoint>,simplifycfg,separate-const-offset-from-gep,gvn<no-"
      "load-pre>,"
      "dse,loop-mssa(licm),infer-alignment,load-store-vectorizer,early-cse,adce,simplifycfg,loop-"
      "simplify)",
      true);
}

}  // namespace lockstep::emulator
