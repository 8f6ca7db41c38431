#pragma once

#include <cstddef>
#include <optional>

// The sizes of what the program has from malloc and new, so that a copy past the end is seen.

namespace lockstep::cudart {

struct HeapBlock {
  const std::byte* begin = nullptr;
  std::size_t bytes = 0;
  /// The instruction that allocated it.
  const void* maker = nullptr;
};

void note_heap_block(const HeapBlock& block);
void forget_heap_block(const void* begin);
std::optional<HeapBlock> heap_block_at(const std::byte* address);

}  // namespace lockstep::cudart
