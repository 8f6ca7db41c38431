// Marks the arithmetic in clang's code that can go wrong, while the user's functions are still
// apart from the built-in ones. spirv/risks.cpp does the same for a shader.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "emulator/marks.hpp"
#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {
namespace {

bool is_floating(const llvm::Value* value) { return value->getType()->isFPOrFPVectorTy(); }

std::string symbol_for(unsigned opcode) {
  using enum llvm::Instruction::BinaryOps;
  switch (opcode) {
    case Add:
    case FAdd: return "+";
    case Sub:
    case FSub: return "-";
    case Mul:
    case FMul: return "*";
    case SDiv:
    case UDiv:
    case FDiv: return "/";
    case Shl: return "<<";
    case LShr:
    case AShr: return ">>";
    default: return "%";
  }
}

/// Whether a 32-bit result, perhaps with something added, goes straight on to be widened.
bool is_widened(const llvm::Value& value) {
  if (!value.hasOneUse() || !value.getType()->isIntegerTy(32)) return false;
  const llvm::User* user = value.user_back();
  if (llvm::Operator::getOpcode(user) == llvm::Instruction::Add) return is_widened(*user);
  return llvm::isa<llvm::ZExtInst, llvm::SExtInst>(user);
}

class SourceMarker {
 public:
  explicit SourceMarker(Unit& unit) : unit_(unit), builder_(*unit.context) {}

  void run() {
    std::vector<llvm::Instruction*> written;
    for (llvm::Function& function : *unit_.module) {
      if (is_users(function)) {
        for (llvm::Instruction& each : llvm::instructions(function)) written.push_back(&each);
      } else if (!function.isDeclaration() && function.getName().contains("_block") &&
                 unmangled(function.getName().str()).starts_with("atomic")) {
        mark_group_scope(function);
      }
    }
    for (llvm::Instruction* instruction : written) {
      if (auto* site = llvm::dyn_cast<llvm::CallInst>(instruction)) heed_scope_argument(*site);
      if (instruction->use_empty() && !llvm::isa<llvm::CallInst>(instruction)) continue;
      if (instruction->isTerminator() || llvm::isa<llvm::PHINode>(instruction)) continue;
      builder_.SetInsertPoint(instruction->getNextNode());
      builder_.SetCurrentDebugLocation(instruction->getDebugLoc());
      visit(*instruction);
    }
  }

 private:
  [[nodiscard]] bool is_users(const llvm::Function& function) const {
    return function.getSubprogram() != nullptr && !function.isDeclaration() &&
           unit_.user_file(function.getSubprogram()->getFile()).has_value();
  }

  void mark_group_scope(llvm::Function& function) const {
    for (llvm::Instruction& each : llvm::instructions(function)) {
      if (each.isAtomic() || llvm::isa<llvm::CallInst>(each))
        each.setMetadata(kGroupScopeTag, unit_.tag(0));
    }
  }

  /// OpenCL's atomics take their scope last. A narrow one gets a marked copy of the function.
  void heed_scope_argument(llvm::CallInst& site) const {
    // memory_scope_device and memory_scope_all_svm_devices, as clang numbers them.
    constexpr std::array<std::uint64_t, 2> kWideScopes{2, 3};
    llvm::Function* callee = site.getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() || is_users(*callee) ||
        !callee->getName().ends_with("memory_scope"))
      return;
    const auto* scope = llvm::dyn_cast<llvm::ConstantInt>(site.getArgOperand(site.arg_size() - 1));
    if (scope == nullptr || llvm::is_contained(kWideScopes, scope->getZExtValue()) ||
        llvm::none_of(llvm::instructions(*callee),
                      [](const llvm::Instruction& each) { return each.isAtomic(); }))
      return;
    llvm::ValueToValueMapTy copies;
    site.setCalledFunction(llvm::CloneFunction(callee, copies));
    mark_group_scope(*site.getCalledFunction());
  }

  void mark(llvm::Instruction& result, const Mark& what, llvm::ArrayRef<llvm::Value*> operands) {
    llvm::Value* marked = add_mark(builder_, what, &result, operands);
    if (marked == &result) return;
    result.replaceUsesWithIf(marked, [&](const llvm::Use& use) { return use.getUser() != marked; });
  }

