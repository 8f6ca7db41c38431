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
