#include "cudart/runtime/host_heap.hpp"

#include <map>
#include <mutex>

namespace lockstep::cudart {
namespace {

struct Heap {
  std::mutex mutex;
  std::map<const std::byte*, HeapBlock> blocks;
};

Heap& heap() {
  // Never destroyed, since the program's static objects free memory as they go.
  static auto* const instance = new Heap;
  return *instance;
}

}  // namespace

void note_heap_block(const HeapBlock& block) {
  if (block.begin == nullptr) return;
  const std::scoped_lock lock(heap().mutex);
  auto& blocks = heap().blocks;
  // The C++ library frees some blocks itself, and they show only by being overlapped.
  const auto after =
      blocks.erase(blocks.lower_bound(block.begin), blocks.lower_bound(block.begin + block.bytes));
  blocks.insert_or_assign(after, block.begin, block);
}

void forget_heap_block(const void* begin) {
  const std::scoped_lock lock(heap().mutex);
  heap().blocks.erase(static_cast<const std::byte*>(begin));
}

std::optional<HeapBlock> heap_block_at(const std::byte* address) {
  const std::scoped_lock lock(heap().mutex);
  const auto after = heap().blocks.upper_bound(address);
  if (after == heap().blocks.begin()) return std::nullopt;
  const HeapBlock& block = std::prev(after)->second;
  return address < block.begin + block.bytes ? std::optional(block) : std::nullopt;
}

}  // namespace lockstep::cudart
