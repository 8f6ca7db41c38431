#pragma once

#include "check/checker.hpp"
#include "timing/trial.hpp"
#include "timing/tunings.hpp"

namespace lockstep {

/// One value for each knob, and how that went.
struct Candidate {
  Settings settings;
  /// The least of its runs.
  double seconds = 0;
  /// A few words on why it is out; empty if it was verified.
  std::string fault;

  [[nodiscard]] bool works() const { return fault.empty(); }
};

struct TuningRun {
  TuningKey key;
  /// Entrant::role.
  std::string owner;
  DeviceInfo device;
  std::string shape;
  std::vector<Knob> knobs;
  /// The first is where the search started.
  std::vector<Candidate> candidates;
  /// The times are the virtual GPU's.
  bool is_estimated = false;
  std::string gpu;

  /// The fastest that works. Throws KernelError if none does.
  [[nodiscard]] const Candidate& best() const;
};

/// Searches the knobs and settings of one entrant on one device, one knob at a time, until no
/// single change helps. Each candidate is verified at the timed size, and the winner is inspected
/// too.
class Tuner {
 public:
  using Report = std::function<void(const TuningRun&)>;

  /// With DeviceOptions::estimates, it tunes for that card of the virtual GPU.
  Tuner(Backend backend, DeviceOptions options, DeviceOpener open);

  /// Reopens the device if a candidate has crashed it.
  const DeviceInfo& device();
  /// Calls `report` after each candidate. The result has no knobs if there is nothing to tune.
  TuningRun tune(const Step& step, const Benchmark& benchmark, const Entrant& entrant,
                 const Case& size, const Report& report);

 private:
  class Search;

  KernelCache& cache_for(bool inspect);

  Backend backend_;
  DeviceOptions options_;
  DeviceOpener open_;
  DeviceInfo modelled_;
  std::map<bool, std::unique_ptr<KernelCache>> caches_;
};

}  // namespace lockstep
