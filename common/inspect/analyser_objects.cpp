// The analyser's list of the memory that a launch can reach. analyser.cpp judges the accesses.
//
// Most sites know their variable before the run. A pointer that was kept in memory does not say
// where it came from, so its variable is found by address: the one that holds it, else memory that
// the program around the launch vouches for, else the nearest. Variables have gaps between them so
// that `tile + 256`, just past an array of 256, is nearest to `tile` and not inside its neighbour.

#include <algorithm>

#include "inspect/analyser.hpp"

namespace lockstep::inspect {
namespace {

// A pointer that was stored and loaded again has lost its variable. One that points this near to a
// variable is taken to belong to it.
constexpr std::uintptr_t kNearBytes = 4096;

}  // namespace

Analyser::Analyser(const KernelModel& model, const Geometry& geometry, const LaunchMemory& memory,
                   Surroundings* surroundings)
    : model_(&model),
      narrator_(model, geometry),
      order_(geometry),
      profiler_(model),
      lines_(number_lines(model.sites)),
      arithmetic_(model, geometry, narrator_, lines_, log_),
      copies_(geometry.group_threads()),
      subgroup_size_(geometry.subgroup_size),
      surroundings_(surroundings),
      privates_(memory.privates),
      private_origins_(privates_.bytes_each * geometry.group_threads()) {
  for (const Binding& binding : memory.bindings) add_object(binding);
  watch_for_aliasing();
}

void Analyser::add_object(const Binding& binding) {
  const Variable& variable = model_->variables[objects_.size()];
  Object& object =
      objects_.emplace_back(Object{variable.space, nullptr, variable.bytes, variable.offset});
  const auto& [storage, offset, bytes] = binding;
  if (storage.begin == nullptr) return;
  object = {variable.space, storage.begin + offset, bytes, offset};
  if (storage.is_set != nullptr) object.is_set = storage.is_set + offset;
  if (variable.space == Space::constant) return;
  std::unique_ptr<ShadowMemory>& shadow = shadows_[storage.begin];
  if (!shadow) shadow = std::make_unique<ShadowMemory>(storage.bytes, variable.space);
  object.shadow = shadow.get();
}

VariableId Analyser::variable_at(const std::byte* base, std::size_t element_bytes) {
  const auto known = adopted_.lower_bound(base);
  if (known != adopted_.end() && static_cast<std::size_t>(distance_between(known->first, base)) <
                                     objects_[known->second].bytes)
    return known->second;
  const VariableId nearest = nearest_variable(base);
  if (surroundings_ == nullptr) return nearest;
  if (nearest != kUnknownVariable &&
      static_cast<std::size_t>(distance_between(begin_of(nearest), base)) < objects_[nearest].bytes)
    return nearest;

  const std::size_t variables = model_->variables.size();
  const std::optional<Binding> found = surroundings_->adopt(base, element_bytes);
  if (!found) return nearest;
  if (model_->variables.size() > variables) {
    adopted_[found->storage.begin] = static_cast<VariableId>(objects_.size());
    add_object(*found);
  }
  return adopted_.at(found->storage.begin);
}

VariableId Analyser::nearest_variable(const std::byte* base) const {
  VariableId nearest = kUnknownVariable;
  std::uint64_t least_gap = kNearBytes;
  for (VariableId id = 0; id < objects_.size() - adopted_.size(); ++id) {
    if (objects_[id].bytes == 0) continue;
    const std::int64_t offset = distance_between(begin_of(id), base);
    if (offset == 0) return id;
    const std::int64_t past_end = offset - static_cast<std::int64_t>(objects_[id].bytes) + 1;
    const auto gap = static_cast<std::uint64_t>(std::max({-offset, past_end, std::int64_t{0}}));
    if (gap < least_gap) {
      nearest = id;
      least_gap = gap;
    }
  }
  return nearest;
}

void Analyser::report_uses() const {
  for (const auto& [storage, shadow] : shadows_) {
    if (!surroundings_->wants_uses(storage)) continue;
    for (const Operation how : {Operation::read, Operation::write, Operation::atomic})
      surroundings_->note_use(storage, how, shadow->stretches(how));
  }
}

std::size_t Analyser::touched_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [storage, shadow] : shadows_) bytes += shadow->touched_bytes();
  return bytes;
}

Inspection Analyser::finish(const std::optional<Finding>& fatal) {
  profiler_.close_requests();
  if (surroundings_ != nullptr) report_uses();
  if (!fatal) end_group();
  Inspection inspection{log_.findings(),      profiler_.costs(),     accesses_,
                        model_->uses_doubles, model_->subgroup_uses, model_->depends_on_order};
  inspection.findings.insert(inspection.findings.begin(), model_->warnings.begin(),
                             model_->warnings.end());
  const bool is_consequence = fatal && fatal->kind == FindingKind::hang && refusals_in_group_ > 0;
  if (fatal && !is_consequence) {
    // Threads that pass a barrier by go on to race and to read what was never written.
    const bool is_cause = fatal->kind == FindingKind::divergent_barrier;
    inspection.findings.insert(is_cause ? inspection.findings.begin() : inspection.findings.end(),
                               *fatal);
  }
  return inspection;
}

}  // namespace lockstep::inspect
