#include "trace/cell_table.hpp"

#include <algorithm>

namespace lockstep::trace {
namespace {

/// A variable that lives in memory is a copy of its declaration, made for one inlined call.
inspect::VariableId declaration_of(const inspect::KernelModel& model, inspect::VariableId id) {
  const inspect::Variable& variable = model.variables[id];
  if (variable.space != Space::thread_private) return id;
  const auto first = std::ranges::find_if(model.variables, [&](const inspect::Variable& each) {
    return each.space == variable.space && each.name == variable.name &&
           each.place == variable.place;
  });
  return static_cast<inspect::VariableId>(first - model.variables.begin());
}

}  // namespace

CellTable::Layout CellTable::add_array(inspect::VariableId id, std::size_t part,
                                       const Point& point) {
  Layout layout{
      static_cast<std::uint32_t>(arrays_.size()), 0, point.number.bytes, {{"", 0, point.number}}};
  Array& array = arrays_.emplace_back(Array{"(no variable)", Space::global, {}, {""}});
  if (id == inspect::kUnknownVariable) return layout;

  const inspect::Variable& variable = model_->variables[id];
  const inspect::Variable::Part named =
      variable.parts.empty() ? inspect::Variable::Part{variable.name} : variable.parts[part];
  std::size_t end =
      variable.space == Space::thread_private ? variable.bytes : memory_->bindings[id].bytes;
  if (part + 1 < variable.parts.size()) end = variable.parts[part + 1].offset;
  std::size_t bytes = end - std::min(end, named.offset);

  std::vector<std::size_t> strides = named.strides;
  const auto declared = watchlist_->fields.find({declaration_of(*model_, id), part});
  const auto fits = [&](const Field& field) {
    return point.lanes == 0 || field.number.bytes == point.number.bytes;
  };
  if (declared != watchlist_->fields.end() && std::ranges::any_of(declared->second, fits)) {
    layout.fields = declared->second;
    const Field& last = layout.fields.back();
    layout.element_bytes = static_cast<std::int64_t>(
        strides.empty() ? last.offset + last.number.bytes : strides.back());
  } else {
    // Such as `extern __shared__ char memory[]`, used through a pointer to floats.
    strides.assign(strides.empty() && bytes <= point.number.bytes ? 0 : 1, point.number.bytes);
  }
  layout.start = static_cast<std::int64_t>(named.offset);
  array = {named.name, variable.space};
  for (const std::size_t stride : strides)
    array.extents.push_back(std::exchange(bytes, stride) / stride);
  for (const Field& field : layout.fields) array.members.push_back(field.suffix);
  return layout;
}

const CellTable::Layout& CellTable::layout_at(inspect::VariableId variable, std::int64_t offset,
                                              const Point& point) {
  std::size_t part = 0;
  if (variable != inspect::kUnknownVariable) {
    const auto& parts = model_->variables[variable].parts;
    while (part + 1 < parts.size() && std::cmp_less_equal(parts[part + 1].offset, offset)) ++part;
  }
  const auto [known, is_new] = layouts_.try_emplace({variable, part});
  if (is_new) known->second = add_array(variable, part, point);
  return known->second;
}

std::vector<CellTable::Piece> CellTable::pieces(inspect::VariableId variable, std::int64_t offset,
                                                std::size_t bytes, const Point& point) {
  std::vector<Piece> all;
  for (std::size_t at = 0; at < bytes;) {
    const std::int64_t here = offset + static_cast<std::int64_t>(at);
    const Layout& layout = layout_at(variable, here, point);
    const std::int64_t size = layout.element_bytes;
    const std::int64_t within = (((here - layout.start) % size) + size) % size;
    const auto field = std::ranges::find_if(layout.fields, [&](const Field& each) {
      return std::cmp_less(within, each.offset + each.number.bytes);
    });
    const bool is_padding = field == layout.fields.end() || std::cmp_less(within, field->offset);
    if (is_padding) {
      at += point.lanes == 0 ? 1 : point.number.bytes;
      continue;
    }
    // The code knows the width and whether it is a float. Only the declaration knows the sign.
    const bool agrees = field->number.bytes == point.number.bytes &&
                        (field->number.kind == Number::Kind::floating) ==
                            (point.number.kind == Number::Kind::floating);
    Number number = point.lanes == 0 || agrees ? field->number : point.number;
    if (number.bytes > bytes - at) number = {1, Number::Kind::unsigned_integer};
    const std::int64_t element = (here - layout.start - within) / size;
    all.push_back({layout.array,
                   (element * std::ssize(layout.fields)) + (field - layout.fields.begin()), at,
                   number});
    at += number.bytes;
  }
  return all;
}

}  // namespace lockstep::trace
