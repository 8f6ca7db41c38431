#pragma once

#include <functional>
#include <map>

#include "emulator/launch.hpp"
#include "findings/estimate.hpp"
#include "model/card.hpp"

namespace lockstep::emulator {

/// Puts launches before the virtual GPU, one after another. It leaves memory as it finds it, so a
/// caller that needs a launch's results must run it too.
class Estimator {
 public:
  /// Gives the launch, bound to the kernel as these options compile it.
  using Binder = std::function<BoundLaunch(const CompileOptions&)>;

  /// Throws InputError for a card that cannot be loaded.
  explicit Estimator(EstimateRequest request);

  /// A launch that is like an earlier one takes that one's estimate. Otherwise, if its inputs
  /// matter, `prepare` is called before any group runs. Throws KernelError if a card cannot run it,
  /// or no group of it ends.
  void add(const Signature& kernel, std::size_t dynamic_shared_bytes, const Binder& bind,
           const std::function<void()>& prepare = {});
  void add_transfer(const std::string& name, std::size_t read_bytes, std::size_t written_bytes);

  [[nodiscard]] Estimates result() const;

 private:
  struct Known {
    const Program* program = nullptr;
    inspect::Geometry geometry;
    /// The arguments that are no buffers, and the sizes of those that are.
    std::vector<std::uint64_t> numbers;
    /// By card.
    std::vector<LaunchEstimate> estimates;
    std::uint64_t count = 0;
  };

  bool repeat(const Known& launch);
  void inspect_some_groups(const BoundLaunch& launch);

  EstimateRequest request_;
  std::vector<model::Card> cards_;
  std::vector<Known> known_;
  Inspection inspection_;
};

}  // namespace lockstep::emulator
