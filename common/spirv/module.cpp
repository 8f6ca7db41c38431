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

}  // namespace

std::vector<std::uint32_t> compile_glsl(const KernelSource& source, bool debug) {
  std::vector<std::string> command{
      "glslc", "-fshader-stage=compute", "--target-env=vulkan1.1", "-O0", "-o", "-"};
  if (debug) command.emplace_back("-g");
  // Nothing may come before #version, so here the defines are options.
  for (const auto& [name, value] : source.defines)
    command.push_back(fmt::format("-D{}={}", name, value));
  if (const auto folder = source.include_folder()) command.push_back(fmt::format("-I{}", *folder));
  command.emplace_back("-");

  const CommandResult result = run_command(command, source.text);
  if (result.exit_code != 0) throw compile_error(result.errors, source.file);
  std::vector<std::uint32_t> words(result.output.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), result.output.data(), words.size() * sizeof(std::uint32_t));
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
