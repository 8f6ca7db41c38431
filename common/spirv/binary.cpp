#include "spirv/binary.hpp"

#include <fmt/core.h>

#include <cstring>

#include "spirv/module.hpp"
#include "support/disk.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace lockstep::spirv {
namespace {

constexpr std::string_view kListingExtension = ".spvasm";

/// Gives the source the GLSL that the module was compiled from, if it has that and line numbers.
bool take_glsl(const Module& module, KernelSource& source) {
  if (!module.has(spv::OpLine)) return false;
  std::string text;
  for (const Instruction& in : module.instructions()) {
    if (in.op() == spv::OpSource && !source.file.empty()) break;
    if (in.op() == spv::OpSource && in.size() > 3) source.file = module.definition(in[3]).text(2);
    if (in.op() == spv::OpSource && in.size() > 4) text = in.text(4);
    if (in.op() == spv::OpSourceContinued) text += in.text(1);
  }
  // For SPIR-V 1.0, the compiler puts a note of its options before the user's first line.
  constexpr std::string_view kFirstLine = "#line 1\n";
  if (text.starts_with("// OpModuleProcessed") && contains(text, kFirstLine))
    text.erase(0, text.find(kFirstLine) + kFirstLine.size());
  source.text = replace_all(text, "\r\n", "\n");
  if (text.empty()) return false;
  std::error_code unreadable;
  const bool is_there = fs::file_size(source.file, unreadable) == text.size() &&
                        read_bytes(source.file, kMaxBinaryBytes) == text;
  source.file = display_path(is_there ? fs::path(source.file)
                                      : keep_text(fs::path(source.file).filename(), source.text));
  return true;
}

/// One line for each instruction.
std::string listing_of(std::string_view bytes) {
  std::string listing =
      run_command({"spirv-dis", "--no-header", "--no-indent", "--no-color", "-"}, bytes).output;
  bool is_quoted = false;
  for (std::size_t at = 0; at < listing.size(); ++at) {
    if (listing[at] == '\n' && is_quoted) listing[at] = ' ';
    if (listing[at] == '"') is_quoted = !is_quoted;
    if (listing[at] == '\\') ++at;
  }
  return listing;
}

}  // namespace

KernelSource source_of_binary(std::string_view bytes, const std::string& name) {
  KernelSource source;
  source.spirv.resize(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(source.spirv.data(), bytes.data(), source.spirv.size() * sizeof(std::uint32_t));
  if (source.spirv.empty() || source.spirv[0] != spv::MagicNumber) {
    throw InputError(
        fmt::format("{} is not SPIR-V. Make that with: glslc -g shader.comp -o shader.spv", name));
  }
  const CommandResult check =
      run_command({"spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout",
                   "--workgroup-scalar-block-layout", "-"},
                  bytes);
  if (check.exit_code != 0) {
    throw InputError(
        fmt::format("{} is not a valid shader for Vulkan. Compile it again. spirv-val says: {}",
                    name, split(check.errors + check.output, '\n').front()));
  }
  if (take_glsl(Module(source.spirv), source)) return source;
  source.text = listing_of(bytes);
  source.file = display_path(
      keep_text(fs::path(name).filename().replace_extension(kListingExtension), source.text));
  return source;
}

bool is_listing(const std::string& file) { return file.ends_with(kListingExtension); }

}  // namespace lockstep::spirv
