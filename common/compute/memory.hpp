#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "compute/scalar.hpp"

namespace lockstep {

/// What poison() fills memory with. It reads as NaN both as a float and, twice, as a double.
inline constexpr std::uint32_t kPoisonWord = 0x7FFADEAD;

/// Contents that can be worked out for any element without those before it.
struct Pattern {
  enum class Kind : std::uint8_t { zeros, ones, iota, random };

  Kind kind = Kind::zeros;
  ScalarType type = ScalarType::f32;
  std::uint64_t seed = 0;

  /// Writes the whole elements that lie at `offset` in the buffer.
  void write(std::size_t offset, std::span<std::byte> to) const;
};

/// Bytes on a device. Transfers wait for the work that was submitted before them.
class Memory {
 public:
  explicit Memory(std::size_t bytes) : bytes_(bytes) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Copies from the host, and returns the seconds that the driver took. Throws InputError if the
  /// range leaves the memory.
  double write(std::size_t offset, std::span<const std::byte> from);
  /// The same, to the host.
  double read(std::size_t offset, std::span<std::byte> to);
  /// Fills with kPoisonWord, which the inspector counts as never written.
  virtual void poison();

  /// Fills with a pattern. The emulator leaves that until a page is used.
  virtual void generate(const Pattern& pattern);

  void require_range(std::size_t offset, std::size_t length) const;

 protected:
  /// For memory in another process: the transfer took this long there.
  void add_remote_time(double seconds) { remote_seconds_ += seconds; }

 private:
  virtual void upload(std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void download(std::size_t offset, std::span<std::byte> to) = 0;

  std::size_t bytes_;
  double remote_seconds_ = 0;
};

/// Part of a Memory, as a command sees it.
struct Region {
  Memory* memory = nullptr;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  /// What the host keeps there, if that is plain numbers.
  std::optional<ScalarType> element;
};

}  // namespace lockstep
