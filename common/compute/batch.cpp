#include "compute/batch.hpp"

#include <algorithm>
#include <span>

namespace lockstep {

std::vector<std::byte> value_bytes(const Argument& argument, const Parameter& parameter) {
  const auto* scalar = std::get_if<Scalar>(&argument);
  std::vector<std::byte> bytes;
  std::size_t alignment = 1;
  for (const Scalar& field :
       scalar ? std::span(scalar, 1) : std::span(std::get<Record>(argument).fields)) {
    const std::size_t size = size_of(field.type);
    const std::size_t offset = round_up(bytes.size(), size);
    bytes.resize(offset + size);
    std::memcpy(&bytes[offset], &field.bits, size);
    alignment = std::max(alignment, size);
  }
  // A `short` may be given as a 32-bit integer, and then loses its upper half here.
  const bool is_number = parameter.kind == Parameter::Kind::number;
  bytes.resize(is_number ? parameter.bytes : round_up(bytes.size(), alignment));
  return bytes;
}

}  // namespace lockstep
