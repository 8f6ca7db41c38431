#include "emulator/front/clang.hpp"
#include "emulator/front/jit.hpp"
#include "emulator/program.hpp"
#include "emulator/rewrite/rewrite.hpp"
#include "emulator/spirv/translate.hpp"

namespace lockstep::emulator {

Compilation::Compilation(Backend backend, KernelSource source, CompileOptions options)
    : backend_(backend), source_(std::move(source)) {
  if (backend != Backend::vulkan) {
    program({}, options);
    return;
  }
  shader_ = std::make_unique<spirv::Module>(spirv::compile_shader(source_, true));
  interface_ = spirv::interface_of(*shader_, source_);
  signature_ = interface_->signature;
  if (signature_.fixed_group_size.count() != 0) program(signature_.fixed_group_size, options);
}

const Program& Compilation::program(const Extent& group_size, const CompileOptions& options) {
  std::map<std::uint32_t, std::uint64_t> constants;
  if (interface_) constants = interface_->specialisation(source_, group_size);
  const std::pair key(options, constants);
  if (!programs_.contains(key)) {
    Unit unit = interface_ ? translate_shader(*shader_, *interface_, source_, constants)
                           : compile_with_clang(backend_, source_, compiled_);
    rewrite(unit, options);
    if (!interface_) signature_ = unit.signature;
    programs_.emplace(key, link(std::move(unit), options));
  }
  return programs_.at(key);
}

}  // namespace lockstep::emulator
