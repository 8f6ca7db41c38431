#include "emulator/launch.hpp"

#include <sys/mman.h>
#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "compute/validation.hpp"
#include "emulator/runtime/group_runner.hpp"
#include "emulator/runtime/rehearsal.hpp"
#include "inspect/advice.hpp"
#include "inspect/analyser.hpp"

namespace lockstep::emulator {
namespace {

// Keeps a pointer that is just past one buffer from seeming to be in the next.
constexpr std::size_t kSlackBytes = 16384;
constexpr std::size_t kLazyPageBytes = 4096;
constexpr std::size_t kSharedStep = 128;
constexpr std::uint64_t kThreadsPerTask = 16384;
constexpr std::uint64_t kSampledSteps = 300'000;

std::uint64_t bits_of(const std::byte* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

void run_cooperating_groups(const BoundLaunch& launch) {
  GroupRunner runner(launch);
  runner.heed_grid_barriers();
  do {
    std::optional<Finding> fatal;
    for (std::uint64_t group = 0; group < launch.geometry.group_count() && !fatal; ++group)
      fatal = runner.run(group);
    if (!fatal) fatal = runner.uneven_pause();
    if (fatal) throw KernelError(*fatal);
  } while (runner.has_paused_groups());
}

/// Up to the launch's end, or to the next barrier of the whole grid.
Inspection inspect_phase(const BoundLaunch& launch, GroupRunner& runner, std::uint64_t max_steps) {
  inspect::Analyser analyser(launch.program->model, launch.geometry, runner.memory(),
                             launch.surroundings);
  runner.send_events_to(analyser, max_steps);
  runner.allow_for_progress();
  // A run that is watched only for its footprint has no limit on steps, and none on bytes.
  const std::size_t most_bytes = max_steps == UINT64_MAX
                                     ? SIZE_MAX
                                     : kMaxInspectedBytes + (kSlackBytes * launch.bindings.size());
  std::optional<Finding> fatal;
  bool has_stopped_early = false;
  for (std::uint64_t group = 0; group < launch.geometry.group_count() && !fatal; ++group) {
    if (analyser.touched_bytes() > most_bytes) {
      fatal = too_large_to_inspect("");
      break;
    }
    fatal = runner.run(group);
    has_stopped_early = launch.surroundings != nullptr && launch.surroundings->has_seen_enough();
    if (has_stopped_early) break;
  }
  return analyser.finish(fatal || has_stopped_early ? fatal : runner.uneven_pause());
}

}  // namespace

HostBuffer::HostBuffer(std::size_t bytes, bool inspect)
    : bytes_(bytes), data_(bytes + kSlackBytes), is_set_(inspect ? bytes : 0) {}

void HostBuffer::mark(std::size_t offset, std::size_t bytes, bool is_set) const {
  if (is_set_.size() != 0) std::memset(is_set_.data() + offset, is_set ? 1 : 0, bytes);
}

void HostBuffer::fill_lazily(const Pattern& pattern) {
  pattern_ = pattern;
  is_filled_.assign(ceil_div(bytes_, kLazyPageBytes), false);
}

std::size_t HostBuffer::touch(std::size_t offset, std::size_t bytes) const {
  std::size_t filled = 0;
  for (std::size_t page = offset / kLazyPageBytes;
       page < is_filled_.size() && page * kLazyPageBytes < offset + bytes; ++page) {
    if (is_filled_[page]) continue;
    is_filled_[page] = true;
    ++filled;
    const std::size_t start = page * kLazyPageBytes;
    if (pattern_.kind != Pattern::Kind::zeros)
      pattern_.write(start, {data_.data() + start, std::min(kLazyPageBytes, bytes_ - start)});
  }
  return filled;
}

void HostBuffer::clear(bool is_set) {
  ::madvise(data_.data(), bytes_, MADV_DONTNEED);
  is_set_ = Mapping(is_set ? 0 : bytes_);
}

void HostBuffer::forget_pages() const {
  ::madvise(data_.data(), bytes_, MADV_DONTNEED);
  is_filled_.assign(is_filled_.size(), false);
}

BoundLaunch::BoundLaunch(Compilation& compilation, const CompileOptions& options,
                         const Launch& launch, const HostBuffer& (*buffer_of)(const Region&),
                         std::uint32_t subgroup_size)
    : program(&compilation.program(launch.shape.group_size, options)),
      geometry{{launch.shape.groups.x, launch.shape.groups.y, launch.shape.groups.z},
               {launch.shape.group_size.x, launch.shape.group_size.y, launch.shape.group_size.z},
               subgroup_size},
      dimensions(launch.shape.dimensions()),
      bindings(program->model.variables.size()),
      shared_bytes(program->static_shared_bytes) {
  const std::vector<Parameter>& parameters = compilation.signature().parameters;
  const std::vector<Argument> arguments = in_parameter_order(launch, program->model.backend);
  const std::optional<spirv::Interface>& shader = compilation.interface();

  std::size_t extern_bytes = 0;
  for (std::size_t i = 0; i < (shader ? shader->bindings.size() : arguments.size()); ++i) {
    if (const auto* region = std::get_if<Region>(&arguments[i])) {
      bindings[i] = {buffer_of(*region).storage(), region->offset, region->bytes};
      if (buffer_of(*region).is_lazy()) lazy_buffers.push_back(&buffer_of(*region));
      slots.push_back(bits_of(bindings[i].storage.begin + region->offset));
    } else if (const auto* shared = std::get_if<SharedBytes>(&arguments[i])) {
      if (i < parameters.size()) {
        bindings[i] = {{}, shared_bytes, shared->bytes};
        shared_slots.push_back(i);
        slots.push_back(shared_bytes);
      } else {
        extern_bytes = shared->bytes;
      }
      shared_bytes += round_up(shared->bytes + 1, kSharedStep);
    } else if (parameters[i].kind == Parameter::Kind::record) {
      slots.push_back(bits_of(keep(value_bytes(arguments[i], parameters[i]))));
    } else {
      slots.push_back(std::get<Scalar>(arguments[i]).bits);
    }
  }
  if (shader) {
    const std::vector<std::byte> pushed = shader->push_constants(arguments);
    std::byte* block = keep(pushed);
    if (!pushed.empty()) bindings[slots.size()] = {{block, pushed.size()}, 0, pushed.size()};
    slots.push_back(bits_of(block));
    for (std::size_t i = 0; i < shader->bindings.size(); ++i) slots.push_back(bindings[i].bytes);
  }

  bind_variables(parameters.size(), extern_bytes);
}

BoundLaunch::BoundLaunch(const Program& code, std::size_t parameters,
                         const inspect::Geometry& threads, std::size_t extern_bytes)
    : program(&code),
      geometry(threads),
      dimensions(3),
      bindings(code.model.variables.size()),
      shared_bytes(code.static_shared_bytes + round_up(extern_bytes + 1, kSharedStep)) {
  bind_variables(parameters, extern_bytes);
}

std::byte* BoundLaunch::keep(std::span<const std::byte> bytes) {
  std::copy(bytes.begin(), bytes.end(), values.emplace_back(bytes.size() + 1).data());
  return values.back().data();
}

void BoundLaunch::bind_variables(std::size_t parameters, std::size_t extern_bytes) {
  const std::vector<inspect::Variable>& variables = program->model.variables;
  for (std::size_t id = parameters; id < variables.size(); ++id) {
    const inspect::Variable& variable = variables[id];
    if (variable.space != Space::shared) continue;
    bindings[id] = variable.is_dynamic
                       ? inspect::Binding{{}, program->static_shared_bytes, extern_bytes}
                       : inspect::Binding{{}, variable.offset, variable.bytes};
  }
  for (const auto& [id, address] : program->own_variables) {
    bindings[id] = {{address, variables[id].bytes}, 0, variables[id].bytes};
  }
}

void run_launch(const BoundLaunch& launch) {
  if (!launch.program->grid_barriers.empty()) {
    run_cooperating_groups(launch);
    return;
  }
  const std::uint64_t groups = launch.geometry.group_count();
  const std::uint64_t share = std::max<std::uint64_t>(
      1, std::min(kThreadsPerTask / launch.geometry.group_threads(), groups / 16));
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    GroupRunner runner(launch);
    for (std::uint64_t first = next.fetch_add(share); first < groups;
         first = next.fetch_add(share)) {
      for (std::uint64_t group = first; group < std::min(groups, first + share); ++group) {
        if (const std::optional<Finding> fatal = runner.run(group)) {
          next = groups;
          throw KernelError(*fatal);
        }
      }
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 <
         std::min<std::uint64_t>(groups, std::thread::hardware_concurrency())) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

Inspection inspect_launch(const BoundLaunch& launch, std::uint64_t max_steps) {
  GroupRunner runner(launch);
  runner.heed_grid_barriers();
  Inspection seen = inspect_phase(launch, runner, max_steps);
  while (runner.has_paused_groups() && !has_error(seen.findings)) {
    if (launch.before_next_phase) launch.before_next_phase();
    inspect::merge_into(seen, inspect_phase(launch, runner, max_steps));
  }
  return seen;
}

Inspection inspect_sample(BoundLaunch launch) {
  if (!launch.program->grid_barriers.empty()) return {};
  // The launch's real run will print.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> nowhere(std::fopen("/dev/null", "we"),
                                                                std::fclose);
  if (nowhere) launch.output = nowhere.get();
  GroupRunner runner(launch);
  inspect::Analyser analyser(launch.program->model, launch.geometry, runner.memory());
  Rehearsal rehearsal(launch, runner.memory(), analyser);
  runner.send_events_to(rehearsal, kSampledSteps);
  const std::uint64_t last = launch.geometry.group_count() - 1;
  std::optional<Finding> fatal;
  for (const std::uint64_t group :
       std::set<std::uint64_t>{0, std::min<std::uint64_t>(1, last), last}) {
    fatal = runner.run(group);
    if (!fatal) continue;
    // It may be long, or wait for a group that is left out.
    if (fatal->kind == FindingKind::hang) return {analyser.findings_so_far()};
    break;
  }
  return {analyser.finish(fatal).findings};
}

}  // namespace lockstep::emulator
