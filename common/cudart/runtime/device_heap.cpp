#include "cudart/runtime/device_heap.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

// Each takes up to two of the 65,530 mappings that Linux allows a process.
constexpr std::size_t kMaxHeapBlocks = 25'000;

/// Those that kernels have allocated and not freed.
std::set<const Allocation*>& heap_blocks() {
  static auto* const blocks = new std::set<const Allocation*>;
  return *blocks;
}

}  // namespace

DeviceHeap::~DeviceHeap() {
  for (Allocation* block : to_release_) {
    heap_blocks().erase(block);
    runtime_->memory.release(*block, site_);
  }
}

void* DeviceHeap::operator()(std::size_t bytes, void* freed) {
  const std::scoped_lock lock(mutex_);
  if (freed == nullptr) return bytes == 0 ? nullptr : allocate(bytes);
  if (use_ != Use::rehearsed) release(freed);
  return nullptr;
}

void* DeviceHeap::allocate(std::size_t bytes) {
  if (heap_blocks().size() == kMaxHeapBlocks) {
    runtime_->reporter.stop(
        {.kind = FindingKind::unsupported,
         .place = place_of(site_),
         .title =
             fmt::format("the emulator cannot follow more than {} blocks that kernels allocate",
                         with_commas(kMaxHeapBlocks)),
         .cure = "Launch fewer threads, or give them parts of one buffer, which is far faster on a "
                 "GPU too."});
  }
  Allocation* block = runtime_->memory.allocate(Allocation::Kind::device, bytes, site_,
                                                runtime_->reporter.settings().inspect);
  if (block == nullptr) return nullptr;
  block->device = device_;
  heap_blocks().insert(block);
  if (use_ == Use::rehearsed) to_release_.insert(block);
  return block->begin;
}

void DeviceHeap::release(void* block) {
  Allocation* allocation = runtime_->memory.around(block);
  if (!heap_blocks().contains(allocation) || allocation->begin != block ||
      to_release_.contains(allocation)) {
    runtime_->reporter.stop(
        {.kind = FindingKind::crash,
         .place = place_of(site_),
         .title = "a kernel frees memory that is not its to free",
         .detail = "It has been freed already, or did not come from `malloc` or `new` in a kernel.",
         .cure =
             "Have one thread free each block, once. Memory from cudaMalloc goes to cudaFree."});
  }
  if (use_ == Use::inspected) {
    to_release_.insert(allocation);
    return;
  }
  heap_blocks().erase(allocation);
  runtime_->memory.release(*allocation, site_);
}

}  // namespace lockstep::cudart
