#include <llvm/ADT/StringExtras.h>

#include "emulator/spirv/translator.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

/// The first name that is indexed on this line and was declared `const`.
std::string constant_table_on(const KernelSource& source, std::uint32_t line) {
  const std::vector<std::string> lines = split(source.text, '\n');
  if (line == 0 || line > lines.size()) return "table";
  for (const std::string& before : split(lines[line - 1], '[')) {
    const auto start = std::find_if(before.rbegin(), before.rend(),
                                    [](char c) { return !llvm::isAlnum(c) && c != '_'; });
    std::string name(start.base(), before.end());
    const std::uint32_t declared = spirv::first_mention(source, name).line;
    if (declared != 0 && contains(lines[declared - 1], "const ")) return name;
  }
  return "table";
}

}  // namespace

void Translator::describe_parameters() {
  for (std::size_t i = 0; i < interface_.signature.parameters.size(); ++i) {
    const Parameter& parameter = interface_.signature.parameters[i];
    inspect::Variable variable{
        .name = parameter.name, .place = parameter.place, .is_dynamic = true};
    if (i >= interface_.bindings.size()) {
      // The first of the push constants stands for their whole block.
      variable = {.name = "the push constants", .space = Space::constant, .place = parameter.place};
    } else if (const Id declared = interface_.bindings[i].variable; declared != 0) {
      if (interface_.bindings[i].is_uniform) variable.space = Space::constant;
      const Id record = shader_.pointee_of(declared);
      const std::string prefix = shader_.name(declared).empty() ? "" : shader_.name(declared) + '.';
      for (std::uint32_t member = 0; member < count_of(record); ++member) {
        variable.is_restrict |= shader_.decoration(record, spv::DecorationRestrict, member) ||
                                shader_.decoration(declared, spv::DecorationRestrict);
        const std::string name = shader_.name(record, member);
        variable.parts.push_back({name.empty() ? parameter.name : prefix + name,
                                  offset_of(record, member),
                                  strides_of(element_of(record, member))});
        note_fields(i, member, element_of(record, member));
        const std::vector<std::size_t>& strides = variable.parts.back().strides;
        variable.parts.back().is_padded =
            !strides.empty() && strides[0] > size_of(element_of(element_of(record, member), 0));
      }
    }
    unit_.add_variable(variable);
  }
}

/// glslang passes each argument through a variable called "param", and copies a constant table
/// into one called "indexable" to index it.
std::string Translator::source_name(Id variable) const {
  std::string name = shader_.name(variable);
  // A stripped shader's arrays must be watched too, and its listing calls them by their numbers.
  if (name.empty() &&
      (!source_.spirv.empty() || shader_.definition(variable)[3] == spv::StorageClassWorkgroup)) {
    const std::string block = shader_.name(shader_.pointee_of(variable));
    return block.empty() ? '%' + std::to_string(variable) : block;
  }
  if (name != "param" && name != "indexable") return name;
  const std::vector<In>& all = shader_.instructions();
  std::uint32_t line = 0;
  for (const In& in : all) {
    if (in.op() == spv::OpLine) line = in[2];
    if (in.op() == spv::OpAccessChain && in[3] == variable && name == "indexable")
      return constant_table_on(source_, line);
    if (in.op() != spv::OpFunctionCall) continue;
    auto position = std::find(in.words.begin() + 4, in.words.end(), variable) - in.words.begin();
    if (position == std::ssize(in.words)) continue;
    const auto callee = std::find_if(all.begin(), all.end(), [&](const In& each) {
      return each.op() == spv::OpFunction && each[2] == in[3];
    });
    const auto parameter = std::find_if(callee, all.end(), [&](const In& each) {
      return each.op() == spv::OpFunctionParameter && position-- == 4;
    });
    return shader_.name((*parameter)[2]);
  }
  return name;
}

