#include "emulator/front/declarations.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include "compute/image.hpp"

namespace lockstep::emulator {
namespace {

namespace dwarf = llvm::dwarf;

/// Looks through typedefs and qualifiers.
const llvm::DIType* plain(const llvm::DIType* type) {
  while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    if (derived->getTag() == dwarf::DW_TAG_pointer_type) break;
    type = derived->getBaseType();
  }
  return type;
}

/// What a pointer, an array or a vector is made of; null for anything else.
const llvm::DIType* inner(const llvm::DIType* type) {
  if (const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(plain(type)))
    return plain(pointer->getBaseType());
  const auto* array = llvm::dyn_cast_or_null<llvm::DICompositeType>(plain(type));
  return array != nullptr && array->getTag() == dwarf::DW_TAG_array_type
             ? plain(array->getBaseType())
             : nullptr;
}

bool points_to_const(const llvm::DIType* type) {
  const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(plain(type));
  const llvm::DIType* target = pointer != nullptr ? pointer->getBaseType() : nullptr;
  return target != nullptr && target->getTag() == dwarf::DW_TAG_const_type;
}

std::optional<NumberType> number_type_of(const llvm::DIType* type) {
  if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
    return NumberType{narrow<std::uint32_t>(basic->getSizeInBits() / 8),
                      basic->getEncoding() == dwarf::DW_ATE_float};
  }
  const bool is_array = type != nullptr && type->getTag() == dwarf::DW_TAG_array_type;
  return is_array ? number_type_of(inner(type)) : std::nullopt;
}

bool is_three_vector(const llvm::DIType* type) {
  if (type == nullptr || !type->isVector()) return false;
  const auto* range =
      llvm::cast<llvm::DISubrange>(llvm::cast<llvm::DICompositeType>(type)->getElements()[0]);
  return llvm::cast<llvm::ConstantInt*>(range->getCount())->equalsInt(3);
}

/// Calls `visit` with each variable that `function` declares, and its address.
template <class Visit>
void for_each_declaration(llvm::Function& function, Visit visit) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.isDbgDeclare()) visit(*record.getVariable(), record.getVariableLocationOp(0));
    }
  }
}

Space space_of(unsigned address_space) {
  if (address_space == kSharedSpace) return Space::shared;
  return address_space == kConstantSpace ? Space::constant : Space::global;
}

std::size_t bytes_of(const llvm::DIType* element) {
  return element != nullptr ? std::max<std::size_t>(1, element->getSizeInBits() / 8) : 1;
}

/// `held` says where a value of `type` lies in its parameter, and what it is called.
void find_pointers(Unit& unit, const llvm::DIType* type, HeldPointer held) {
  if (type == nullptr) return;
  if (type->getTag() == dwarf::DW_TAG_pointer_type) {
    held.element_bytes = bytes_of(inner(type));
    unit.program.held_pointers.push_back(held);
    return;
  }
  const auto* record = llvm::dyn_cast<llvm::DICompositeType>(type);
  if (record == nullptr || record->getTag() == dwarf::DW_TAG_union_type) return;
  for (const llvm::DINode* element : record->getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember()) continue;
    const std::string name = member->getName().str();
    find_pointers(unit, plain(member),
                  {held.parameter, held.offset + (member->getOffsetInBits() / 8),
                   name.empty() ? held.name : held.name + '.' + name});
  }
}

void describe_parameter(Unit& unit, const llvm::Argument& argument,
                        const llvm::DILocalVariable* declared) {
  Parameter parameter{.name = fmt::format("parameter {}", argument.getArgNo() + 1),
                      .place = unit.signature.place};
  if (declared != nullptr) {
    if (!declared->getName().empty()) parameter.name = declared->getName();
    parameter.place.line = declared->getLine();
  }
  inspect::Variable variable{.name = parameter.name, .place = parameter.place, .is_dynamic = true};

  llvm::Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
  // OpenCL's images and samplers look like pointers in the code, but not in the kernel's metadata.
  const llvm::MDNode* types = argument.getParent()->getMetadata("kernel_arg_base_type");
  const llvm::StringRef spelt =
      types == nullptr
          ? ""
          : llvm::cast<llvm::MDString>(types->getOperand(argument.getArgNo()))->getString();
  if (spelt.starts_with("image") && spelt.ends_with("_t")) {
    if (!llvm::is_contained({"image1d_t", "image2d_t", "image3d_t"}, spelt))
      refuse(parameter.place, fmt::format("`{}`", spelt.str()),
             "Pass the pixels in a plain image or a buffer.");
    parameter.image_axes = spelt[std::size("image") - 1] - '0';
  }
  if (spelt == "sampler_t") {
    parameter.is_sampler = true;
    type = llvm::Type::getInt32Ty(*unit.context);
  }
  if (type->isPointerTy()) {
    const llvm::DIType* element = declared != nullptr ? inner(declared->getType()) : nullptr;
    variable.space = space_of(type->getPointerAddressSpace());
    variable.parts = {{variable.name, 0, {bytes_of(element)}}};
    parameter.kind =
        variable.space == Space::shared ? Parameter::Kind::shared : Parameter::Kind::buffer;
    parameter.number = number_type_of(element);
    variable.points_to_const = declared != nullptr && points_to_const(declared->getType());
    variable.is_restrict = argument.hasNoAliasAttr();
    variable.parts[0].is_padded = is_three_vector(element);
  } else {
    parameter.bytes =
        narrow<std::uint32_t>(unit.module->getDataLayout().getTypeAllocSize(type).getFixedValue());
    const bool is_number = type->isIntegerTy() || type->isFloatingPointTy();
    parameter.kind = is_number ? Parameter::Kind::number : Parameter::Kind::record;
    if (is_number) parameter.number = NumberType{parameter.bytes, type->isFloatingPointTy()};
    if (declared != nullptr && !parameter.is_sampler)
      find_pointers(unit, plain(declared->getType()), {argument.getArgNo(), 0, parameter.name});
  }
  unit.signature.parameters.push_back(parameter);
  unit.add_variable(variable);
}

