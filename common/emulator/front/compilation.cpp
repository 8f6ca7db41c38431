#include "emulator/front/clang.hpp"
#include "emulator/front/jit.hpp"
#include "emulator/program.hpp"
#include "emulator/rewrite/rewrite.hpp"
#include "emulator/spirv/translate.hpp"

namespace lockstep::emulator {

Compilation::Compilation(Backend backend, KernelSource source, CompileOptions options)
    : source_(std::move(source)), options_(options) {
  if (backend != Backend::vulkan) {
    Unit unit = compile_with_clang(backend, source_);
    rewrite(unit, options_);
    signature_ = unit.signature;
    programs_[{}] = link(std::move(unit), options_);
    return;
  }
  shader_ = std::make_unique<spirv::Module>(spirv::compile_glsl(source_, true));
  interface_ = spirv::interface_of(*shader_, source_);
  signature_ = interface_->signature;
  if (signature_.fixed_group_size.count() != 0) program(signature_.fixed_group_size);
}

const Program& Compilation::program(const Extent& group_size) {
  if (!interface_) return programs_.begin()->second;
  const auto constants = interface_->specialisation(source_, group_size);
  if (!programs_.contains(constants)) {
    Unit unit = translate_shader(*shader_, *interface_, source_, constants);
    rewrite(unit, options_);
    Program linked = link(std::move(unit), options_);
    programs_[constants] = std::move(linked);
  }
  return programs_[constants];
}

}  // namespace lockstep::emulator
