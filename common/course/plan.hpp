#pragma once

#include <filesystem>

#include "course/kernel_cache.hpp"
#include "course/problem.hpp"

namespace lockstep {

/// What each of the host's steps took, in seconds.
struct HostCosts {
  double upload = 0;
  double compile = 0;
  double arguments = 0;
  double launch = 0;
  double download = 0;
};

/// A number in a plan that changes its speed and not its answer.
struct Knob {
  std::string key;
  /// Those worth trying.
  std::vector<std::uint32_t> values;
  std::uint32_t chosen = 0;
};

/// One way to solve a problem, on one device. A lesson records launches here; they then run as one
/// batch, in order.
class Plan {
 public:
  /// A compiled kernel, ready to be launched any number of times.
  class Launcher {
   public:
    Launcher(Plan& plan, const Kernel& kernel) : plan_(&plan), kernel_(&kernel) {}

    /// Arguments are Arrays, numbers of an exact type such as std::uint32_t, and SharedBytes.
    template <class... Arguments>
    void launch(LaunchShape shape, const Arguments&... arguments) const {
      plan_->batch_.launch(*kernel_, shape, plan_->bound(arguments)...);
      plan_->provide_shared_memory();
    }

   private:
    Plan* plan_;
    const Kernel* kernel_;
  };

  /// Kernels and launch.toml are taken from `folder`.
  Plan(KernelCache& cache, const Problem& problem, std::filesystem::path folder);
  /// Another plan for the same problem on the same device, sharing the problem's buffers.
  [[nodiscard]] Plan sibling(std::filesystem::path folder, Settings settings) const;

  [[nodiscard]] const DeviceInfo& device() const { return cache_->device().info(); }

  /// The kernel `name` from the file NAME.cl, NAME.cu or NAME.comp, whichever the device speaks.
  Launcher kernel(const std::string& name, const Defines& defines = {});

  /// Cuts `count` items into pieces, each a first item and a count, that one launch can cover.
  /// Vulkan guarantees only 65,535 groups. Every piece starts at a multiple of 256 groups, so it
  /// can be used for slices.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pieces(
      std::size_t count, std::size_t items_per_group) const;

  /// Working memory, poisoned before the run.
  template <class T>
  Array<T> scratch(std::size_t count) {
    memories_.push_back(cache_->device().allocate(count * sizeof(T)));
    return {memories_.size() - 1, count};
  }
  template <class T>
  void zero(Array<T> array) {
    batch_.fill(bound(array), 0);
  }
  template <class T>
  void copy(Array<T> from, Array<T> to) {
    batch_.copy(bound(from), bound(to));
  }

  /// A number from the case's settings or else from launch.toml.
  std::uint32_t setting(const std::string& key, std::uint32_t least, std::uint32_t most);
  /// One of some words, from launch.toml.
  std::string choice(const std::string& key, const std::vector<std::string>& choices);

  /// A number that a tuned version leaves to `lockstep tune`. The first value is the default.
  std::uint32_t knob(const std::string& key, const std::vector<std::uint32_t>& values);

  // The rest is for whoever runs the plan.

  /// Uploads the inputs and poisons everything else.
  void reset();
  Timing run(bool timestamps = false);
  /// In place of run(), on the emulator. It leaves the arrays in need of reset().
  Estimates estimate(const EstimateRequest& request) {
    return cache_->device().estimate(batch_, request);
  }
  Results download();
  [[nodiscard]] const HostCosts& costs() const { return costs_; }
  [[nodiscard]] const Batch& batch() const { return batch_; }
  /// The kernels that the plan uses, by file.
  [[nodiscard]] const auto& kernels() const { return kernels_; }
  /// The settings and knobs that the plan asked for.
  [[nodiscard]] const std::vector<Knob>& knobs() const { return knobs_; }

 private:
  Plan() = default;

  std::uint32_t note(Knob knob);
  /// A learner may declare `extern __shared__` where the lesson's last launch gave it no size.
  void provide_shared_memory();

  template <class T>
  [[nodiscard]] Region bound(const Array<T>& array) const {
    return {memories_.at(array.id).get(), array.first * sizeof(T), array.size * sizeof(T),
            scalar_type_of<T>()};
  }
  template <class T>
  [[nodiscard]] T bound(const T& value) const {
    return value;
  }

  KernelCache* cache_ = nullptr;
  const Problem* problem_ = nullptr;
  std::filesystem::path folder_;
  Settings settings_;
  std::vector<std::shared_ptr<Memory>> memories_;
  std::vector<std::pair<std::filesystem::path, std::shared_ptr<Kernel>>> kernels_;
  std::vector<Knob> knobs_;
  Batch batch_;
  HostCosts costs_;
};

}  // namespace lockstep