void Translator::declare(const In& in) {
  const Id id = in[2];
  const Id pointee = shader_.pointee_of(id);
  const auto storage = static_cast<spv::StorageClass>(in[3]);
  const bool is_shared = storage == spv::StorageClassWorkgroup;
  const bool is_input = storage == spv::StorageClassInput;
  if (!is_shared && !is_input && storage != spv::StorageClassFunction &&
      storage != spv::StorageClassPrivate)
    return;

  const std::string name = source_name(id);
  llvm::MDNode* tag = nullptr;
  if (!is_input && !name.empty()) {
    Place place = spirv::first_mention(source_, name, function_ != nullptr ? line_ : 0);
    if (place.line == 0) place = spirv::first_mention(source_, name);
    tag = unit_.tag(unit_.add_variable({.name = name,
                                        .space = is_shared ? Space::shared : Space::thread_private,
                                        .place = place,
                                        .parts = {{name, 0, strides_of(pointee)}},
                                        .is_shader_parameter = shader_.name(id) == "param"}));
    note_fields(unit_.program.model.variables.size() - 1, 0, pointee);
  }

  llvm::Type* stored = memory_type(pointee);
  const llvm::Align alignment(alignment_of(pointee));
  Pointer& made = pointers_[id] = {.type = pointee, .is_local = !is_shared};
  if (function_ != nullptr) {
    llvm::AllocaInst* local = builder_.CreateAlloca(stored);
    local->setAlignment(alignment);
    local->setMetadata(kVariableTag, tag);
    made.address = local;
    if (in.size() > 4) store(made, operand(in[4]));
    return;
  }
  auto* global = new llvm::GlobalVariable(
      *unit_.module, stored, false, llvm::GlobalValue::InternalLinkage,
      llvm::UndefValue::get(stored), "variable", nullptr, llvm::GlobalValue::NotThreadLocal,
      is_shared ? kSharedSpace : kPrivateSpace);
  global->setAlignment(alignment);
  global->setMetadata(kVariableTag, tag);
  made.address = global;
  if (is_input) {
    const auto which = static_cast<spv::BuiltIn>(
        shader_.decoration(id, spv::DecorationBuiltIn).value_or(spv::BuiltInMax));
    initialisers_.emplace_back([this, made, which, name] {
      Value* value = built_in(which);
      if (value == nullptr) refuse(spirv::first_mention(source_, name), '`' + name + '`');
      store(made, value);
    });
  } else if (in.size() > 4) {
    if (is_shared)
      refuse(spirv::first_mention(source_, name), "an initialiser on a shared variable");
    initialisers_.emplace_back([this, made, in] { store(made, operand(in[4])); });
  }
}

Translator::Pointer Translator::pointer(Id id) {
  if (const auto known = pointers_.find(id); known != pointers_.end()) return known->second;
  if (shader_.definition(id).op() != spv::OpVariable) unsupported("buffer references");
  Value* address = nullptr;
  if (shader_.definition(id)[3] == spv::StorageClassPushConstant) {
    Value* bits = call(builder_, kArgumentCall, builder_.getInt64Ty(),
                       {builder_.getInt32(interface_.bindings.size())});
    address = builder_.CreateIntToPtr(bits, builder_.getPtrTy());
  } else {
    const std::uint32_t binding = shader_.decoration(id, spv::DecorationBinding).value_or(0);
    address = call(builder_, kAddressCall, builder_.getPtrTy(), {builder_.getInt32(binding)});
  }
  Pointer whole{address, shader_.pointee_of(id)};
  // Under Vulkan's own memory model, each access says how far it is seen.
  if (!shader_.has_capability(spv::CapabilityVulkanMemoryModel))
    whole.sight = inspect::Sight::never_between_groups;
  qualify(whole, id);
  return whole;
}

void Translator::qualify(Pointer& pointer, Id declared, std::uint32_t member) const {
  if (shader_.decoration(declared, spv::DecorationCoherent, member))
    pointer.sight = std::min(pointer.sight, inspect::Sight::after_fence);
  if (shader_.decoration(declared, spv::DecorationVolatile, member))
    pointer.sight = inspect::Sight::at_once;
}

