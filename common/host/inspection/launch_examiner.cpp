#include "host/inspection/launch_examiner.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "compute/validation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::foreign {
namespace {

// A program may end with no notice, and a report takes too long to write after every launch.
constexpr double kSecondsBetweenSaves = 0.1;

/// A command may start several processes, and each has a report of its own in one folder.
cudart::RunSettings settings_for(Backend backend) {
  cudart::RunSettings settings = cudart::RunSettings::from_environment();
  if (!settings.report.empty())
    settings.report /= fmt::format("{}.{}", ::getpid(), words(backend).id);
  return settings;
}

const emulator::HostBuffer& buffer_of_snapshot(const Region& region) {
  return static_cast<const Snapshot&>(*region.memory).buffer();
}

/// With something in place of each null pointer.
Launch checkable(const ForeignLaunch& launch, const Kernel& kernel) {
  static auto* const spare = new Snapshot(sizeof kPoisonWord, false);
  Launch whole{&kernel, launch.shape, launch.arguments};
  for (Argument& argument : whole.arguments) {
    auto* region = std::get_if<Region>(&argument);
    if (region != nullptr && region->memory == nullptr) *region = {spare, 0, spare->bytes()};
  }
  return whole;
}

}  // namespace

void poison(std::span<std::byte> memory) {
  for (std::size_t at = 0; at + sizeof kPoisonWord <= memory.size(); at += sizeof kPoisonWord)
    std::memcpy(&memory[at], &kPoisonWord, sizeof kPoisonWord);
}

Snapshot::Snapshot(std::size_t bytes, bool was_poisoned)
    : Memory(bytes), buffer_(bytes, was_poisoned), was_poisoned_(was_poisoned) {}

void Snapshot::upload(std::size_t offset, std::span<const std::byte> from) {
  constexpr std::size_t kWord = sizeof kPoisonWord;
  std::ranges::copy(from, buffer_.storage().begin + offset);
  buffer_.mark(offset, from.size(), true);
  for (std::size_t at = round_up(offset, kWord) - offset;
       was_poisoned_ && at + kWord <= from.size(); at += kWord) {
    if (std::memcmp(&from[at], &kPoisonWord, kWord) == 0) buffer_.mark(offset + at, kWord, false);
  }
}

void Snapshot::download(std::size_t offset, std::span<std::byte> to) {
  std::copy_n(buffer_.storage().begin + offset, to.size(), to.begin());
}

void Snapshot::copy_from(const Snapshot& source, std::size_t from, std::size_t to,
                         std::size_t bytes) {
  source.require_range(from, bytes);
  write(to, {source.buffer_.storage().begin + from, bytes});
  if (was_poisoned_ && source.was_poisoned_)
    std::memmove(buffer_.storage().is_set + to, source.buffer_.storage().is_set + from, bytes);
}

Scalar number_in(std::span<const std::byte> bytes, const Parameter& parameter) {
  Scalar scalar{*std::ranges::find_if(kScalarTypes, [&](ScalarType type) {
    return size_of(type) == parameter.bytes &&
           is_floating(type) == (parameter.number && parameter.number->floating);
  })};
  std::memcpy(&scalar.bits, bytes.data(), std::min<std::size_t>(bytes.size(), parameter.bytes));
  return scalar;
}

void cannot_follow(const Place& place, const std::string& what, const std::string& cure) {
  throw KernelError(Finding{.kind = FindingKind::unsupported,
                            .place = place,
                            .title = "the inspector cannot follow " + what,
                            .cure = cure});
}

LaunchExaminer::LaunchExaminer(Backend backend)
    : backend_(backend),
      reporter_(backend, settings_for(backend)),
      nowhere_(std::fopen("/dev/null", "we"), std::fclose) {}

std::shared_ptr<emulator::Compilation> LaunchExaminer::compile(
    const std::string& key, const std::function<KernelSource()>& source) {
  if (refused_.contains(key)) throw KernelError(refused_.at(key));
  try {
    if (!compiled_.contains(key)) {
      compiled_[key] = std::make_shared<emulator::Compilation>(
          backend_, source(), emulator::CompileOptions{.inspect = true});
    }
  } catch (const KernelError& error) {
    refused_.emplace(key, error);
    throw;
  }
  return compiled_.at(key);
}

