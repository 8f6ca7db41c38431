#include "emulator/runtime/collectives.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "compute/scalar.hpp"

namespace lockstep::emulator {
namespace {

template <class T>
T identity_of(std::uint32_t operation) {
  using Limits = std::numeric_limits<T>;
  switch (operation) {
    case kLockstepMultiply: return 1;
    case kLockstepMin: return Limits::has_infinity ? Limits::infinity() : Limits::max();
    case kLockstepMax:
      return Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
    case kLockstepAnd: return static_cast<T>(-1);
    default: return 0;
  }
}

template <class T>
T apply(std::uint32_t operation, T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    if (operation == kLockstepMin) return std::fmin(a, b);
    if (operation == kLockstepMax) return std::fmax(a, b);
    return operation == kLockstepAdd ? a + b : a * b;
  } else {
    // Unsigned, so that overflow wraps.
    const auto x = std::uint64_t{static_cast<std::make_unsigned_t<T>>(a)};
    const auto y = std::uint64_t{static_cast<std::make_unsigned_t<T>>(b)};
    switch (operation) {
      case kLockstepAdd: return static_cast<T>(x + y);
      case kLockstepMultiply: return static_cast<T>(x * y);
      case kLockstepMin: return std::min(a, b);
      case kLockstepMax: return std::max(a, b);
      case kLockstepAnd: return static_cast<T>(x & y);
      case kLockstepOr: return static_cast<T>(x | y);
      default: return static_cast<T>(x ^ y);
    }
  }
}

template <class T>
void accumulate(std::span<std::uint64_t> values, std::uint64_t active, std::uint32_t flags) {
  const std::uint32_t kind = flags & kLockstepKindBits;
  T total = identity_of<T>(flags & kLockstepOperatorBits);
  for_each_lane(active, [&](unsigned lane) {
    T value{};
    std::memcpy(&value, &values[lane], sizeof value);
    const T before = std::exchange(total, apply(flags & kLockstepOperatorBits, total, value));
    values[lane] = Scalar::of(kind == kLockstepExclusiveScan ? before : total).bits;
  });
  if (kind == kLockstepReduce)
    for_each_lane(active, [&](unsigned lane) { values[lane] = Scalar::of(total).bits; });
}

}  // namespace

void combine_lanes(std::span<std::uint64_t> values, std::uint64_t active, std::uint32_t flags,
                   std::uint32_t cluster_size) {
  const std::uint32_t kind = flags & kLockstepKindBits;
  if (kind >= kLockstepReduce) {
    const std::size_t cluster =
        cluster_size == 0 ? kMaxLanes : std::min<std::size_t>(cluster_size, kMaxLanes);
    for (std::size_t start = 0; start < values.size(); start += cluster) {
      const std::uint64_t lanes = active & ((~std::uint64_t{0} >> (kMaxLanes - cluster)) << start);
      visit_type(static_cast<ScalarType>((flags & kLockstepTypeBits) >> 8),
                 [&]<class T>(T /*zero*/) { accumulate<T>(values, lanes, flags); });
    }
    return;
  }

  const auto lanes_with = [&](std::uint64_t value) {
    std::uint64_t lanes = 0;
    for_each_lane(active,
                  [&](unsigned lane) { lanes |= std::uint64_t{values[lane] == value} << lane; });
    return lanes;
  };
  std::array<std::uint64_t, kMaxLanes> results{};
  if (kind == kLockstepMatch) {
    for_each_lane(active, [&](unsigned lane) { results[lane] = lanes_with(values[lane]); });
  } else {
    results.fill(kind == kLockstepBallot ? active & ~lanes_with(0)
                                         : values[std::countr_zero(active)]);
  }
  for_each_lane(active, [&](unsigned lane) { values[lane] = results[lane]; });
}

}  // namespace lockstep::emulator
