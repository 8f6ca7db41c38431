#pragma once

#include <variant>
#include <vector>

#include "compute/kernel.hpp"
#include "compute/memory.hpp"

namespace lockstep {

/// Shared memory sized at launch: a `__local` argument, or last for `extern __shared__`.
struct SharedBytes {
  std::size_t bytes = 0;
};

/// A struct or vector passed by value. Each field is aligned to its own size, as in C.
struct Record {
  std::vector<Scalar> fields;
};

using Argument = std::variant<Region, Scalar, SharedBytes, Record>;

template <class T>
Argument to_argument(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return Scalar::of(value);
  } else if constexpr (std::is_convertible_v<T, Region>) {
    return static_cast<Region>(value);
  } else {
    return value;
  }
}

/// A Scalar's or a Record's bytes, as `parameter` takes them.
std::vector<std::byte> value_bytes(const Argument& argument, const Parameter& parameter);

struct Launch {
  const Kernel* kernel = nullptr;
  LaunchShape shape;
  /// In GLSL, buffers take bindings 0, 1, ... and numbers fill the push constants, each in order.
  std::vector<Argument> arguments;
};

struct Copy {
  Region from;
  Region to;
};

/// Repeats a 32-bit word over a region whose offset and size are multiples of four.
struct Fill {
  Region region;
  std::uint32_t word = 0;
};

using Command = std::variant<Launch, Copy, Fill>;

/// Commands that run in order, each seeing the results of those before it. The kernels and the
/// memory that they name must live until the batch has finished.
struct Batch {
  std::vector<Command> commands;
  /// Asks for Timing::device_seconds, which makes a small batch slower.
  bool timestamps = false;

  template <class... Arguments>
  Batch& launch(const Kernel& kernel, LaunchShape shape, const Arguments&... arguments) {
    commands.emplace_back(Launch{&kernel, shape, {to_argument(arguments)...}});
    return *this;
  }
  Batch& copy(Region from, Region to) {
    commands.emplace_back(Copy{from, to});
    return *this;
  }
  Batch& fill(Region region, std::uint32_t word) {
    commands.emplace_back(Fill{region, word});
    return *this;
  }
};

}  // namespace lockstep
