#include "spirv/interface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace lockstep::spirv {
namespace {

constexpr std::uint32_t kMaxBindings = 64;

class InterfaceReader {
 public:
  InterfaceReader(const Module& module, const KernelSource& source)
      : module_(module), source_(source) {}

  Interface read() {
    Signature& signature = result_.signature;
    choose_entry();
    signature.place = first_mention(source_, "local_size_x");
    if (signature.place.line == 0) signature.place = first_mention(source_, "main");
    for (const Instruction& in : module_.instructions()) {
      const bool is_mode = (in.op() == spv::OpExecutionMode || in.op() == spv::OpExecutionModeId) &&
                           in[1] == result_.entry;
      if (is_mode && in[2] == spv::ExecutionModeLocalSize) {
        signature.fixed_group_size = {in[3], in[4], in[5]};
      } else if (is_mode && in[2] == spv::ExecutionModeLocalSizeId) {
        read_group_size(in.words.subspan(3));
      } else if (in.op() == spv::OpVariable) {
        read_variable(in[2], static_cast<spv::StorageClass>(in[3]));
      } else if (const Id id = result_of(in)) {
        read_constant(id, in);
      }
    }
    signature.parameters.insert(signature.parameters.end(), pushed_.begin(), pushed_.end());
    return result_;
  }

 private:
  void choose_entry() {
    std::vector<Id> functions;
    std::vector<std::string> names;
    for (const Instruction& in : module_.instructions()) {
      if (in.op() != spv::OpEntryPoint || in[1] != spv::ExecutionModelGLCompute) continue;
      functions.push_back(in[2]);
      names.push_back(in.text(3));
    }
    const std::size_t chosen = source_.spirv.empty() ? 0 : source_.choose_entry(names);
    result_.entry = functions.at(chosen);
    result_.signature.name = names.at(chosen);
  }

  [[noreturn]] void refuse(const std::string& name, const std::string& detail) const {
    throw KernelError(Finding{
        .kind = FindingKind::unsupported,
        .place = first_mention(source_, name),
        .title = fmt::format("cannot bind `{}`", name),
        .detail = detail,
        .cure = "Use plain `buffer` or `uniform` blocks, with bindings 0, 1, 2 and so on."});
  }

  [[nodiscard]] std::optional<NumberType> number_type(Id type) const {
    const Instruction& in = module_.definition(type);
    switch (in.op()) {
      case spv::OpTypeInt:
      case spv::OpTypeFloat: return NumberType{in[2] / 8, in.op() == spv::OpTypeFloat};
      case spv::OpTypeVector:
      case spv::OpTypeMatrix:
      case spv::OpTypeArray:
      case spv::OpTypeRuntimeArray: return number_type(in[2]);
      default: return std::nullopt;
    }
  }

  /// 0 if a specialisation constant decides it.
  [[nodiscard]] std::uint32_t length_of(const Instruction& array) const {
    const Instruction& length = module_.definition(array[3]);
    return length.op() == spv::OpConstant ? length[3] : 0;
  }

  /// A lower bound: drivers may pad shared variables as they like.
  [[nodiscard]] std::size_t packed_bytes(Id type) const {
    const Instruction& in = module_.definition(type);
    std::size_t bytes = 0;
    switch (in.op()) {
      case spv::OpTypeInt:
      case spv::OpTypeFloat: return in[2] / 8;
      case spv::OpTypeVector:
      case spv::OpTypeMatrix: return in[3] * packed_bytes(in[2]);
      case spv::OpTypeArray: return length_of(in) * packed_bytes(in[2]);
      case spv::OpTypeStruct:
        for (const Id member : in.words.subspan(2)) bytes += packed_bytes(member);
        return bytes;
      default: return sizeof(std::uint32_t);
    }
  }

