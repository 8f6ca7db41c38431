#pragma once

#include "cudart/runtime/runtime.hpp"

// Judges what the host code does with memory that CUDA knows.

namespace lockstep::cudart {

/// Ends the program if a real one would crash here, and reports a race if it has not waited.
/// Returns the addresses around it that may be used in the same way until Runtime::epoch changes.
Range admit_host(Runtime& runtime, const void* address, std::size_t bytes, Operation how);

/// Ends the program if it gives CUDA's memory to `function`, which is free or delete.
void admit_free(Runtime& runtime, const void* address, std::string_view function);

/// "cudaFree", for example.
std::string_view function_that_frees(const Allocation& allocation);

}  // namespace lockstep::cudart
