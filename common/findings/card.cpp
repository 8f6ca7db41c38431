#include "findings/card.hpp"

#include <fmt/core.h>

namespace lockstep {

std::string clang_cuda_options(const CardLimits& card) {
  return fmt::format(
      "--cuda-gpu-arch=sm_{} --cuda-feature=+ptx{} -nocudainc --cuda-path=/nonexistent "
      "-fno-strict-return -Xclang -fcuda-allow-variadic-functions",
      card.capability, card.ptx_version);
}

}  // namespace lockstep
