// Makes a kernel report what a trace shows: each access, assignment, branch and barrier.
//
// The idea. Which variable a value belongs to, and what it was computed from, are plain only while
// locals are still in memory. The loops are counted only afterwards. So each point first gets a
// placeholder, which names its value as metadata, and later a hook takes its place.
//
// The invariant. A placeholder is no use of its value, so the stages between see the code that they
// would see for `inspect`, and a trace has the same findings.
//
// An example: `s = s + x[i]`. The two loads and the store each get a point, and the store's sources
// are the other two. When `s` moves to a register, its load becomes a recall, which needs no hook,
// and its store an assignment, whose hook is given the sum.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "emulator/rewrite/tracing.hpp"

namespace lockstep::emulator {
namespace {

using trace::Point;

/// void (i32 point, metadata value)
constexpr const char* kPointCall = "lockstep.point";

std::optional<trace::Number> traced_number(const llvm::Type* type) {
  type = type->getScalarType();
  const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  if (bits == 0 || bits % 8 != 0 || bits > 64) return std::nullopt;
  using enum trace::Number::Kind;
  const auto integer = type->isPointerTy() ? unsigned_integer : signed_integer;
  return trace::Number{static_cast<std::uint8_t>(bits / 8),
                       type->isFloatingPointTy() ? floating : integer};
}

void set_value_type(Point& point, const llvm::Type* type) {
  const std::optional<trace::Number> number = traced_number(type);
  if (!number) return;
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  point.number = *number;
  point.lanes = vector != nullptr ? vector->getNumElements() : 1;
}

/// The compiler's own local that `pointer` leads into, if it does.
const llvm::Value* temporary_behind(const llvm::Value* pointer) {
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer, 0));
  return local != nullptr && local->getMetadata(kVariableTag) == nullptr ? local : nullptr;
}

/// What a branch or a switch in the user's code decides by; null for any other instruction.
llvm::Value* users_condition(llvm::Instruction& instruction) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  const bool chooses =
      branch != nullptr ? branch->isConditional() : llvm::isa<llvm::SwitchInst>(instruction);
  if (!chooses || instruction.getMetadata(kBuiltinTag) != nullptr) return nullptr;
  llvm::Value* condition = instruction.getOperand(0);
  // clang leaves a scope through a switch on a number of its own.
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(condition);
  const bool is_made_up =
      llvm::isa<llvm::Constant>(condition) || as_call_of(condition, kOpaqueTrueCall) != nullptr ||
      (load != nullptr && temporary_behind(load->getPointerOperand()) != nullptr);
  return is_made_up ? nullptr : condition;
}

class PointFinder {
 public:
  explicit PointFinder(KernelEditor& editor)
      : editor_(editor), points_(editor.unit.program.watchlist.points) {}

  void run() {
    for (llvm::Instruction* instruction : editor_.instructions()) {
      if (instruction != editor_.group()) consider(*instruction);
    }
    for (const auto& [id, value] : values_) {
      llvm::SmallPtrSet<const llvm::Value*, 16> seen;
      add_sources(value, points_[id].sources, seen);
    }
  }

