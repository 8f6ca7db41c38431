#include "cudart/runtime/kernel_launch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cudart/runtime/faults.hpp"
#include "cudart/runtime/trace.hpp"
#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

/// What a GPU says when a kernel has this fault; success if it carries on.
cudaError_t error_for(const Finding& finding) {
  switch (finding.kind) {
    case FindingKind::out_of_bounds: return cudaErrorIllegalAddress;
    case FindingKind::misaligned: return cudaErrorMisalignedAddress;
    case FindingKind::hang: return cudaErrorLaunchTimeout;
    case FindingKind::crash:
      return finding.code == FindingCode::assertion ? cudaErrorAssert : cudaErrorLaunchFailure;
    case FindingKind::divergent_barrier: return cudaErrorLaunchFailure;
    default: return cudaSuccess;
  }
}

inspect::Binding binding_of(const Allocation& allocation) {
  return {{allocation.begin, allocation.bytes, allocation.is_set.as<std::uint8_t>()},
          0,
          allocation.bytes};
}

Finding placed_at(const Work& work, Finding finding) {
  finding.place = place_of(work.site);
  return finding;
}

Finding lost_output(const Work& work) {
  return {
      .kind = FindingKind::race,
      .place = place_of(work.site),
      .title = "the program ends without waiting for a kernel that prints",
      .label = fmt::format("what `{}` prints is lost", work.name),
      .detail =
          "A launch returns at once, and a kernel's output reaches the host only when it waits.",
      .cure = "Call cudaDeviceSynchronize() after the launch."};
}

/// Where a kernel's output goes once nobody can see it.
class Void {
 public:
  Void() : file_(::open_memstream(&text_, &bytes_)) {}
  Void(const Void&) = delete;
  Void& operator=(const Void&) = delete;
  ~Void() {
    std::fclose(file_);
    std::free(text_);
  }

  [[nodiscard]] std::FILE* file() const { return file_; }
  [[nodiscard]] bool was_used() const { return std::ftell(file_) > 0; }

 private:
  char* text_ = nullptr;
  std::size_t bytes_ = 0;
  std::FILE* file_;
};

}  // namespace

KernelLaunch::KernelLaunch(Runtime& runtime, Kernels::Entry& entry,
                           const inspect::Geometry& geometry, std::size_t shared_bytes,
                           void** arguments, bool is_cooperative)
    : runtime_(&runtime),
      entry_(&entry),
      kernel_(&runtime.kernels.compiled(entry, {.inspect = runtime.reporter.settings().inspect})),
      geometry_(geometry),
      shared_bytes_(shared_bytes),
      is_cooperative_(is_cooperative) {
  for (const Parameter& parameter : kernel_->signature.parameters) {
    const auto* value = static_cast<const std::byte*>(arguments[arguments_.size()]);
    arguments_.emplace_back(
        value,
        value + (parameter.kind == Parameter::Kind::buffer ? sizeof(void*) : parameter.bytes));
  }
}

const std::byte* KernelLaunch::pointer_in(std::size_t parameter, std::size_t offset) const {
  const std::byte* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), &arguments_[parameter][offset], sizeof pointer);
  return pointer;
}

std::vector<const std::byte*> KernelLaunch::pointers() const {
  std::vector<const std::byte*> found;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (kernel_->signature.parameters[i].kind == Parameter::Kind::buffer)
      found.push_back(pointer_in(i));
  }
  for (const emulator::HeldPointer& held : kernel_->program.held_pointers)
    found.push_back(pointer_in(held.parameter, held.offset));
  for (const auto& [id, address] : kernel_->program.own_variables) {
    if (runtime_->memory.around(address) != nullptr) found.push_back(address);
  }
  return found;
}

std::vector<KernelLaunch::Reach> KernelLaunch::reaches() const {
  std::vector<Reach> found;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (kernel_->signature.parameters[i].kind != Parameter::Kind::buffer) continue;
    const std::byte* pointer = pointer_in(i);
    const Allocation* allocation = runtime_->memory.around(pointer);
    if (is_forbidden(pointer) || !allocation->holds(pointer, 0)) continue;
    found.push_back({pointer, allocation, !kernel_->program.model.variables[i].points_to_const});
  }
  std::ranges::sort(found, {}, &Reach::pointer);
  return found;
}

std::vector<record::Access> KernelLaunch::accesses() const {
  std::vector<record::Access> found;
  for (const auto& [pointer, allocation, writes] : reaches()) {
    const auto offset = static_cast<std::size_t>(pointer - allocation->begin);
    found.push_back({allocation->traced, offset, allocation->bytes - offset, writes});
  }
  return found;
}

