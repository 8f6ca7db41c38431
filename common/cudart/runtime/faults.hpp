#pragma once

#include "cudart/runtime/address_space.hpp"
#include "cudart/runtime/work.hpp"

// The words for faults that have to do with where memory is, and who may use it when.

namespace lockstep::cudart {

Finding race_between_streams(const Work& later, const Work& earlier, const Footprint::Clash& clash,
                             const Allocation& allocation);
/// These two are put at the host's present line.
Finding race_with_host(const Work& work, const Footprint::Clash& clash,
                       const Allocation& allocation);
/// Nothing if the host may use these bytes once it has waited.
std::optional<Finding> forbidden_on_host(const Allocation& allocation, Footprint::Span access,
                                         Operation how);

/// Why a kernel may not use a pointer, which lies in `allocation` unless that is null.
std::optional<Finding> forbidden_on_device(const void* pointer, const Allocation* allocation);

/// Without a place or a label.
Finding use_after_free(const Allocation& allocation);

/// "bytes 0 to 4,095 of 1,024".
std::string bytes_within(const std::byte* first, std::size_t count, const std::byte* begin,
                         std::size_t bytes);

/// Whether an address is mapped at all, as that of an unset pointer seldom is.
bool is_mapped(const void* pointer);

}  // namespace lockstep::cudart
