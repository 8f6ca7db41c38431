#pragma once

#include "cudart/runtime/runtime.hpp"

// Checks and issues copies and memsets. Each function refuses the present call if it is wrong.

namespace lockstep::cudart {

/// One side of a copy.
struct Side {
  const void* address = nullptr;
  /// From one row to the next.
  std::size_t pitch = 0;
  /// The bytes from `address` to the end of its array, if the compiler knows them.
  std::size_t room = SIZE_MAX;
};

/// Rows of bytes. A plain copy has one.
struct Block {
  std::size_t width = 0;
  std::size_t height = 1;
};

/// `stream` is absent for the calls whose names lack Async.
void issue_copy(Runtime& runtime, Side to, Side from, Block block, cudaMemcpyKind kind,
                std::optional<cudaStream_t> stream);
void issue_fill(Runtime& runtime, Side to, int value, Block block,
                std::optional<cudaStream_t> stream);

/// The device variable that host code names by `symbol`.
const Allocation& variable_of(Runtime& runtime, const void* symbol);

/// `verb` says what the call does with the bytes: "writes".
void require_inside(Runtime& runtime, const Allocation& allocation, const std::byte* first,
                    std::size_t bytes, std::string_view verb);

}  // namespace lockstep::cudart
