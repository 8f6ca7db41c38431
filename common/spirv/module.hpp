#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "compute/kernel.hpp"

namespace lockstep::spirv {

using Id = std::uint32_t;

/// One instruction. Index 0 is the word with the opcode, so that indices match the specification.
struct Instruction {
  std::span<const std::uint32_t> words;

  [[nodiscard]] spv::Op op() const {
    return words.empty() ? spv::OpNop : static_cast<spv::Op>(words[0] & spv::OpCodeMask);
  }
  [[nodiscard]] std::size_t size() const { return words.size(); }
  std::uint32_t operator[](std::size_t index) const { return words[index]; }
  [[nodiscard]] std::string text(std::size_t index) const {
    return reinterpret_cast<const char*>(&words[index]);
  }
};

/// A valid module, indexed by id.
class Module {
 public:
  static constexpr std::uint32_t kWhole = ~0U;

  explicit Module(std::vector<std::uint32_t> words);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return words_; }
  [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
  [[nodiscard]] const Instruction& definition(Id id) const { return definitions_.at(id); }
  /// The type of a value.
  [[nodiscard]] Id type_of(Id value) const { return definition(value)[1]; }
  /// The type that a pointer value points to.
  [[nodiscard]] Id pointee_of(Id pointer) const { return definition(type_of(pointer))[3]; }

  /// The name of an id or of one of a struct's members; "" if it has none.
  [[nodiscard]] std::string name(Id id, std::uint32_t member = kWhole) const;
  /// A decoration's first operand, or 0 if it has none.
  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                                        std::uint32_t member = kWhole) const;
  /// Whether any function's code names the id. A literal that happens to equal it counts too.
  [[nodiscard]] bool is_used(Id id) const;
  [[nodiscard]] bool has(spv::Op op) const;
  [[nodiscard]] bool has_capability(spv::Capability capability) const;

 private:
  std::vector<std::uint32_t> words_;
  std::vector<Instruction> instructions_;
  std::vector<Instruction> definitions_;
  std::map<std::pair<Id, std::uint32_t>, std::string> names_;
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
};

/// Where each pair of a set and a binding goes when all the sets are made one. Set 0 keeps its
/// numbers, and the others follow in order.
using BindingPlaces = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;
BindingPlaces binding_places(const Module& module);

/// The source's SPIR-V, from glslc unless it has its own, with all its bindings in set 0. With
/// `debug`, glslc adds names and line numbers. Throws KernelError.
std::vector<std::uint32_t> compile_shader(const KernelSource& source, bool debug);

/// The id that an instruction defines; 0 if it defines none.
Id result_of(const Instruction& instruction);

}  // namespace lockstep::spirv
