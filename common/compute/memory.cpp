#include "compute/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "support/errors.hpp"
#include "support/stopwatch.hpp"

namespace lockstep {

double Memory::write(std::size_t offset, std::span<const std::byte> from) {
  require_range(offset, from.size());
  remote_seconds_ = 0;
  const Stopwatch stopwatch;
  if (!from.empty()) upload(offset, from);
  return remote_seconds_ > 0 ? remote_seconds_ : stopwatch.seconds();
}

double Memory::read(std::size_t offset, std::span<std::byte> to) {
  require_range(offset, to.size());
  remote_seconds_ = 0;
  const Stopwatch stopwatch;
  if (!to.empty()) download(offset, to);
  return remote_seconds_ > 0 ? remote_seconds_ : stopwatch.seconds();
}

void Pattern::write(std::size_t offset, std::span<std::byte> to) const {
  if (is_short_float(type)) {
    for (std::size_t at = 0; at + 2 <= to.size(); at += 2) {
      float value = 0;
      Pattern{kind, ScalarType::f32, seed}.write((offset + at) * 2,
                                                 std::as_writable_bytes(std::span(&value, 1)));
      const Scalar rounded = Scalar::short_float(type, value);
      std::memcpy(&to[at], &rounded.bits, 2);
    }
    return;
  }
  visit_type(type, [&]<class T>(T value) {
    for (std::size_t at = 0; at + sizeof(T) <= to.size(); at += sizeof(T)) {
      const std::uint64_t index = (offset + at) / sizeof(T);
      value = static_cast<T>(kind == Kind::iota ? index
                                                : static_cast<std::uint64_t>(kind == Kind::ones));
      if (kind == Kind::random) {
        // The mixing step of SplitMix64. Floats are from 0 to 1, and integers from 0 to 255.
        std::uint64_t bits = (index + (seed << 40U)) * 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
        value = std::is_floating_point_v<T>
                    ? static_cast<T>(static_cast<float>(bits >> 40U) * 0x1p-24F)
                    : static_cast<T>(bits >> 56U);
      }
      std::memcpy(&to[at], &value, sizeof value);
    }
  });
}

void Memory::generate(const Pattern& pattern) {
  std::vector<std::byte> chunk(std::min(bytes_, std::size_t{4} << 20));
  for (std::size_t done = 0; done < bytes_; done += chunk.size()) {
    chunk.resize(std::min(chunk.size(), bytes_ - done));
    pattern.write(done, chunk);
    write(done, chunk);
  }
}

void Memory::poison() {
  constexpr std::size_t kChunkWords = std::size_t{1} << 20;
  const std::vector<std::uint32_t> words(std::min(kChunkWords, (bytes_ / 4) + 1), kPoisonWord);
  const auto chunk = std::as_bytes(std::span(words));
  for (std::size_t offset = 0; offset < bytes_; offset += chunk.size()) {
    upload(offset, chunk.first(std::min(chunk.size(), bytes_ - offset)));
  }
}

void Memory::require_range(std::size_t offset, std::size_t length) const {
  if (offset > bytes_ || length > bytes_ - offset) {
    throw InputError(fmt::format("{} bytes at offset {} do not fit in a buffer of {} bytes.",
                                 length, offset, bytes_));
  }
}

}  // namespace lockstep