emulator::BoundLaunch LaunchExaminer::bind(const ForeignLaunch& launch,
                                           const emulator::CompileOptions& options) const {
  const Kernel kernel(launch.code->signature());
  emulator::BoundLaunch bound(*launch.code, options, checkable(launch, kernel), buffer_of_snapshot,
                              inspects() ? launch.subgroup_size : kModelLanes);
  for (std::size_t i = 0; backend_ == Backend::opencl && i < launch.arguments.size(); ++i) {
    const auto* region = std::get_if<Region>(&launch.arguments[i]);
    if (region == nullptr || region->memory != nullptr) continue;
    bound.slots[i] = 0;
    bound.bindings[i] = {};
  }
  bound.dimensions = launch.dimensions;
  bound.global_offset = launch.global_offset;
  // The real run will print.
  if (nowhere_) bound.output = nowhere_.get();
  return bound;
}

void LaunchExaminer::require_fit(const ForeignLaunch& launch) const {
  DeviceInfo device{
      .backend = backend_, .name = "the emulator", .limits = limits_of(kEmulatedCard)};
  device.limits.groups.y = device.limits.groups.z = device.limits.groups.x;
  device.limits.offset_alignment = 1;
  const Kernel kernel(launch.code->signature());
  validate({{checkable(launch, kernel)}}, device);
  if (inspects() &&
      launch.shape.groups.count() > kMaxInspectedThreads / launch.shape.group_size.count()) {
    Finding finding = too_large_to_inspect(fmt::format(
        "{} groups of {}", to_string(launch.shape.groups), to_string(launch.shape.group_size)));
    finding.place = kernel.signature().place;
    throw KernelError(finding);
  }
}

Inspection LaunchExaminer::estimate(const ForeignLaunch& launch) {
  std::size_t shared_bytes = 0;
  for (const Argument& argument : launch.arguments) {
    if (const auto* shared = std::get_if<SharedBytes>(&argument)) shared_bytes += shared->bytes;
  }
  bool is_new = false;
  const auto load = [&] {
    if (!std::exchange(is_new, true)) launch.load();
  };
  reporter_.estimator()->add(
      launch.code->signature(), shared_bytes,
      [&](const emulator::CompileOptions& options) {
        if (options.inspect) load();
        return bind(launch, options);
      },
      load);
  return is_new ? Inspection{reporter_.estimator()->result().inspection.findings} : Inspection{};
}

std::vector<SiteCost> LaunchExaminer::examine(const ForeignLaunch& launch) {
  require_fit(launch);
  if (inspects()) launch.load();
  Inspection seen = inspects() ? emulator::inspect_launch(bind(launch, {.inspect = true}),
                                                          reporter_.settings().max_steps)
                               : estimate(launch);
  if (!seen.findings.empty() && seen.findings.front().kind == FindingKind::unsupported)
    throw KernelError(seen.findings.front());
  std::vector<SiteCost> accesses = seen.costs;
  reporter_.add_launch(std::move(seen));
  if (reporter_.has_errors()) reporter_.end(EXIT_FAILURE);
  if (reporter_.launches() == 1 || since_save_.seconds() > kSecondsBetweenSaves) {
    reporter_.save();
    since_save_ = {};
  }
  return accesses;
}

void LaunchExaminer::run(const ForeignLaunch& launch) const {
  emulator::run_launch(bind(launch, {.quick = true}));
}

bool LaunchExaminer::attempt(const std::function<void()>& work) {
  Finding refusal{.kind = FindingKind::unsupported};
  try {
    work();
    return true;
  } catch (const KernelError& error) {
    refusal = error.findings().front();
    if (refusal.kind == FindingKind::compile_error) {
      refusal.kind = FindingKind::unsupported;
      refusal.title = "the driver compiles this kernel, and the emulator does not";
      refusal.cure = "It may use an extension, or something that only this driver allows.";
    }
    if (refusal.code == FindingCode::needs_driver) refusal.cure.clear();
  } catch (const InputError& error) {
    refusal.title = "the inspector cannot follow a launch";
    refusal.detail = capitalised(error.what());
  } catch (const std::exception& error) {
    reporter_.give_up(error.what());
  }
  refusal.detail +=
      fmt::format("{}The driver ran the launch unchecked.", refusal.detail.empty() ? "" : " ");
  reporter_.add_harmless(refusal);
  return false;
}

}  // namespace lockstep::foreign
