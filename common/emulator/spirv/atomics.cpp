#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {
namespace {

const std::map<spv::Op, llvm::AtomicRMWInst::BinOp>& atomic_updates() {
  using Update = llvm::AtomicRMWInst;
  static const std::map<spv::Op, Update::BinOp> kTable{
      {spv::OpAtomicExchange, Update::Xchg}, {spv::OpAtomicIAdd, Update::Add},
      {spv::OpAtomicISub, Update::Sub},      {spv::OpAtomicSMin, Update::Min},
      {spv::OpAtomicUMin, Update::UMin},     {spv::OpAtomicSMax, Update::Max},
      {spv::OpAtomicUMax, Update::UMax},     {spv::OpAtomicAnd, Update::And},
      {spv::OpAtomicOr, Update::Or},         {spv::OpAtomicXor, Update::Xor},
      {spv::OpAtomicFAddEXT, Update::FAdd},  {spv::OpAtomicFMinEXT, Update::FMin},
      {spv::OpAtomicFMaxEXT, Update::FMax}};
  return kTable;
}

}  // namespace

llvm::Value* Translator::atomic(const In& in) {
  const spv::Op op = in.op();
  if (!atomic_updates().contains(op) && op != spv::OpAtomicLoad && op != spv::OpAtomicStore &&
      op != spv::OpAtomicCompareExchange)
    return nullptr;
  const std::size_t at = op == spv::OpAtomicStore ? 1 : 3;
  const Pointer target = pointer(in[at]);
  const std::uint32_t semantics = literal(in[at + 2]);
  // A release is a fence before the access, and an acquire is one after it.
  if ((semantics & spv::MemorySemanticsAcquireMask) == 0) fence(in[at + 1], in[at + 2]);
  llvm::Instruction* access = atomic_access(in, target);
  if ((semantics & spv::MemorySemanticsReleaseMask) == 0) fence(in[at + 1], in[at + 2]);
  if (const std::uint32_t scope = literal(in[at + 1]);
      scope == spv::ScopeWorkgroup || scope == spv::ScopeSubgroup)
    access->setMetadata(kGroupScopeTag, unit_.tag(0));
  return op == spv::OpAtomicCompareExchange ? builder_.CreateExtractValue(access, 0) : access;
}

llvm::Instruction* Translator::atomic_access(const In& in, const Pointer& target) {
  constexpr auto kOrder = llvm::AtomicOrdering::SequentiallyConsistent;
  const llvm::Align alignment(size_of(target.type));
  if (in.op() == spv::OpAtomicStore) {
    llvm::StoreInst* stored =
        builder_.CreateAlignedStore(operand(in[4]), target.address, alignment);
    stored->setAtomic(kOrder);
    return stored;
  }
  if (in.op() == spv::OpAtomicLoad) {
    llvm::LoadInst* loaded =
        builder_.CreateAlignedLoad(type(target.type), target.address, alignment);
    loaded->setAtomic(kOrder);
    return loaded;
  }
  if (in.op() == spv::OpAtomicCompareExchange) {
    return builder_.CreateAtomicCmpXchg(target.address, operand(in[8]), operand(in[7]), alignment,
                                        kOrder, kOrder);
  }
  return builder_.CreateAtomicRMW(atomic_updates().at(in.op()), target.address, operand(in[6]),
                                  alignment, kOrder);
}

}  // namespace lockstep::emulator