void add_image_formats(Unit& unit) {
  for (const Parameter& image : std::vector(unit.signature.parameters)) {
    if (image.image_axes == 0) continue;
    const std::string name = "the format of " + image.name;
    unit.signature.parameters.push_back(
        {Parameter::Kind::record, name, 4 * ImageFormat::kFields, {}, image.place});
    unit.add_variable({.name = name, .place = image.place, .is_dynamic = true});
  }
}

void describe_global(Unit& unit, llvm::GlobalVariable& global) {
  const std::string symbol = unmangled(global.getName().str());
  inspect::Variable variable{
      .name = symbol.substr(symbol.find_last_of(":.") + 1),
      .space = global.isConstant() ? Space::constant : space_of(global.getAddressSpace()),
      .is_dynamic = global.isDeclaration()};
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> declarations;
  global.getDebugInfo(declarations);
  if (!declarations.empty()) {
    const llvm::DIGlobalVariable* declared = declarations[0]->getVariable();
    if (const auto file = unit.user_file(declared->getFile()))
      variable.place = {*file, declared->getLine()};
    if (!declared->getName().empty()) variable.name = declared->getName();
  }
  variable.parts = {{variable.name, 0, array_strides(unit, global.getValueType())}};
  global.setMetadata(kVariableTag, unit.tag(unit.add_variable(variable)));
}

}  // namespace

void describe_parameters(Unit& unit, llvm::Function& kernel) {
  Signature& signature = unit.signature;
  signature.name = unmangled(kernel.getName().str());
  if (const llvm::DISubprogram* declared = kernel.getSubprogram())
    signature.place.line = declared->getLine();
  if (const llvm::MDNode* size = kernel.getMetadata("reqd_work_group_size")) {
    const auto along = [&](unsigned axis) {
      return narrow<std::uint32_t>(
          llvm::mdconst::extract<llvm::ConstantInt>(size->getOperand(axis))->getZExtValue());
    };
    signature.fixed_group_size = {along(0), along(1), along(2)};
  }
  std::map<unsigned, const llvm::DILocalVariable*> declared;
  for_each_declaration(kernel,
                       [&](const llvm::DILocalVariable& variable, llvm::Value* /*address*/) {
                         declared[variable.getArg()] = &variable;
                       });
  for (const llvm::Argument& argument : kernel.args())
    describe_parameter(unit, argument, declared[argument.getArgNo() + 1]);
  add_image_formats(unit);
}

void describe_variables(Unit& unit) {
  for (llvm::GlobalVariable& global : unit.module->globals()) {
    if (!global.getName().starts_with("llvm.")) describe_global(unit, global);
  }
  for (llvm::Function& function : *unit.module) {
    for_each_declaration(
        function, [&](const llvm::DILocalVariable& declared, llvm::Value* address) {
          auto* local = llvm::dyn_cast_or_null<llvm::AllocaInst>(address);
          const std::optional<std::string> file = unit.user_file(declared.getFile());
          if (local == nullptr || !file || declared.isArtificial()) return;
          const std::string name = declared.getName().str();
          local->setMetadata(
              kVariableTag,
              unit.tag(unit.add_variable(
                  {.name = name,
                   .space = Space::thread_private,
                   .place = {*file, declared.getLine()},
                   .parts = {{name, 0, array_strides(unit, local->getAllocatedType())}}})));
        });
  }
}

}  // namespace lockstep::emulator
