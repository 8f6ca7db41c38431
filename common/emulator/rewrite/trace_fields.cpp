// Reads, from clang's debug information, which numbers each variable is made of. The code itself
// knows no signs and no members' names, and copies a struct as bytes.

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include "emulator/rewrite/tracing.hpp"

namespace lockstep::emulator {
namespace {

/// Looks through typedefs and qualifiers.
const llvm::DIType* unqualified(const llvm::DIType* type) {
  while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    if (derived->getTag() == llvm::dwarf::DW_TAG_pointer_type ||
        derived->getTag() == llvm::dwarf::DW_TAG_reference_type)
      break;
    type = derived->getBaseType();
  }
  return type;
}

trace::Number::Kind number_kind_of(const llvm::DIType& type) {
  const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(&type);
  if (basic == nullptr) return trace::Number::Kind::unsigned_integer;
  if (basic->getEncoding() == llvm::dwarf::DW_ATE_float) return trace::Number::Kind::floating;
  return basic->getSignedness() == llvm::DIBasicType::Signedness::Signed
             ? trace::Number::Kind::signed_integer
             : trace::Number::Kind::unsigned_integer;
}

/// Returns false for a type that cannot be shown member by member.
bool add_declared_fields(const llvm::DIType* type, const std::string& suffix, std::size_t offset,
                         std::vector<trace::Field>& fields) {
  type = unqualified(type);
  if (type == nullptr || fields.size() >= trace::kMaxFields) return false;
  const std::size_t bytes = type->getSizeInBits() / 8;
  const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type);
  if (composite == nullptr) {
    fields.push_back({suffix, offset, {static_cast<std::uint8_t>(bytes), number_kind_of(*type)}});
    return bytes >= 1 && bytes <= 8;
  }
  if (composite->getTag() == llvm::dwarf::DW_TAG_enumeration_type)
    return add_declared_fields(composite->getBaseType(), suffix, offset, fields);
  if (composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const llvm::DIType* element = unqualified(composite->getBaseType());
    const std::size_t stride = element != nullptr ? element->getSizeInBits() / 8 : 0;
    if (stride == 0) return false;
    for (std::size_t i = 0; i < bytes / stride; ++i) {
      const std::string index = trace::lane_suffix(i, type->isVector() ? bytes / stride : SIZE_MAX);
      if (!add_declared_fields(element, suffix + index, offset + (i * stride), fields))
        return false;
    }
    return true;
  }
  if (composite->getTag() == llvm::dwarf::DW_TAG_union_type) return false;
  return llvm::all_of(composite->getElements(), [&](const llvm::DINode* element) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember()) return true;
    const std::string name = member->getName().str();
    return !member->isBitField() &&
           add_declared_fields(member, name.empty() ? suffix : suffix + '.' + name,
                               offset + (member->getOffsetInBits() / 8), fields);
  });
}

/// Notes the fields of one element of `type`, which may be an array.
void note_element(Unit& unit, std::optional<std::uint32_t> variable, const llvm::DIType* type) {
  for (type = unqualified(type);
       type != nullptr && type->getTag() == llvm::dwarf::DW_TAG_array_type && !type->isVector();)
    type = unqualified(llvm::cast<llvm::DICompositeType>(type)->getBaseType());
  std::vector<trace::Field> fields;
  if (variable && add_declared_fields(type, "", 0, fields) && !fields.empty())
    unit.program.watchlist.fields[{*variable, 0}] = std::move(fields);
}

void note_declared(Unit& unit, const llvm::DbgVariableRecord& record, bool is_in_kernel) {
  const llvm::DILocalVariable& declared = *record.getVariable();
  if (const auto* local = llvm::dyn_cast_or_null<llvm::AllocaInst>(record.getVariableLocationOp(0)))
    note_element(unit, Unit::number_in(local->getMetadata(kVariableTag)), declared.getType());
  const auto* pointer =
      llvm::dyn_cast_or_null<llvm::DIDerivedType>(unqualified(declared.getType()));
  if (!is_in_kernel || declared.getArg() == 0 || pointer == nullptr) return;
  std::vector<trace::Field> fields;
  if (add_declared_fields(pointer->getBaseType(), "", 0, fields) && !fields.empty())
    unit.program.watchlist.fields[{declared.getArg() - 1, 0}] = std::move(fields);
}

}  // namespace

void note_fields(Unit& unit) {
  for (llvm::GlobalVariable& global : unit.module->globals()) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> declarations;
    global.getDebugInfo(declarations);
    if (declarations.empty()) continue;
    note_element(unit, Unit::number_in(global.getMetadata(kVariableTag)),
                 declarations[0]->getVariable()->getType());
  }
  for (llvm::Function& function : *unit.module) {
    const bool is_kernel = llvm::any_of(function.users(), [&](const llvm::User* user) {
      const auto* caller = llvm::dyn_cast<llvm::Instruction>(user);
      return caller != nullptr && caller->getFunction() == unit.entry;
    });
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      for (const llvm::DbgVariableRecord& record :
           llvm::filterDbgVars(instruction.getDbgRecordRange())) {
        if (record.getType() == llvm::DbgVariableRecord::LocationType::Declare)
          note_declared(unit, record, is_kernel);
      }
    }
  }
}

}  // namespace lockstep::emulator
