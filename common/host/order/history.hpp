#pragma once

#include <limits>
#include <optional>

#include "host/order/command_order.hpp"
#include "host/record/entries.hpp"

namespace lockstep::programs {

/// An index into the record, which is the order of the host's calls.
using Moment = std::size_t;
inline constexpr Moment kNever = std::numeric_limits<Moment>::max();

struct Task {
  record::Command command;
  Moment issued = 0;
  /// When its queue was next flushed or submitted to.
  Moment submitted = kNever;
  /// The first wait that told the host that it had ended.
  Moment awaited = kNever;
  std::optional<record::Times> times;
  Timestamp order;

  [[nodiscard]] bool is(record::Work work) const { return command.work == work; }
  [[nodiscard]] bool is_transfer() const {
    return is(record::Work::upload) || is(record::Work::download);
  }
};

struct Allocation {
  record::Memory memory;
  bool mapped = false;
  Moment made = 0;
  Moment released = kNever;
};

/// What must happen before what in one run of a program, on any device and with any timing.
class History {
 public:
  /// Takes entries that decode() has accepted.
  explicit History(std::vector<record::Entry> entries = {});

  [[nodiscard]] const std::vector<record::Entry>& entries() const { return entries_; }
  /// A command's index here is its number less one, and so is a memory's.
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
  [[nodiscard]] const std::vector<Allocation>& allocations() const { return allocations_; }
  /// Whether one task is sure to end before a later one starts.
  [[nodiscard]] bool precedes(std::size_t earlier, std::size_t later) const;

  /// The entries of one type, in order.
  template <class Type>
  [[nodiscard]] std::vector<Type> all() const {
    std::vector<Type> found;
    for (const record::Entry& entry : entries_) {
      if (const auto* each = std::get_if<Type>(&entry)) found.push_back(*each);
    }
    return found;
  }

 private:
  void add(const record::Command& command, Moment now);
  void add(const record::Wait& wait, Moment now);

  std::vector<record::Entry> entries_;
  std::vector<Task> tasks_;
  std::vector<Allocation> allocations_;
  CommandOrder order_;
  /// The tasks that the host has not waited for.
  std::vector<std::size_t> unawaited_;
};

}  // namespace lockstep::programs