 private:
  void consider(llvm::Instruction& instruction) {
    using Suspension = BuiltinTraits::Suspension;
    const BuiltinTraits* builtin = builtin_of(&instruction);
    const Suspension waits = builtin != nullptr ? builtin->suspension : Suspension::none;
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      add_access(instruction, store->getValueOperand());
      note_write(store->getPointerOperand(), store->getValueOperand());
    } else if (llvm::isa<llvm::LoadInst>(instruction)) {
      set_value_type(add(Point::Kind::access, instruction), instruction.getType());
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
      add_access(instruction, instruction.getOperand(instruction.getNumOperands() - 1));
    } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block);
      add(Point::Kind::access, instruction);
      if (copy != nullptr && temporary_behind(copy->getRawSource()) != nullptr)
        values_.emplace_back(points_.size() - 1, copy);
      note_write(block->getRawDest(), block);
    } else if (waits == Suspension::group || waits == Suspension::warp) {
      add(waits == Suspension::group ? Point::Kind::barrier : Point::Kind::warp_operation,
          instruction);
    } else if (llvm::Value* condition = users_condition(instruction)) {
      add(llvm::isa<llvm::SwitchInst>(instruction) ? Point::Kind::choice : Point::Kind::branch,
          instruction, condition);
    }
  }

  Point& add(Point::Kind kind, llvm::Instruction& at, llvm::Value* value = nullptr) {
    const auto id = narrow<std::uint32_t>(points_.size());
    llvm::IRBuilder<>& builder = editor_.builder;
    builder.SetInsertPoint(&at);
    llvm::Value* named = value != nullptr ? value : builder.getFalse();
    call(builder, kPointCall, builder.getVoidTy(),
         {builder.getInt32(id),
          llvm::MetadataAsValue::get(builder.getContext(), llvm::ValueAsMetadata::get(named))});
    ids_[&at] = id;
    if (value != nullptr) values_.emplace_back(id, value);
    return points_.emplace_back(Point{kind});
  }

  void add_access(llvm::Instruction& access, llvm::Value* value) {
    set_value_type(add(Point::Kind::access, access, value), value->getType());
  }

  void note_write(const llvm::Value* pointer, const llvm::Value* value) {
    if (const llvm::Value* temporary = temporary_behind(pointer))
      written_[temporary].push_back(value);
  }

  /// Follows an expression back to its reads, through the compiler's temporaries.
  void add_sources(const llvm::Value* value, std::vector<std::uint32_t>& sources,
                   llvm::SmallPtrSetImpl<const llvm::Value*>& seen) const {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr || !seen.insert(value).second) return;
    const llvm::Value* read = llvm::getLoadStorePointerOperand(instruction);
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(value))
      read = copy->getRawSource();
    if (const llvm::Value* temporary = read != nullptr ? temporary_behind(read) : nullptr) {
      for (const llvm::Value* each : written_.lookup(temporary)) add_sources(each, sources, seen);
    } else if (const auto id = ids_.find(instruction); id != ids_.end()) {
      sources.push_back(id->second);
    } else {
      // A condition chooses between values, and is no part of them.
      const unsigned first = llvm::isa<llvm::SelectInst>(instruction) ? 1 : 0;
      for (const llvm::Value* each : llvm::drop_begin(instruction->operand_values(), first))
        add_sources(each, sources, seen);
    }
  }

  KernelEditor& editor_;
  std::vector<Point>& points_;
  llvm::DenseMap<const llvm::Instruction*, std::uint32_t> ids_;
  /// Each point that has a value, with that value.
  std::vector<std::pair<std::size_t, const llvm::Value*>> values_;
  /// What is stored or copied into each temporary.
  llvm::DenseMap<const llvm::Value*, std::vector<const llvm::Value*>> written_;
};

Point& point_of(KernelEditor& editor, const llvm::CallInst& placeholder) {
  const auto* id = llvm::cast<llvm::ConstantInt>(placeholder.getArgOperand(0));
  return editor.unit.program.watchlist.points[id->getZExtValue()];
}

/// Null if the value has been deleted.
llvm::Value* value_of(const llvm::CallInst& placeholder) {
  const auto* named = llvm::dyn_cast<llvm::ValueAsMetadata>(
      llvm::cast<llvm::MetadataAsValue>(placeholder.getArgOperand(1))->getMetadata());
  return named != nullptr ? named->getValue() : nullptr;
}

/// A trace lists the kernel's arguments once, and not for each thread.
bool is_kernel_argument(llvm::Value* value) {
  while (auto* cast = llvm::dyn_cast<llvm::CastInst>(value)) value = cast->getOperand(0);
  return as_call_of(value, kArgumentCall) != nullptr;
}