Footprint KernelLaunch::bounds() const {
  Footprint bounds;
  for (const auto& [pointer, allocation, writes] : reaches()) {
    bounds.add(writes ? Operation::write : Operation::read,
               {pointer, allocation->begin + allocation->bytes});
  }
  return bounds;
}

bool KernelLaunch::is_out_of_reach(const Allocation& allocation) const {
  return allocation.kind == Allocation::Kind::device && allocation.device != device_ &&
         !runtime_->peers.contains({device_, allocation.device});
}

bool KernelLaunch::is_forbidden(const std::byte* pointer) const {
  const Allocation* allocation = runtime_->memory.around(pointer);
  return allocation == nullptr || allocation->freed ||
         allocation->kind == Allocation::Kind::shadow || is_out_of_reach(*allocation);
}

emulator::BoundLaunch KernelLaunch::bind(emulator::Image::Kernel& kernel) const {
  emulator::BoundLaunch launch(kernel.program, arguments_.size(), geometry_, shared_bytes_);
  launch.is_cooperative = is_cooperative_;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Parameter::Kind kind = kernel.signature.parameters[i].kind;
    std::uint64_t& slot = launch.slots.emplace_back();
    if (kind == Parameter::Kind::record) {
      slot = std::bit_cast<std::uintptr_t>(launch.keep(arguments_[i]));
    } else {
      std::memcpy(&slot, arguments_[i].data(), std::min(arguments_[i].size(), sizeof slot));
    }
    if (kind != Parameter::Kind::buffer || is_forbidden(pointer_in(i))) continue;
    // The whole allocation is in bounds, but indices count from the pointer.
    const Allocation& allocation = *runtime_->memory.around(pointer_in(i));
    launch.bindings[i] = binding_of(allocation);
    kernel.program.model.variables[i].parts[0].offset =
        static_cast<std::size_t>(pointer_in(i) - allocation.begin);
  }
  return launch;
}

void KernelLaunch::require_inspectable(const Work& work) const {
  if (geometry_.group_count() <= kMaxInspectedThreads / geometry_.group_threads()) return;
  const std::string shape = fmt::format("{} of {}", counted(geometry_.group_count(), "block"),
                                        counted(geometry_.group_threads(), "thread"));
  throw KernelError(placed_at(work, too_large_to_inspect(shape)));
}

Inspection KernelLaunch::run_inspected(const Work& work, std::FILE* output) {
  const RunSettings& settings = runtime_->reporter.settings();
  emulator::Image::Kernel& kernel = runtime_->kernels.compiled(
      *entry_, {.inspect = true, .forgives_races = !settings.inspect}, device_);
  emulator::BoundLaunch launch = bind(kernel);
  launch.surroundings = this;
  launch.output = output;
  model_ = &kernel.program.model;
  DeviceHeap heap(*runtime_, work.site, device_, DeviceHeap::Use::inspected);
  launch.heap = std::ref(heap);
  launch.before_next_phase = [&] {
    model_->variables.resize(launch.bindings.size());
    adopted_.clear();
  };
  Inspection inspection =
      emulator::inspect_launch(launch, settings.inspect ? settings.max_steps : UINT64_MAX);
  model_->variables.resize(launch.bindings.size());
  if (settings.inspect) return inspection;
  // Nobody asked for an inspection, so only what would stop a GPU is told.
  std::erase_if(inspection.findings,
                [](const Finding& each) { return error_for(each) == cudaSuccess; });
  return {inspection.findings};
}

void KernelLaunch::estimate(const Work& work, emulator::Estimator& estimator) {
  DeviceHeap heap(*runtime_, work.site, device_, DeviceHeap::Use::rehearsed);
  std::size_t variables = 0;
  try {
    estimator.add(kernel_->signature, shared_bytes_, [&](const emulator::CompileOptions& options) {
      emulator::Image::Kernel& kernel = runtime_->kernels.compiled(*entry_, options, device_);
      emulator::BoundLaunch launch = bind(kernel);
      launch.surroundings = this;
      launch.heap = std::ref(heap);
      if (options.inspect) {
        model_ = &kernel.program.model;
        variables = model_->variables.size();
      }
      return launch;
    });
  } catch (const KernelError& error) {
    runtime_->reporter.add(error.findings().front());
  }
  if (model_ != nullptr) std::exchange(model_, nullptr)->variables.resize(variables);
  adopted_.clear();
}

