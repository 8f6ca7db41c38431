#pragma once

#include "inspect/event_sink.hpp"
#include "trace/trace.hpp"

namespace lockstep::trace {

/// Turns the bytes of an access into numbered cells. A variable becomes an Array when it is first
/// touched.
class CellTable {
 public:
  /// One number of an access.
  struct Piece {
    std::uint32_t array = 0;
    std::int64_t cell = 0;
    /// From the start of the access.
    std::size_t at = 0;
    Number number;
  };

  CellTable(const inspect::KernelModel& model, const Watchlist& watchlist,
            const inspect::LaunchMemory& memory)
      : model_(&model), watchlist_(&watchlist), memory_(&memory) {}

  /// The numbers in `bytes` bytes at `offset` in a variable, which may be unknown.
  std::vector<Piece> pieces(inspect::VariableId variable, std::int64_t offset, std::size_t bytes,
                            const Point& point);
  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }

 private:
  struct Layout {
    std::uint32_t array = 0;
    std::int64_t start = 0;
    std::int64_t element_bytes = 1;
    std::vector<Field> fields;
  };

  const Layout& layout_at(inspect::VariableId variable, std::int64_t offset, const Point& point);
  Layout add_array(inspect::VariableId id, std::size_t part, const Point& point);

  const inspect::KernelModel* model_;
  const Watchlist* watchlist_;
  const inspect::LaunchMemory* memory_;
  std::vector<Array> arrays_;
  /// By variable and part.
  std::map<std::pair<inspect::VariableId, std::size_t>, Layout> layouts_;
};

}  // namespace lockstep::trace
