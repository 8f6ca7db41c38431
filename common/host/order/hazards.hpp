#pragma once

#include <functional>

#include "findings/language.hpp"
#include "host/order/history.hpp"

namespace lockstep::programs {

/// The lines of the program's own source that led to a call, innermost first.
using Locator = std::function<std::vector<Place>(const record::Origin&)>;

/// Its addresses are a memory's number and an offset.
using RecordedFootprint = Footprint<std::pair<record::Id, std::uint64_t>>;

/// Reads a history for mistakes, and tells them in one API's words.
class Hazards {
 public:
  Hazards(const History& history, Backend backend, Locator locate)
      : history_(history), backend_(backend), locate_(std::move(locate)) {}

  /// Two commands that share memory and have no order, or the host using what it has lent out.
  [[nodiscard]] std::optional<Finding> race() const;
  /// What the observer itself found.
  [[nodiscard]] std::optional<Finding> fault() const;
  /// What it found that may be meant.
  [[nodiscard]] std::vector<Finding> warnings() const;
  /// A buffer or a transfer of `count` bytes, where the data has that many elements.
  [[nodiscard]] std::optional<Finding> elements_for_bytes(std::uint64_t count,
                                                          std::uint64_t bytes_each) const;
  /// A command that only reads a buffer which nothing has filled.
  [[nodiscard]] std::optional<Finding> unfilled_buffer() const;
  /// A sentence on which of the steps from launch to wait is absent; "" if none is.
  [[nodiscard]] std::string missing_step() const;

 private:
  [[nodiscard]] Finding placed(Finding finding, const record::Origin& origin) const;
  void relate(Finding& finding, const record::Origin& origin, std::string note) const;
  [[nodiscard]] Finding unordered(const Task& first, const Task& second,
                                  const RecordedFootprint::Clash& clash) const;
  [[nodiscard]] Finding touched(const record::Touch& touch) const;

  const History& history_;
  Backend backend_;
  Locator locate_;
};

}  // namespace lockstep::programs
