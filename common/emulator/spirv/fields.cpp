// Tells a trace which numbers each of a shader's variables is made of.

#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {

void Translator::note_fields(std::size_t variable, std::size_t part, Id declared) {
  const auto is_array = [&](Id id) {
    const spv::Op op = shader_.definition(id).op();
    return op == spv::OpTypeArray || op == spv::OpTypeRuntimeArray;
  };
  while (is_array(declared)) declared = element_of(declared, 0);
  std::vector<trace::Field> fields;
  if (add_fields(declared, "", 0, fields) && !fields.empty())
    unit_.program.watchlist.fields[{variable, part}] = std::move(fields);
}

bool Translator::add_fields(Id id, const std::string& suffix, std::size_t offset,
                            std::vector<trace::Field>& fields) {
  using enum trace::Number::Kind;
  const In& in = shader_.definition(id);
  const spv::Op op = in.op();
  if (fields.size() >= trace::kMaxFields) return false;
  if (op == spv::OpTypeBool || op == spv::OpTypeInt || op == spv::OpTypeFloat) {
    const auto integer = op == spv::OpTypeInt && in[3] != 0 ? signed_integer : unsigned_integer;
    fields.push_back(
        {suffix,
         offset,
         {static_cast<std::uint8_t>(size_of(id)), op == spv::OpTypeFloat ? floating : integer}});
    return true;
  }
  // A matrix's layout belongs to the member that holds it, and not to its type.
  if (op != spv::OpTypeStruct && op != spv::OpTypeVector && op != spv::OpTypeArray) return false;
  for (std::uint32_t i = 0; i < count_of(id); ++i) {
    const bool is_struct = op == spv::OpTypeStruct;
    const std::string name =
        is_struct ? '.' + shader_.name(id, i)
                  : trace::lane_suffix(i, op == spv::OpTypeVector ? count_of(id) : SIZE_MAX);
    if (!add_fields(element_of(id, i), suffix + name,
                    offset + (is_struct ? offset_of(id, i) : i * stride_of(id)), fields))
      return false;
  }
  return true;
}

}  // namespace lockstep::emulator