Translator::Pointer Translator::step(Pointer from, Value* index) {
  const In& whole = shader_.definition(from.type);
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(index);
  const auto number = static_cast<std::uint32_t>(fixed != nullptr ? fixed->getZExtValue() : 0);
  const auto bytes = [&](std::size_t count) {
    return llvm::ArrayType::get(builder_.getInt8Ty(), count);
  };
  Pointer to = from;
  to.type = element_of(from.type, number);

  if (whole.op() == spv::OpTypeStruct) {
    qualify(to, from.type, number);
    to.matrix_stride =
        shader_.decoration(from.type, spv::DecorationMatrixStride, number).value_or(0);
    to.is_row_major = shader_.decoration(from.type, spv::DecorationRowMajor, number).has_value();
    auto* shape = llvm::StructType::get(
        *unit_.context, {bytes(offset_of(from.type, number)), builder_.getInt8Ty()});
    to.address = builder_.CreateConstGEP2_32(shape, from.address, 0, 1);
    return to;
  }
  if (whole.op() == spv::OpTypeVector && from.is_local && fixed != nullptr && number < whole[3]) {
    to.lane = number;
    to.type = from.type;
    return to;
  }
  std::size_t stride = stride_of(from.type);
  if (whole.op() == spv::OpTypeMatrix && from.matrix_stride != 0) {
    stride = from.is_row_major ? size_of(element_of(to.type, 0)) : from.matrix_stride;
  } else if (whole.op() == spv::OpTypeVector && from.is_row_major) {
    stride = from.matrix_stride;
  }
  // An array type with its length, so that the index can be checked against that.
  to.address = builder_.CreateGEP(llvm::ArrayType::get(bytes(stride), count_of(from.type)),
                                  from.address, {builder_.getInt32(0), index});
  return to;
}

Translator::Pointer Translator::access_chain(const In& in) {
  Pointer at = pointer(in[3]);
  const bool is_fixed = llvm::all_of(
      in.words.subspan(4), [&](Id index) { return llvm::isa<llvm::Constant>(operand(index)); });
  if (!is_fixed && llvm::isa<llvm::IntToPtrInst>(at.address)) {
    // Push constants are watched only where an index could leave them.
    at.address = call(builder_, kAddressCall, builder_.getPtrTy(),
                      {builder_.getInt32(interface_.bindings.size())});
  }
  for (const Id index : in.words.subspan(4)) at = step(at, operand(index));
  return at;
}

bool Translator::is_scattered(const Pointer& at) {
  return type(at.type)->isAggregateType() || (at.is_row_major && type(at.type)->isVectorTy());
}

llvm::Value* Translator::load(const Pointer& from, bool is_part) {
  if (is_scattered(from)) {
    Values members;
    for (std::uint32_t i = 0; i < count_of(from.type); ++i)
      members.push_back(load(step(from, builder_.getInt32(i)), true));
    return assemble(type(from.type), members);
  }
  llvm::Type* stored = memory_type(from.type);
  llvm::LoadInst* loaded = builder_.CreateAlignedLoad(
      stored, from.address, llvm::Align(stored->getScalarSizeInBits() / 8));
  if (is_part) loaded->setMetadata(kCopyTag, unit_.tag(0));
  loaded->setMetadata(kSightTag, unit_.tag(static_cast<std::uint32_t>(from.sight)));
  Value* value = builder_.CreateTrunc(loaded, type(from.type));
  return from.lane ? builder_.CreateExtractElement(value, *from.lane) : value;
}

void Translator::store(const Pointer& to, Value* value, bool is_part) {
  if (is_scattered(to)) {
    for (std::uint32_t i = 0; i < count_of(to.type); ++i)
      store(step(to, builder_.getInt32(i)), extract(value, i), true);
    return;
  }
  if (to.lane)
    value = builder_.CreateInsertElement(load({to.address, to.type}, true), value, *to.lane);
  llvm::Type* stored = memory_type(to.type);
  llvm::StoreInst* written =
      builder_.CreateAlignedStore(builder_.CreateZExt(value, stored), to.address,
                                  llvm::Align(stored->getScalarSizeInBits() / 8));
  if (is_part) written->setMetadata(kCopyTag, unit_.tag(0));
}

llvm::Value* Translator::array_length(const In& in) {
  const Id record = shader_.pointee_of(in[3]);
  const std::size_t slot = interface_.bindings.size() + 1 +
                           shader_.decoration(in[3], spv::DecorationBinding).value_or(0);
  Value* bytes = call(builder_, kArgumentCall, builder_.getInt64Ty(), {builder_.getInt32(slot)});
  bytes = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, bytes,
                                         builder_.getInt64(offset_of(record, in[4])));
  return builder_.CreateTrunc(
      builder_.CreateUDiv(bytes, builder_.getInt64(stride_of(element_of(record, in[4])))),
      type(in[1]));
}

}  // namespace lockstep::emulator
