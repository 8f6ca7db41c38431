#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compute/device_info.hpp"
#include "findings/finding.hpp"

// What `lockstep bench` finds. docs/benchmarks.md gives the method.

namespace lockstep {

/// The `backend` of plain CPU code.
inline constexpr std::string_view kHostBackend = "cpu";

/// From submitting to finished or, on a GPU, between its timestamps, over some rounds.
struct Seconds {
  double min = 0;
  double median = 0;
  /// The range of the middle half of the rounds, as a share of the median.
  double spread = 0;
  std::size_t rounds = 0;

  static Seconds of(std::vector<double> samples);
};

/// Where a device's time goes, in seconds. Those that do not apply or are unknown are 0.
struct Phases {
  double compile = 0;
  double upload = 0;
  /// What the wall time has beyond `kernel`.
  double launch = 0;
  /// By the device's own timestamps.
  double kernel = 0;
  double download = 0;
};

/// How a row stands to its hardware's limit.
struct Standing {
  /// "memory" or "arithmetic": whichever ceiling allows less.
  std::string bound;
  double share_of_ceiling = 0;
  bool above_ceiling = false;
  std::string why;
};

/// What the virtual GPU says of a row. It is never put with what was measured.
struct RowEstimate {
  /// "rtx-3060", and "RTX 3060".
  std::string gpu;
  std::string title;
  double seconds = 0;
  /// With the inputs' way to the card, and the outputs' way back.
  double seconds_with_transfers = 0;
  std::string bound;
  std::string reason;
};

/// One row of a benchmark.
struct Measurement {
  std::string lesson;
  std::string operation;
  std::string type;
  std::uint64_t size = 0;
  /// The size in words: "rows = 512, columns = 512".
  std::string shape;
  /// "yours", "solution", "tuned", "cpu" or "peer".
  std::string role;
  std::string name;
  std::string backend{kHostBackend};
  std::string device = "host";
  bool emulated = false;
  /// On a driver that runs on the processor.
  bool software = false;
  /// Why it has no verified time; empty if it has.
  std::string fault;
  /// A word or two for a table, if there is a fault.
  std::string failure = "wrong";
  /// A library that is not ours: a peer on the device, or OpenBLAS.
  bool is_library = false;
  Seconds seconds;
  Phases phases;
  double bytes_moved = 0;
  double flops = 0;
  /// The largest error of a floating-point output, relative to the largest right value.
  std::optional<double> error;
  std::optional<Standing> standing;
  /// `seconds` are from a GPU's timestamps.
  bool on_device_clock = false;
  std::optional<RowEstimate> estimate;

  void fail(const Finding& finding);
  [[nodiscard]] bool verified() const { return fault.empty(); }
  /// The emulator's times say nothing of a GPU's, so they are never shown.
  [[nodiscard]] bool has_speed() const { return verified() && !emulated; }
};

/// The most that the simplest code reached. Bandwidths are in bytes a second.
struct Ceilings {
  double read = 0;
  /// One read for each write.
  double copy = 0;
  /// Two reads for each write, in place.
  double update = 0;
  double f32_flops = 0;
  double f64_flops = 0;
};

/// One API's way to a piece of hardware.
struct Route {
  std::string backend;
  std::string device;
  std::string driver;
  Ceilings ceilings;
  /// From submitting the smallest launch to its end.
  double launch_seconds = 0;
};

/// A card, the processor or the emulator, however many APIs reach it.
struct Hardware {
  std::string name;
  DeviceKind kind = DeviceKind::cpu;
  std::vector<Route> routes;

  /// The best of any route.
  [[nodiscard]] Ceilings ceilings() const;
};

/// The best version on one backend, at one size of the sweep.
struct SweepPoint {
  std::string operation;
  std::uint64_t size = 0;
  std::string backend;
  double seconds = 0;
  double seconds_with_transfers = 0;
  /// `backend` then names a card of the virtual GPU.
  bool is_estimate = false;
};

struct BenchReport {
  /// Facts such as the processor's name, in the order in which to show them.
  std::vector<std::pair<std::string, std::string>> machine;
  std::vector<Hardware> hardware;
  std::vector<Measurement> results;
  std::vector<SweepPoint> sweep;
  /// What was left out, and why.
  std::vector<std::string> notes;
  /// Rows with an estimate and no measurement.
  std::vector<Measurement> estimates;
  /// --gpu was given, so no device was timed.
  bool is_only_estimated = false;
};

/// The processor, then each card once.
std::vector<Hardware> hardware_behind(const std::vector<DeviceInfo>& devices,
                                      const std::string& processor);

/// The rows of one step of one lesson.
using StepRows = std::span<const Measurement>;
std::vector<StepRows> rows_by_step(const std::vector<Measurement>& rows);

/// The fastest row with a speed for which `wanted` holds, or null.
template <class Wanted>
const Measurement* fastest(StepRows rows, Wanted wanted) {
  const Measurement* best = nullptr;
  for (const Measurement& row : rows) {
    if (!row.has_speed() || !wanted(row)) continue;
    if (best == nullptr || row.seconds.min < best->seconds.min) best = &row;
  }
  return best;
}

/// The least size from which a backend beats the CPU at every larger size of the sweep too.
struct Crossover {
  std::string operation;
  std::string backend;
  std::optional<std::uint64_t> on_device;
  std::optional<std::uint64_t> with_transfers;
};
std::vector<Crossover> crossovers(const std::vector<SweepPoint>& sweep);

}  // namespace lockstep
