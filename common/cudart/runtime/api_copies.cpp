// The many spellings of a copy and of a memset.

#include <fmt/core.h>

#include "cudart/runtime/copies.hpp"

namespace lockstep::cudart {
namespace {

using OptionalStream = std::optional<cudaStream_t>;

constexpr std::pair kUnknownRooms{SIZE_MAX, SIZE_MAX};
thread_local auto noted_rooms = kUnknownRooms;

thread_local double noted_fill = 0;

/// A memset repeats one byte, which is seldom what is meant by a float or by a larger integer.
cudaError_t fill_bytes(const char* name, Side to, int value, Block block, OptionalStream stream) {
  const double real = std::exchange(noted_fill, 0);
  const auto byte = static_cast<std::uint8_t>(value);
  const bool is_one_byte = value == byte || value == static_cast<std::int8_t>(byte) ||
                           static_cast<std::uint32_t>(value) == byte * 0x01010101U;
  return Runtime::call(name, [&](Runtime& runtime) {
    if (real != 0 || !is_one_byte) {
      runtime.reporter.warn(
          {.kind = FindingKind::bad_conversion,
           .place = place_of(runtime.site),
           .title = fmt::format("{} is given a value that is not a byte", name),
           .label = fmt::format("{} becomes {:#04x} in every byte", real != 0 ? real : value, byte),
           .detail = "It sets bytes, and knows nothing of the elements' type.",
           .cure = "Fill the array in a kernel, or copy it from the host. A memset suits 0, and -1 "
                   "for integers."});
    }
    issue_fill(runtime, to, value, block, stream);
  });
}

cudaError_t copy_bytes(const char* name, void* to, const void* from, std::size_t bytes,
                       cudaMemcpyKind kind, OptionalStream stream) {
  const auto rooms = std::exchange(noted_rooms, kUnknownRooms);
  return Runtime::call(name, [&](Runtime& runtime) {
    issue_copy(runtime, {to, bytes, rooms.first}, {from, bytes, rooms.second}, {bytes}, kind,
               stream);
  });
}

/// `usual` is the direction that has the variable on the right side.
Side side_of_variable(Runtime& runtime, const void* symbol, std::size_t offset, std::size_t bytes,
                      cudaMemcpyKind kind, cudaMemcpyKind usual) {
  const Allocation& variable = variable_of(runtime, symbol);
  const bool writes = usual == cudaMemcpyHostToDevice;
  if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    runtime.refuse_argument(cudaErrorInvalidMemcpyDirection, "the wrong direction",
                            writes ? "It copies to the device: use cudaMemcpyHostToDevice."
                                   : "It copies from the device: use cudaMemcpyDeviceToHost.");
  }
  require_inside(runtime, variable, variable.begin + offset, bytes, writes ? "writes" : "reads");
  return {variable.begin + offset, bytes};
}

cudaError_t copy_to_variable(const char* name, const void* symbol, const void* from,
                             std::size_t bytes, std::size_t offset, cudaMemcpyKind kind,
                             OptionalStream stream) {
  return Runtime::call(name, [&](Runtime& runtime) {
    issue_copy(runtime,
               side_of_variable(runtime, symbol, offset, bytes, kind, cudaMemcpyHostToDevice),
               {from, bytes}, {bytes}, kind, stream);
  });
}

cudaError_t copy_from_variable(const char* name, void* to, const void* symbol, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind kind, OptionalStream stream) {
  return Runtime::call(name, [&](Runtime& runtime) {
    issue_copy(runtime, {to, bytes},
               side_of_variable(runtime, symbol, offset, bytes, kind, cudaMemcpyDeviceToHost),
               {bytes}, kind, stream);
  });
}

}  // namespace
}  // namespace lockstep::cudart

using namespace lockstep::cudart;

// NOLINTNEXTLINE(bugprone-reserved-identifier): it shares a namespace with the user's program.
void __lockstep_note_room(size_t to_bytes, size_t from_bytes) {
  noted_rooms = {to_bytes, from_bytes};
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): likewise.
void __lockstep_note_fill(double value) { noted_fill = value; }

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_bytes(__func__, to, from, bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_bytes(__func__, to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    issue_copy(runtime, {to, to_pitch}, {from, from_pitch}, {width, height}, kind, std::nullopt);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    issue_copy(runtime, {to, to_pitch}, {from, from_pitch}, {width, height}, kind, stream);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_variable(__func__, symbol, from, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_variable(__func__, symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_variable(__func__, to, symbol, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_variable(__func__, to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fill_bytes(__func__, {to, bytes}, value, {bytes}, std::nullopt);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fill_bytes(__func__, {to, bytes}, value, {bytes}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_bytes(__func__, {to, pitch}, value, {width, height}, std::nullopt);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_bytes(__func__, {to, pitch}, value, {width, height}, stream);
}
