#pragma once

#include <optional>

#include "inspect/model.hpp"

namespace lockstep::inspect {

/// Memory that threads share, with a flag for each byte that says whether it has been written.
struct Storage {
  std::byte* begin = nullptr;
  std::size_t bytes = 0;
  /// Null if it is all written.
  std::uint8_t* is_set = nullptr;
};

/// Where a variable that is not private lies in one launch. Variables may share a storage.
struct Binding {
  Storage storage;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// The bytes of a storage from `begin` up to `end`, all of which a launch used in one way.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The program around a launch, which knows of memory that is none of the kernel's arguments.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// If the kernel may use the memory at `pointer`, adds a variable for it at the end of the model,
  /// unless it has done so before.
  virtual std::optional<Binding> adopt(const std::byte* pointer, std::size_t element_bytes) = 0;
  /// The memory at `pointer`; empty if the kernel may not use it.
  [[nodiscard]] virtual Storage storage_around(const std::byte* pointer) const = 0;
  /// If the kernel may not use `pointer` at all, a finding that lacks only its place and label.
  virtual std::optional<Finding> why_unreachable(const std::byte* pointer) = 0;
  /// Asked after each group.
  [[nodiscard]] virtual bool has_seen_enough() const = 0;

  /// Whether to call note_use() for a storage, at the end of the launch.
  [[nodiscard]] virtual bool wants_uses(const std::byte* storage) const = 0;
  virtual void note_use(const std::byte* storage, Operation how,
                        const std::vector<Stretch>& stretches) = 0;
};

}  // namespace lockstep::inspect