Outcome KernelLaunch::run(Work& work) {
  if (trace::skips_kernels()) return {};
  if (emulator::Estimator* estimator = runtime_->reporter.estimator()) estimate(work, *estimator);
  const bool is_asked = runtime_->reporter.settings().inspect;
  if (is_asked) require_inspectable(work);
  // Here a host pointer would simply work, and only the inspector can tell whether it is used.
  const bool is_suspect = std::ranges::any_of(pointers(), [&](const std::byte* pointer) {
    return pointer != nullptr && is_forbidden(pointer);
  });
  const bool is_watched =
      work.needs_footprint &&
      geometry_.group_count() <= kMaxInspectedThreads / geometry_.group_threads() / 4;
  std::optional<Void> nowhere;
  std::FILE* output = runtime_->is_ending ? nowhere.emplace().file() : stdout;

  Outcome outcome;
  if (is_asked || is_suspect || is_watched) {
    footprint_ = &work.footprint;
    outcome.inspection = run_inspected(work, output);
  } else {
    emulator::BoundLaunch launch = bind(*kernel_);
    launch.output = output;
    DeviceHeap heap(*runtime_, work.site, device_, DeviceHeap::Use::plain);
    launch.heap = std::ref(heap);
    try {
      emulator::run_launch(launch);
    } catch (const KernelError& error) {
      outcome.inspection.findings = error.findings();
    }
  }
  // A library such as CUB polls flags and copies unset values on purpose. Its lines have no place.
  std::erase_if(outcome.inspection.findings, [](const Finding& each) {
    return each.place.line == 0 && each.kind != FindingKind::unsupported &&
           error_for(each) == cudaSuccess;
  });
  for (Finding& finding : outcome.inspection.findings) {
    if (finding.kind == FindingKind::unsupported) throw KernelError(placed_at(work, finding));
    if (severity_of(finding.kind) == Severity::advice) continue;
    if (outcome.error == cudaSuccess) outcome.error = error_for(finding);
    finding.related.push_back({place_of(work.site), "launched here"});
  }
  if (nowhere && nowhere->was_used()) outcome.inspection.findings.push_back(lost_output(work));
  return outcome;
}

std::optional<inspect::Binding> KernelLaunch::adopt(const std::byte* pointer,
                                                    std::size_t element_bytes) {
  if (is_forbidden(pointer)) return std::nullopt;
  const Allocation& allocation = *runtime_->memory.around(pointer);
  if (!adopted_.insert(allocation.begin).second) return binding_of(allocation);

  inspect::Variable::Part part{allocation.symbol, 0, {element_bytes}};
  for (const emulator::HeldPointer& held : kernel_->program.held_pointers) {
    const std::byte* value = pointer_in(held.parameter, held.offset);
    if (part.name.empty() && runtime_->memory.around(value) == &allocation)
      part = {held.name, static_cast<std::size_t>(value - allocation.begin), {held.element_bytes}};
  }
  if (part.name.empty())
    part.name = fmt::format("(allocation on line {})", place_of(allocation.made).line);
  model_->variables.push_back({.name = part.name, .parts = {part}, .is_dynamic = true});
  return binding_of(allocation);
}

inspect::Storage KernelLaunch::storage_around(const std::byte* pointer) const {
  return is_forbidden(pointer) ? inspect::Storage{}
                               : binding_of(*runtime_->memory.around(pointer)).storage;
}

std::optional<Finding> KernelLaunch::why_unreachable(const std::byte* pointer) {
  has_used_forbidden_ = true;
  const Allocation* allocation = runtime_->memory.around(pointer);
  if (allocation == nullptr || allocation->freed || !is_out_of_reach(*allocation))
    return forbidden_on_device(pointer, allocation);
  return Finding{.kind = FindingKind::out_of_bounds,
                 .title = fmt::format("a kernel on device {} uses the memory of device {}", device_,
                                      allocation->device),
                 .detail = "Memory belongs to the device that was current when it was allocated.",
                 .cure =
                     "Call cudaSetDevice before each allocation and launch. To share memory, copy "
                     "it with cudaMemcpyPeer or call cudaDeviceEnablePeerAccess.",
                 .related = allocation->history(),
                 .code = FindingCode::device_pointer};
}

bool KernelLaunch::wants_uses(const std::byte* storage) const {
  const Allocation* allocation = runtime_->memory.around(storage);
  return allocation != nullptr && footprint_ != nullptr &&
         (allocation->is_on_both_sides() || runtime_->scheduler.has_several_streams());
}

void KernelLaunch::note_use(const std::byte* storage, Operation how,
                            const std::vector<inspect::Stretch>& stretches) {
  for (const auto& [begin, end] : stretches) footprint_->add(how, {storage + begin, storage + end});
}

}  // namespace lockstep::cudart