  void visit(llvm::Instruction& each) {
    if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&each)) {
      visit_operator(*binary);
    } else if (auto* site = llvm::dyn_cast<llvm::CallInst>(&each)) {
      visit_call(*site);
    } else if (llvm::isa<llvm::FCmpInst>(each)) {
      mark(each, {Risk::steering}, {each.getOperand(0), each.getOperand(1)});
    } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(each)) {
      mark(each, {Risk::conversion, "", llvm::isa<llvm::FPToSIInst>(each)}, {each.getOperand(0)});
    } else if (llvm::isa<llvm::FPTruncInst>(each) ||
               (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(each) &&
                each.getType()->getScalarType()->isHalfTy())) {
      mark(each, {Risk::not_finite, "", llvm::isa<llvm::SIToFPInst>(each)}, {each.getOperand(0)});
    }
  }

  void visit_operator(llvm::BinaryOperator& each) {
    llvm::Value* left = each.getOperand(0);
    llvm::Value* right = each.getOperand(1);
    const unsigned opcode = each.getOpcode();
    const std::string symbol = symbol_for(opcode);
    if (is_floating(&each)) {
      mark(each, {Risk::not_finite, symbol}, {left, right});
    } else if (each.isIntDivRem()) {
      const bool is_signed = opcode == llvm::Instruction::SDiv || opcode == llvm::Instruction::SRem;
      mark(each, {Risk::zero_divisor, symbol, is_signed}, {left, right});
    } else if (each.isShift()) {
      // OpenCL takes the count modulo the width, and code relies on that. It is suspect only where
      // a wider result is plainly wanted.
      if (unit_.program.model.backend == Backend::opencl) {
        namespace match = llvm::PatternMatch;
        if (opcode != llvm::Instruction::Shl || !is_widened(each) ||
            llvm::isa<llvm::Instruction>(left) ||
            !match::match(right, match::m_And(match::m_Value(right), match::m_SpecificInt(31))))
          return;
      }
      mark(each, {Risk::wide_shift, symbol, opcode == llvm::Instruction::AShr}, {left, right});
    } else if (llvm::isa<llvm::OverflowingBinaryOperator>(each) && each.hasNoSignedWrap()) {
      mark(each, {Risk::overflow, symbol, true}, {left, right});
    } else if (opcode == llvm::Instruction::Mul && is_widened(each) && !is_scrambler(right) &&
               !is_scrambler(left)) {
      mark(each, {Risk::overflow, symbol}, {left, right});
    }
  }

  /// A hash multiplies by a large odd constant, and means to wrap.
  static bool is_scrambler(const llvm::Value* factor) {
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(factor);
    return fixed != nullptr && fixed->getValue()[0] && fixed->getValue().getActiveBits() > 16;
  }

  /// Whether a built-in function's result may come from another lane.
  bool involves_other_lanes(const llvm::Function& function) {
    if (const BuiltinTraits* builtin = builtin_named(function.getName()))
      return builtin->suspension == BuiltinTraits::Suspension::warp;
    if (!crosses_lanes_.try_emplace(&function, false).second) return crosses_lanes_[&function];
    const bool does =
        llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& each) {
          const auto* site = llvm::dyn_cast<llvm::CallInst>(&each);
          return site != nullptr && site->getCalledFunction() != nullptr &&
                 involves_other_lanes(*site->getCalledFunction());
        });
    return crosses_lanes_[&function] = does;
  }

  void visit_call(llvm::CallInst& site) {
    const llvm::Function* callee = site.getCalledFunction();
    if (callee == nullptr || is_users(*callee) || site.arg_empty()) return;
    const llvm::SmallVector<llvm::Value*> operands(site.args());
    std::string name = callee->isIntrinsic()
                           ? callee->getName().split('.').second.split('.').first.str()
                           : unmangled(callee->getName().str());
    if (name.starts_with(symbol_of(Builtin::libm))) name.erase(0, symbol_of(Builtin::libm).size());
    if (name == "mul24" || name == "mad24") {
      const bool is_signed = callee->getName().contains("24i") || callee->getName().contains("_i");
      mark(site, {Risk::outside_domain, name, is_signed}, operands);
    }
    if (llvm::none_of(operands, is_floating) || involves_other_lanes(*callee)) return;
    if (name.starts_with("vstore") && llvm::StringRef(name).contains("_half") &&
        !name.ends_with("_rtz")) {
      llvm::Type* halves = operands[0]->getType()->getWithNewType(builder_.getHalfTy());
      add_mark(builder_, {}, builder_.CreateFPTrunc(operands[0], halves), {operands[0]});
    }
    if (site.use_empty()) return;
    if (name.starts_with("convert_") && !is_floating(&site)) {
      // The others round or saturate, and so have other limits.
      if (name.rfind('_') == name.find('_'))
        mark(site, {Risk::conversion, "", !name.starts_with("convert_u")}, operands);
    } else if (name == "clamp" || name == "smoothstep") {
      mark(site, {Risk::outside_domain, name, true}, operands);
    } else if (is_floating(&site)) {
      mark(site, {Risk::not_finite, name, true}, operands);
    }
  }

  Unit& unit_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::Function*, bool> crosses_lanes_;
};

}  // namespace

void mark_source(Unit& unit) { SourceMarker(unit).run(); }

void drop_marks(Unit& unit) {
  for (llvm::Function& function : *unit.module) {
    for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (mark_of(each)) remove_mark(each, each.getOperand(0));
    }
  }
}

}  // namespace lockstep::emulator