  void read_constant(Id id, const Instruction& in) {
    if (const auto constant_id = module_.decoration(id, spv::DecorationSpecId)) {
      result_.constant_bytes[*constant_id] = static_cast<std::uint32_t>(packed_bytes(in[1]));
    }
    if (module_.decoration(id, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
      read_group_size(in.words.subspan(3));
  }

  void read_group_size(std::span<const Id> constants) {
    std::array<std::uint32_t, 3> fixed{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto constant_id = module_.decoration(constants[axis], spv::DecorationSpecId);
      result_.group_size_ids.at(axis) = constant_id;
      result_.default_group_size.at(axis) = module_.definition(constants[axis])[3];
      fixed.at(axis) = constant_id ? 0 : result_.default_group_size.at(axis);
    }
    result_.signature.fixed_group_size = {fixed[0], fixed[1], fixed[2]};
  }

  void read_variable(Id variable, spv::StorageClass storage) {
    const Id type = module_.pointee_of(variable);
    switch (storage) {
      case spv::StorageClassWorkgroup:
        if (module_.decoration(type, spv::DecorationBlock) && ++shared_blocks_ > 1)
          refuse(module_.name(type), "Several `shared` blocks would be views of the same bytes.");
        result_.signature.static_shared_bytes += packed_bytes(type);
        break;
      case spv::StorageClassPushConstant: read_pushed(type, "", 0, 0); break;
      case spv::StorageClassUniformConstant:
        if (!module_.is_used(variable)) break;
        refuse(module_.name(variable), "Lockstep passes buffers, not images or samplers.");
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer:
        read_binding(variable, type,
                     storage == spv::StorageClassUniform &&
                         !module_.decoration(type, spv::DecorationBufferBlock));
        break;
      default: break;
    }
  }

  void read_binding(Id variable, Id type, bool is_uniform) {
    const Instruction& block = module_.definition(type);
    std::string name = module_.name(variable);
    if (block.op() != spv::OpTypeStruct && !module_.is_used(variable)) return;
    if (block.op() != spv::OpTypeStruct) refuse(name, "It is an array of blocks.");
    const bool one_member = block.size() == 3;
    const std::string member = module_.name(type, 0);
    if (name.empty()) {
      name = one_member ? member : module_.name(type);
    } else if (one_member) {
      name += '.' + member;
    }

    const std::uint32_t binding = module_.decoration(variable, spv::DecorationBinding).value_or(0);
    if (binding >= kMaxBindings) refuse(module_.name(type), "Bindings go up to 63.");
    std::vector<Parameter>& parameters = result_.signature.parameters;
    while (parameters.size() <= binding) {
      parameters.push_back({.kind = Parameter::Kind::buffer,
                            .name = fmt::format("binding {}", parameters.size()),
                            .is_unused = true});
      result_.bindings.emplace_back();
    }
    Parameter& parameter = parameters[binding];
    parameter.is_unused &= !module_.is_used(variable);
    if (result_.bindings[binding].variable != 0) {
      // A second view of one buffer, such as vec4 beside float: either type will do.
      parameter.number.reset();
      return;
    }
    result_.bindings[binding] = {variable, is_uniform};
    if (!name.empty()) parameter.name = name;
    parameter.place = first_mention(source_, module_.name(type));
    if (one_member) parameter.number = number_type(block[2]);
  }

  void read_pushed(Id type, const std::string& name, std::uint32_t offset,
                   std::uint32_t matrix_stride) {
    const Instruction& in = module_.definition(type);
    const auto read_elements = [&](std::uint32_t count, std::size_t stride) {
      for (std::uint32_t i = 0; i < count; ++i) {
        read_pushed(in[2], fmt::format("{}[{}]", name, i),
                    offset + static_cast<std::uint32_t>(i * stride), matrix_stride);
      }
    };
    switch (in.op()) {
      case spv::OpTypeStruct:
        for (std::uint32_t member = 0; member + 2 < in.size(); ++member) {
          read_pushed(in[member + 2], module_.name(type, member),
                      offset + module_.decoration(type, spv::DecorationOffset, member).value_or(0),
                      module_.decoration(type, spv::DecorationMatrixStride, member).value_or(0));
        }
        break;
      case spv::OpTypeVector: read_elements(in[3], packed_bytes(in[2])); break;
      case spv::OpTypeMatrix: read_elements(in[3], matrix_stride); break;
      case spv::OpTypeArray:
        read_elements(length_of(in),
                      module_.decoration(type, spv::DecorationArrayStride).value_or(0));
        break;
      default:
        pushed_.push_back({Parameter::Kind::number, name, in[2] / 8, number_type(type),
                           first_mention(source_, name.substr(0, name.find('[')))});
        result_.push_offsets.push_back(offset);
        result_.push_bytes = std::max(result_.push_bytes, offset + std::max(in[2] / 8, 4U));
    }
  }

  const Module& module_;
  const KernelSource& source_;
  Interface result_;
  std::vector<Parameter> pushed_;
  int shared_blocks_ = 0;
};

}  // namespace

std::vector<std::byte> Interface::push_constants(const std::vector<Argument>& ordered) const {
  std::vector<std::byte> block(round_up(push_bytes, 4));
  for (std::size_t i = 0; i < push_offsets.size(); ++i) {
    const std::size_t index = bindings.size() + i;
    const std::vector<std::byte> bytes = value_bytes(ordered[index], signature.parameters[index]);
    std::copy(bytes.begin(), bytes.end(), block.begin() + push_offsets[i]);
  }
  return block;
}

std::map<std::uint32_t, std::uint64_t> Interface::specialisation(const KernelSource& source,
                                                                 const Extent& group_size) const {
  std::map<std::uint32_t, std::uint64_t> values = source.constants;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto& id = group_size_ids.at(axis)) values[*id] = group_size[axis];
  }
  return values;
}

Extent Interface::group_size(const std::map<std::uint32_t, std::uint64_t>& constants) const {
  const auto along = [&](std::size_t axis) {
    const std::optional<std::uint32_t>& id = group_size_ids.at(axis);
    if (!id) return signature.fixed_group_size[axis];
    return constants.contains(*id) ? static_cast<std::uint32_t>(constants.at(*id))
                                   : default_group_size.at(axis);
  };
  return {along(0), along(1), along(2)};
}

Interface interface_of(const Module& module, const KernelSource& source) {
  Interface interface = InterfaceReader(module, source).read();
  for (const auto& [id, value] : source.constants) {
    if (interface.constant_bytes.contains(id)) continue;
    throw KernelError(
        Finding{.kind = FindingKind::bad_launch,
                .place = {source.file},
                .title = fmt::format("the shader has no specialisation constant {}", id),
                .cure = "Use a number from one of its `layout(constant_id = N)` declarations."});
  }
  return interface;
}

Place first_mention(const KernelSource& source, const std::string& word, std::uint32_t from_line) {
  const auto in_word = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
  };
  std::uint32_t number = 0;
  for (const std::string& line : split(source.text, '\n')) {
    if (++number < from_line) continue;
    const std::string code = ' ' + line.substr(0, line.find("//")) + ' ';
    for (std::size_t at = code.find(word, 1); !word.empty() && at != std::string::npos;
         at = code.find(word, at + 1)) {
      if (!in_word(code[at - 1]) && !in_word(code[at + word.size()])) return {source.file, number};
    }
  }
  return {source.file};
}

}  // namespace lockstep::spirv
