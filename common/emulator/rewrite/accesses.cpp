// Puts a hook before each load, store and atomic of the kernel.
//
// The idea. An address alone cannot show an overrun, since it may land in another buffer. So the
// hook is also given the pointer that the address was computed from, and the access is judged
// against that pointer's variable. The hook returns the address to use.
//
// The invariant. Every access to the user's memory goes through a hook, and uses only what it
// returns.
//
// An example. `y[i] = v` becomes
//
//   transfer.value = v
//   p = lockstep_access(group, site, &y[i], y, stamp)
//   *p = v
//
// For `(left ? a : b)[i]` the base is itself a choice between `a` and `b`, made in the same way.

#include <llvm/Analysis/ValueTracking.h>

#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "emulator/rewrite/access_traits.hpp"
#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

using inspect::Site;
using inspect::Transfer;

// The widest access that a GPU makes.
constexpr std::uint64_t kWidestPiece = 16;

class AccessWatcher {
 public:
  explicit AccessWatcher(KernelEditor& editor)
      : editor_(editor), builder_(editor.builder), traits_(editor) {}

  std::vector<WatchedAccess> run() {
    for (llvm::Instruction* instruction : editor_.instructions()) {
      if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(instruction)) {
        watch_block(*block);
      } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicRMWInst,
                           llvm::AtomicCmpXchgInst>(instruction)) {
        watch(*instruction);
      }
    }
    return std::move(watched_);
  }

 private:
  llvm::Value* flat(llvm::Value* pointer) {
    return builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy());
  }

  /// The pointer that an address was computed from, so that an index that is far out is still
  /// blamed on the right variable. Where that depends on the path taken, so does the result.
  llvm::Value* base_of(llvm::Value* pointer) {
    llvm::SmallVector<const llvm::Value*> objects;
    llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
    if (objects.size() == 1) return const_cast<llvm::Value*>(objects[0]);

    llvm::Value* origin = llvm::getUnderlyingObject(pointer, 0);
    if (llvm::Value* known = bases_.lookup(origin)) return known;
    const llvm::IRBuilder<>::InsertPointGuard guard(builder_);
    if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(origin)) {
      llvm::Value* first = base_of(choice->getTrueValue());
      llvm::Value* second = base_of(choice->getFalseValue());
      builder_.SetInsertPoint(choice);
      return bases_[origin] =
                 builder_.CreateSelect(choice->getCondition(), flat(first), flat(second));
    }
    auto* join = llvm::dyn_cast<llvm::PHINode>(origin);
    if (join == nullptr) return origin;
    builder_.SetInsertPoint(join);
    llvm::PHINode* base = builder_.CreatePHI(builder_.getPtrTy(), join->getNumIncomingValues());
    bases_[origin] = base;
    for (llvm::BasicBlock* from : join->blocks()) {
      const int known = base->getBasicBlockIndex(from);
      llvm::Value* incoming = known >= 0 ? base->getIncomingValue(known)
                                         : base_of(join->getIncomingValueForBlock(from));
      builder_.SetInsertPoint(from->getTerminator());
      base->addIncoming(flat(incoming), from);
    }
    return base;
  }

  /// The emulator's own state, arguments passed by value, and the tables of built-in functions.
  bool is_ours(llvm::Value* base) {
    if (base == editor_.thread() || is_argument_block(base)) return true;
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
    if (global == nullptr || !global->isConstant()) return false;
    const inspect::VariableId id = variable_behind(base);
    return id == inspect::kUnknownVariable || editor_.variable(id).place.line == 0;
  }

  /// Hands over the first index that leaves an array inside the variable, such as a row or a
  /// member.
  bool pass_inner_index(llvm::Value* pointer, inspect::VariableId variable) {
    const std::size_t whole =
        variable == inspect::kUnknownVariable ? 0 : editor_.variable(variable).bytes;
    llvm::Value* index = nullptr;
    llvm::Value* length = nullptr;
    // After pointer arithmetic, an address one past an array may have come back into it.
    while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
      auto* first = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
      if (first == nullptr || !first->isZero()) break;
      pointer = step->getPointerOperand();
      llvm::Type* array = step->getSourceElementType();
      if (step->getNumIndices() != 2 || !array->isArrayTy() || array->getArrayNumElements() <= 1)
        continue;
      if (editor_.layout.getTypeAllocSize(array) == whole || is_first_row(pointer, *step, variable))
        continue;
      llvm::Value* here = builder_.CreateSExtOrTrunc(step->getOperand(2), builder_.getInt64Ty());
      llvm::Value* limit = builder_.getInt64(array->getArrayNumElements());
      llvm::Value* is_out = builder_.CreateICmpUGE(here, limit);
      index = index == nullptr ? here : builder_.CreateSelect(is_out, here, index);
      length = length == nullptr ? limit : builder_.CreateSelect(is_out, limit, length);
    }
    if (index == nullptr) return false;
    builder_.CreateStore(index, editor_.transfer_field(offsetof(Transfer, inner_index)));
    builder_.CreateStore(length, editor_.transfer_field(offsetof(Transfer, inner_length)));
    return true;
  }

  /// C programmers write `tile[0][i]` to run through a whole two-dimensional array.
  bool is_first_row(llvm::Value* row, const llvm::GetElementPtrInst& step,
                    inspect::VariableId variable) {
    if (variable == inspect::kUnknownVariable ||
        editor_.unit.program.model.backend == Backend::vulkan)
      return false;
    const std::vector<std::size_t>& strides = editor_.variable(variable).parts[0].strides;
    return as_call_of(row->stripPointerCasts(), kAddressCall) != nullptr &&
           llvm::is_contained(
               llvm::drop_begin(strides, strides.empty() ? 0 : 1),
               editor_.layout.getTypeAllocSize(step.getResultElementType()).getFixedValue());
  }

  inspect::SiteId add_site(Site::Kind kind, llvm::Instruction& at, llvm::Value* base,
                           std::uint64_t bytes, llvm::Align alignment) {
    const inspect::SiteId id = editor_.add_site(kind, at);
    Site& site = editor_.site(id);
    site.variable = variable_behind(base);
    site.bytes = narrow<std::uint32_t>(bytes);
    // clang states the alignment that it has worked out; the hardware needs only the access's own.
    site.alignment =
        narrow<std::uint32_t>(std::min({alignment.value(), std::bit_ceil(bytes), kWidestPiece}));
    return id;
  }

  void watch(llvm::Instruction& access) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
    auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
    llvm::Use& pointer = access.getOperandUse(store != nullptr ? 1 : 0);
    llvm::Value* base = base_of(pointer);
    if (is_ours(base)) return;

    const bool is_plain = load != nullptr || store != nullptr;
    llvm::Type* type = is_plain ? llvm::getLoadStoreType(&access) : access.getOperand(1)->getType();
    const std::uint64_t bytes = editor_.layout.getTypeStoreSize(type);
    if (bytes > Transfer::kMaxBytes)
      refuse(editor_.unit.places_of(access).front(), "a vector this wide");
    Site::Kind kind = load != nullptr ? Site::Kind::read : Site::Kind::write;
    if (access.isAtomic() || traits_.is_guess(access)) kind = Site::Kind::atomic;
    const inspect::SiteId id =
        add_site(kind, access, base, bytes,
                 is_plain ? llvm::getLoadStoreAlignment(&access) : llvm::Align(bytes));

    builder_.SetInsertPoint(&access);
    Site& site = editor_.site(id);
    if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
      site.lanes = vector->getNumElements();
    site.is_copy = access.getMetadata(kCopyTag) != nullptr;
    site.has_inner_index = pass_inner_index(pointer, site.variable);
    const bool is_blind_exchange = update != nullptr &&
                                   update->getOperation() == llvm::AtomicRMWInst::Xchg &&
                                   update->use_empty();
    site.atomic_reads = store == nullptr && !is_blind_exchange;
    site.atomic_writes = load == nullptr;
    traits_.describe(access, site);
    const bool is_bit_field = load != nullptr && starts_bit_field_store(*load);
    if (is_bit_field) site.is_copy = site.tracks_origins = true;
    if (load == nullptr) {
      builder_.CreateAlignedStore(access.getOperand(store != nullptr ? 0 : 1),
                                  editor_.transfer_field(offsetof(Transfer, value)),
                                  llvm::Align(1));
    }
    llvm::CallInst* hook =
        editor_.hook("access", builder_.getPtrTy(),
                     {builder_.getInt32(id), flat(pointer), flat(base), editor_.stamp_at(access)});
    pointer.set(builder_.CreateAddrSpaceCast(hook, pointer->getType()));
    // A misaligned access is reported and then carried out, so it must not trap.
    if (kind == Site::Kind::read) load->setAlignment(llvm::Align(1));
    if (kind == Site::Kind::write) store->setAlignment(llvm::Align(1));
    if (!is_bit_field) watched_.push_back({&access, hook, id});
  }

  /// A struct is copied in pieces as wide as its alignment allows, as a GPU would.
  void watch_block(llvm::MemIntrinsic& block) {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&block);
    llvm::Align piece = std::min(block.getDestAlign().valueOrOne(), llvm::Align(kWidestPiece));
    if (copy != nullptr) piece = std::min(piece, copy->getSourceAlign().valueOrOne());
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(block.getLength());
    piece = llvm::commonAlignment(piece, fixed != nullptr ? fixed->getZExtValue() : 1);

    const auto end_at = [&](Site::Kind kind, llvm::Value* pointer) -> std::array<llvm::Value*, 3> {
      llvm::Value* base = base_of(pointer);
      const inspect::SiteId id = add_site(kind, block, base, piece.value(), piece);
      Site& site = editor_.site(id);
      site.lanes = site.bytes;
      site.is_copy = site.tracks_origins = copy != nullptr;
      if (kind == Site::Kind::read) site.sight = sight_of(block);
      builder_.SetInsertPoint(&block);
      return {builder_.getInt32(id), flat(pointer),
              is_ours(base) ? llvm::ConstantPointerNull::get(builder_.getPtrTy()) : flat(base)};
    };
    std::vector<llvm::Value*> arguments;
    llvm::append_range(arguments, end_at(Site::Kind::write, block.getRawDest()));
    arguments.insert(
        arguments.end(),
        {builder_.CreateZExt(block.getLength(), builder_.getInt64Ty()), editor_.stamp_at(block)});
    if (copy != nullptr) {
      llvm::append_range(arguments, end_at(Site::Kind::read, copy->getRawSource()));
    } else {
      arguments.push_back(builder_.CreateZExt(block.getArgOperand(1), builder_.getInt32Ty()));
    }
    editor_.hook(copy != nullptr ? "copy" : "fill", builder_.getVoidTy(), arguments);
    block.eraseFromParent();
  }

  KernelEditor& editor_;
  llvm::IRBuilder<>& builder_;
  AccessTraits traits_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> bases_;
  std::vector<WatchedAccess> watched_;
};

}  // namespace

std::vector<WatchedAccess> watch_accesses(KernelEditor& editor) {
  return AccessWatcher(editor).run();
}

}  // namespace lockstep::emulator