std::string relation_of(const llvm::CmpInst& comparison) {
  using Test = llvm::CmpInst;
  const Test::Predicate test = comparison.getPredicate();
  if (comparison.isEquality())
    return test == Test::ICMP_EQ || test == Test::FCMP_OEQ || test == Test::FCMP_UEQ ? "==" : "!=";
  for (const auto& [symbol, tests] :
       {std::pair{"<", std::array{Test::ICMP_SLT, Test::ICMP_ULT, Test::FCMP_OLT}},
        {"<=", {Test::ICMP_SLE, Test::ICMP_ULE, Test::FCMP_OLE}},
        {">", {Test::ICMP_SGT, Test::ICMP_UGT, Test::FCMP_OGT}},
        {">=", {Test::ICMP_SGE, Test::ICMP_UGE, Test::FCMP_OGE}}}) {
    if (llvm::is_contained(tests, test)) return symbol;
  }
  return {};
}

void hand_to_tracer(KernelEditor& editor, llvm::Value* value, std::size_t offset = 0) {
  editor.builder.CreateAlignedStore(
      value, editor.transfer_field(offsetof(inspect::Transfer, value) + offset), llvm::Align(1));
}

void hand_over_condition(KernelEditor& editor, Point& point, llvm::Value* condition) {
  hand_to_tracer(editor, editor.builder.CreateZExt(condition, editor.builder.getInt8Ty()),
                 trace::kOutcomeOffset);
  const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(condition);
  if (comparison == nullptr || comparison->getOperand(0)->getType()->isPointerTy()) return;
  set_value_type(point, comparison->getOperand(0)->getType());
  if (point.lanes == 0) return;
  if (comparison->isUnsigned()) point.number.kind = trace::Number::Kind::unsigned_integer;
  point.relation = relation_of(*comparison);
  hand_to_tracer(editor, comparison->getOperand(0));
  hand_to_tracer(editor, comparison->getOperand(1), trace::kRightSideOffset);
}

}  // namespace

void find_points(KernelEditor& editor) { PointFinder(editor).run(); }

void note_promotion(KernelEditor& editor, llvm::AllocaInst& local) {
  const std::optional<std::uint32_t> variable = Unit::number_in(local.getMetadata(kVariableTag));
  for (llvm::User* user : local.users()) {
    llvm::Instruction* before = llvm::cast<llvm::Instruction>(user)->getPrevNode();
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(user) || before == nullptr) continue;
    llvm::CallInst* placeholder = as_call_of(before, kPointCall);
    if (placeholder == nullptr) continue;
    Point& point = point_of(editor, *placeholder);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    point.kind = store != nullptr ? Point::Kind::assignment : Point::Kind::recall;
    point.variable = variable.value_or(inspect::kUnknownVariable);
    const bool is_shown =
        store != nullptr && variable && point.lanes != 0 &&
        std::size_t{point.lanes} * point.number.bytes <= inspect::Transfer::kMaxBytes &&
        !local.getAllocatedType()->isPointerTy() && !is_kernel_argument(store->getValueOperand());
    if (!is_shown) placeholder->eraseFromParent();
  }
}

void watch_points(KernelEditor& editor) {
  for (llvm::Instruction* instruction : editor.instructions()) {
    llvm::CallInst* placeholder = as_call_of(instruction, kPointCall);
    if (placeholder == nullptr) continue;
    Point& point = point_of(editor, *placeholder);
    if (llvm::Value* value = value_of(*placeholder);
        value != nullptr || point.kind == Point::Kind::access) {
      point.site = editor.add_site(inspect::Site::Kind::use, *placeholder);
      editor.builder.SetInsertPoint(placeholder);
      if (point.kind == Point::Kind::branch) hand_over_condition(editor, point, value);
      if (point.kind == Point::Kind::choice) set_value_type(point, value->getType());
      if (point.kind == Point::Kind::choice || point.kind == Point::Kind::assignment)
        hand_to_tracer(editor, value);
      editor.store_trips(editor.loop_of(*placeholder));
      editor.hook("point", editor.builder.getVoidTy(),
                  {placeholder->getArgOperand(0), editor.thread()});
    }
    placeholder->eraseFromParent();
  }
  if (llvm::Function* declared = editor.unit.module->getFunction(kPointCall))
    declared->eraseFromParent();
}

}  // namespace lockstep::emulator
