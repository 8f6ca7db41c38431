#include "course/kernel_cache.hpp"

#include "support/text.hpp"

namespace lockstep {

const KernelCache::Compiled& KernelCache::compile(const KernelSource& source) {
  Compiled& known = kernels_[{source.file, source.defines}];
  if (!known.kernel || known.text != source.text) {
    const Stopwatch stopwatch;
    std::shared_ptr<Kernel> kernel = device_->compile(source);
    known = {source.text, std::move(kernel), stopwatch.seconds()};
  }
  return known;
}

void KernelCache::forget_includers() {
  std::erase_if(kernels_, [](const auto& entry) { return contains(entry.second.text, "include"); });
}

}  // namespace lockstep
