#include "course/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/launch_file.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// Runs `read`. A learner's file that is missing or unreadable fails the step; it is not bad usage.
template <class Read>
auto from_learner_file(const fs::path& file, Read read) {
  Finding finding{.kind = FindingKind::compile_error, .place = {display_path(file)}};
  if (fs::exists(file)) {
    try {
      return read();
    } catch (const InputError& error) {
      finding.title = "cannot use this file";
      finding.detail = error.what();
      throw KernelError(finding);
    }
  }
  finding.title = fmt::format("{} is missing", file.filename().string());
  finding.cure = "`lockstep init` brings back the starter, and leaves your other files alone.";
  for (const fs::path& other : sorted_entries(file.parent_path())) {
    if (!lowercase(other.filename().string()).starts_with(file.filename().string())) continue;
    finding.detail = fmt::format("There is a {} beside it: rename that if it holds your work.",
                                 other.filename().string());
  }
  throw KernelError(finding);
}

}  // namespace

Plan::Plan(KernelCache& cache, const Problem& problem, fs::path folder)
    : cache_(&cache),
      problem_(&problem),
      folder_(std::move(folder)),
      settings_(problem.size.settings) {
  for (const HostArray& array : problem.arrays()) {
    memories_.push_back(cache.device().allocate(array.bytes));
  }
}

Plan Plan::sibling(fs::path folder, Settings settings) const {
  Plan plan;
  plan.cache_ = cache_;
  plan.problem_ = problem_;
  plan.folder_ = std::move(folder);
  plan.settings_ = std::move(settings);
  plan.settings_.insert(settings_.begin(), settings_.end());
  plan.memories_ = memories_;
  plan.memories_.resize(problem_->arrays().size());
  return plan;
}

Plan::Launcher Plan::kernel(const std::string& name, const Defines& defines) {
  const fs::path file =
      (folder_ / fmt::format("{}{}", name, words(device().backend).extension)).lexically_normal();
  const KernelCache::Compiled& compiled = cache_->compile(from_learner_file(
      file, [&] { return KernelSource::load(file, file.stem().string(), defines); }));
  const auto is_this = [&](const auto& used) { return used.second == compiled.kernel; };
  if (std::ranges::none_of(kernels_, is_this)) {
    kernels_.emplace_back(file, compiled.kernel);
    costs_.compile += compiled.seconds;
  }
  return {*this, *compiled.kernel};
}

std::vector<std::pair<std::size_t, std::size_t>> Plan::pieces(std::size_t count,
                                                              std::size_t items_per_group) const {
  constexpr std::size_t kUnit = 256;
  const std::size_t most = device().limits.groups.x / kUnit * kUnit * items_per_group;
  std::vector<std::pair<std::size_t, std::size_t>> all;
  for (std::size_t first = 0; first < count; first += most)
    all.emplace_back(first, std::min(most, count - first));
  return all;
}

std::uint32_t Plan::setting(const std::string& key, std::uint32_t least, std::uint32_t most) {
  std::vector values{least};
  for (std::uint64_t power = 1; power <= most; power *= 2) {
    if (power > least) values.push_back(static_cast<std::uint32_t>(power));
  }
  const fs::path file = folder_ / kLaunchFileName;
  const std::int64_t chosen =
      settings_.contains(key)
          ? settings_.at(key)
          : from_learner_file(file, [&] { return read_setting(file, key, least, most); });
  return note({key, values, narrow<std::uint32_t>(chosen)});
}

std::uint32_t Plan::knob(const std::string& key, const std::vector<std::uint32_t>& values) {
  // A stored value may be one that the kernel no longer takes.
  const auto stored =
      settings_.contains(key) ? std::ranges::find(values, settings_.at(key)) : values.end();
  return note({key, values, stored != values.end() ? *stored : values.at(0)});
}

std::uint32_t Plan::note(Knob knob) {
  const std::uint32_t chosen = knob.chosen;
  if (std::ranges::find(knobs_, knob.key, &Knob::key) == knobs_.end())
    knobs_.push_back(std::move(knob));
  return chosen;
}

void Plan::provide_shared_memory() {
  // Enough for any lesson's tiles, and too little to keep groups off a multiprocessor.
  constexpr std::size_t kBytes = std::size_t{12} << 10;
  auto& launch = std::get<Launch>(batch_.commands.back());
  if (launch.kernel->signature().needs_dynamic_shared &&
      (launch.arguments.empty() || !std::holds_alternative<SharedBytes>(launch.arguments.back())))
    launch.arguments.emplace_back(SharedBytes{kBytes});
}

std::string Plan::choice(const std::string& key, const std::vector<std::string>& choices) {
  const fs::path file = folder_ / kLaunchFileName;
  return from_learner_file(file, [&] { return read_choice(file, key, choices); });
}

void Plan::reset() {
  costs_.upload = 0;
  for (std::size_t id = 0; id < memories_.size(); ++id) {
    if (id >= problem_->arrays().size() || problem_->arrays()[id].content.empty()) {
      memories_[id]->poison();
      continue;
    }
    costs_.upload += memories_[id]->write(0, problem_->arrays()[id].content);
  }
}

Timing Plan::run(bool timestamps) {
  batch_.timestamps = timestamps;
  const Stopwatch stopwatch;
  const Timing timing = cache_->device().queue().run(batch_);
  costs_.launch = timing.wall_seconds;
  costs_.arguments = stopwatch.seconds() - timing.wall_seconds;
  return timing;
}

Results Plan::download() {
  Results results;
  costs_.download = 0;
  for (std::size_t id = 0; id < problem_->arrays().size(); ++id) {
    std::vector<std::byte>& content = results.contents.emplace_back(memories_[id]->bytes());
    const double seconds = memories_[id]->read(0, content);
    // Inputs come back only to be checked; a real program would leave them.
    if (problem_->arrays()[id].role != HostArray::Role::input) costs_.download += seconds;
  }
  return results;
}

}  // namespace lockstep
