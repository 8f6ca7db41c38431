#include "spirv/module.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "findings/compiler_log.hpp"
#include "support/process.hpp"

namespace lockstep::spirv {
namespace {

constexpr std::size_t kHeaderWords = 5;
constexpr std::size_t kBoundWord = 3;

std::vector<std::uint32_t> compile_glsl(const KernelSource& source, bool debug) {
  std::vector<std::string> command{
      "glslc", "-fshader-stage=compute", "--target-env=vulkan1.1", "-O0", "-o", "-"};
  command.insert(command.end(), source.options.begin(), source.options.end());
  if (debug) command.emplace_back("-g");
  // Nothing may come before #version, so here the defines are options.
  for (const auto& [name, value] : source.defines)
    command.push_back(fmt::format("-D{}={}", name, value));
  for (const std::string& folder : source.include_folders()) command.push_back("-I" + folder);
  command.emplace_back("-");

  const CommandResult result = run_command(command, source.text);
  if (result.exit_code != 0) throw compile_error(result.errors, source.file);
  std::vector<std::uint32_t> words(result.output.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), result.output.data(), words.size() * sizeof(std::uint32_t));
  return words;
}

std::pair<std::uint32_t, std::uint32_t> set_and_binding(const Module& module, Id variable) {
  return {module.decoration(variable, spv::DecorationDescriptorSet).value_or(0),
          module.decoration(variable, spv::DecorationBinding).value_or(0)};
}

}  // namespace

BindingPlaces binding_places(const Module& module) {
  BindingPlaces places;
  for (const Instruction& in : module.instructions()) {
    if (in.op() == spv::OpDecorate && in[2] == spv::DecorationBinding)
      places[set_and_binding(module, in[1])] = 0;
  }
  std::uint32_t next = 0;
  for (auto& [slot, place] : places) {
    place = slot.first == 0 ? slot.second : next;
    next = place + 1;
  }
  return places;
}

std::vector<std::uint32_t> compile_shader(const KernelSource& source, bool debug) {
  const Module module(source.spirv.empty() ? compile_glsl(source, debug) : source.spirv);
  const BindingPlaces places = binding_places(module);
  std::vector<std::uint32_t> words = module.words();
  for (const Instruction& in : module.instructions()) {
    if (in.op() != spv::OpDecorate) continue;
    const auto number = static_cast<std::size_t>(in.words.data() - module.words().data()) + 3;
    if (in[2] == spv::DecorationDescriptorSet) words[number] = 0;
    if (in[2] == spv::DecorationBinding) words[number] = places.at(set_and_binding(module, in[1]));
  }
  return words;
}

Id result_of(const Instruction& instruction) {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.op(), &has_result, &has_type);
  if (!has_result) return 0;
  return instruction[has_type ? 2 : 1];
}

Module::Module(std::vector<std::uint32_t> words)
    : words_(std::move(words)), definitions_(words_.at(kBoundWord)) {
  for (std::size_t at = kHeaderWords; at < words_.size(); at += instructions_.back().size()) {
    const Instruction in{std::span(words_).subspan(at, words_[at] >> spv::WordCountShift)};
    instructions_.push_back(in);
    if (const Id id = result_of(in)) definitions_.at(id) = in;
    switch (in.op()) {
      case spv::OpName: names_[{in[1], kWhole}] = in.text(2); break;
      case spv::OpMemberName: names_[{in[1], in[2]}] = in.text(3); break;
      case spv::OpDecorate: decorations_[{in[1], kWhole, in[2]}] = in.size() > 3 ? in[3] : 0; break;
      case spv::OpMemberDecorate:
        decorations_[{in[1], in[2], in[3]}] = in.size() > 4 ? in[4] : 0;
        break;
      default: break;
    }
  }
}

bool Module::is_used(Id id) const {
  const auto code = std::ranges::find(instructions_, spv::OpFunction, &Instruction::op);
  return std::any_of(code, instructions_.end(), [&](const Instruction& in) {
    return in.op() != spv::OpLine && std::ranges::find(in.words, id) != in.words.end();
  });
}

bool Module::has(spv::Op op) const {
  return std::ranges::find(instructions_, op, &Instruction::op) != instructions_.end();
}

bool Module::has_capability(spv::Capability capability) const {
  return std::ranges::any_of(instructions_, [&](const Instruction& in) {
    return in.op() == spv::OpCapability && in[1] == capability;
  });
}

std::string Module::name(Id id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second;
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration which,
                                                std::uint32_t member) const {
  const auto found = decorations_.find({id, member, which});
  if (found == decorations_.end()) return std::nullopt;
  return found->second;
}

}  // namespace lockstep::spirv
