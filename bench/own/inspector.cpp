// Measures the inspector on a tree reduction: its speed, its speed against Oclgrind, and how its
// time and memory grow. Exits with 1 if a target is missed.

#include <fmt/core.h>

#include <algorithm>

#include "backends/isolated/isolated.hpp"
#include "compute/buffer.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "targets.hpp"

namespace lockstep::bench::inspector {

constexpr const char* kReduction = R"(
__kernel void sum(__global const float* x, __global float* totals) {
  __local float partial[256];
  const uint t = get_local_id(0);
  partial[t] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint stride = 128; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) totals[get_group_id(0)] = partial[0];
})";
constexpr std::uint32_t kGroupSize = 256;
constexpr std::size_t kSmall = 65536;
constexpr std::size_t kWholeCommand = 524288;
constexpr std::size_t kMedium = std::size_t{1} << 20;

struct Figures {
  double seconds = 0;
  double accesses = 0;
};

/// The best of `rounds`, for the launch alone.
Figures reduce(const DeviceOptions& options, std::size_t count, int rounds) {
  const auto device = open_isolated(Backend::opencl, options);
  const auto kernel = device->compile({.file = "sum.cl", .text = kReduction});
  const Buffer<float> x(*device, std::vector<float>(count, 1));
  const Buffer<float> totals(*device, count / kGroupSize);
  Figures best{1e9};
  for (int round = 0; round < rounds; ++round) {
    const double seconds = device->queue()
                               .run(Batch().launch(*kernel, cover(count, kGroupSize), x, totals))
                               .wall_seconds;
    const Inspection inspection = device->take_inspection();
    if (has_error(inspection.findings) ||
        totals.read() != std::vector<float>(totals.size(), kGroupSize)) {
      throw MachineError("the reduction went wrong");
    }
    best = {std::min(best.seconds, seconds), static_cast<double>(inspection.accesses)};
  }
  return best;
}

struct PeerTimes {
  double launch = 0;
  double whole_command = 0;
};

PeerTimes in_oclgrind(std::size_t count) {
  const Stopwatch stopwatch;
  const CommandResult peer = run_command(
      {"oclgrind", "--data-races", "--uninitialized", "--build-options", "-cl-opt-disable",
       installation_root() / "bin" / "lockstep-bench-inspector", std::to_string(count)});
  if (peer.exit_code != 0) throw MachineError("Oclgrind failed: " + peer.errors);
  return {std::stod(peer.output), stopwatch.seconds()};
}

/// What a user waits for: starting, compiling, the launch and the report. The best of five.
double whole_command_seconds() {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "sum.cl";
  write_atomically(file, kReduction);
  const std::size_t groups = kWholeCommand / kGroupSize;
  double best = 1e9;
  for (int round = 0; round < 5; ++round) {
    const Stopwatch stopwatch;
    const CommandResult result = run_command(
        {installation_root() / "bin" / "lockstep", "inspect", file, "--groups",
         std::to_string(groups), "--group-size", std::to_string(kGroupSize), "--arg",
         fmt::format("f32[{}]:ones", kWholeCommand), "--arg", fmt::format("f32[{}]", groups)});
    if (result.exit_code != 0) throw MachineError("`lockstep inspect` failed: " + result.errors);
    best = std::min(best, stopwatch.seconds());
  }
  return best;
}

bool measure() {
  const DeviceOptions inspecting{.inspect = true, .timeout_seconds = 600};
  const Figures small = reduce(inspecting, kSmall, 15);
  const Figures medium = reduce(inspecting, kMedium, 15);
  const double medium_memory = peak_mebibytes();
  const Figures large = reduce(inspecting, 10 * kMedium, 3);
  const double large_memory = peak_mebibytes();

  const double peer_seconds = in_oclgrind(kSmall).launch;
  const double command = whole_command_seconds();
  const double peer_command = in_oclgrind(kWholeCommand).whole_command;
  fmt::print("{} elements, the whole command: {:.3f} s, and {:.2f} s in Oclgrind\n", kWholeCommand,
             command, peer_command);
  fmt::print("{} elements: {:.4f} s, and {:.2f} s in Oclgrind\n", kSmall, small.seconds,
             peer_seconds);
  fmt::print("{} elements: {:.3f} s, {:.0f} MiB\n", kMedium, medium.seconds, medium_memory);
  fmt::print("{} elements: {:.3f} s, {:.0f} MiB\n\n", 10 * kMedium, large.seconds, large_memory);

  bool all_met =
      report("million accesses a second", medium.accesses / medium.seconds / 1e6, "at least", 20);
  all_met &= report("times as fast as Oclgrind, the whole command", peer_command / command,
                    "at least", 40);
  all_met &= report("times as fast as Oclgrind, the launch alone", peer_seconds / small.seconds,
                    "at least", 100);
  all_met &=
      report("times the time at ten times the size", large.seconds / medium.seconds, "at most", 12);
  all_met &=
      report("times the memory at ten times the size", large_memory / medium_memory, "at most", 10);
  return all_met;
}

}  // namespace lockstep::bench::inspector

int main(int argc, char** argv) {
  using namespace lockstep::bench::inspector;
  try {
    if (argc == 1) return measure() ? 0 : 1;
    fmt::print(
        "{}\n",
        reduce({.selector = "oclgrind", .timeout_seconds = 600}, std::stoul(argv[1]), 1).seconds);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
  }
}
