#pragma once

#include <array>
#include <optional>

#include "compute/batch.hpp"
#include "spirv/module.hpp"

namespace lockstep::spirv {

/// What a compute shader expects of its host.
struct Interface {
  struct Binding {
    /// 0 where the shader skips a binding number.
    Id variable = 0;
    bool is_uniform = false;
  };

  Signature signature;
  Id entry = 0;
  std::vector<Binding> bindings;
  /// One for each number in the push-constant block.
  std::vector<std::uint32_t> push_offsets;
  std::uint32_t push_bytes = 0;
  /// The specialisation constant that sets the group size on each axis, where there is one.
  std::array<std::optional<std::uint32_t>, 3> group_size_ids;
  /// The group size, if none of those is set.
  std::array<std::uint32_t, 3> default_group_size{};
  /// The size in bytes of each specialisation constant, by constant_id.
  std::map<std::uint32_t, std::uint32_t> constant_bytes;

  /// The push-constant block for arguments that are in parameter order.
  [[nodiscard]] std::vector<std::byte> push_constants(const std::vector<Argument>& ordered) const;
  /// As a pipeline with these constants has it.
  [[nodiscard]] Extent group_size(const std::map<std::uint32_t, std::uint64_t>& constants) const;
  /// The source's own constants, and those that set the group size.
  [[nodiscard]] std::map<std::uint32_t, std::uint64_t> specialisation(
      const KernelSource& source, const Extent& group_size) const;
};

/// Throws KernelError (unsupported) for images and samplers that are used.
Interface interface_of(const Module& module, const KernelSource& source);

/// The first line of `source` that has `word` as a whole word outside a comment. SPIR-V records no
/// lines for declarations.
Place first_mention(const KernelSource& source, const std::string& word,
                    std::uint32_t from_line = 0);

}  // namespace lockstep::spirv
