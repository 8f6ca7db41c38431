#include "course/workbench.hpp"

#include "support/text.hpp"

namespace lockstep {

const Workbench::Compiled& Workbench::compile(const KernelSource& source) {
  Compiled& known = kernels_[{source.file, source.defines}];
  if (!known.kernel || known.text != source.text) {
    const Stopwatch stopwatch;
    std::shared_ptr<Kernel> kernel = device_->compile(source);
    known = {source.text, std::move(kernel), stopwatch.seconds()};
  }
  return known;
}

void Workbench::forget_includers() {
  std::erase_if(kernels_, [](const auto& entry) { return contains(entry.second.text, "include"); });
}

}  // namespace lockstep
