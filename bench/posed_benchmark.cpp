#include "posed_benchmark.hpp"

#include <fmt/core.h>

#include <cmath>

#include "baselines/baseline.hpp"
#include "check/checker.hpp"
#include "check/comparison.hpp"
#include "libraries.hpp"
#include "pinning.hpp"
#include "support/errors.hpp"

namespace lockstep::bench {
namespace {

constexpr std::size_t kMostErrorSamples = std::size_t{1} << 20;

/// Of the first output that has a reference in higher precision.
std::optional<double> relative_error(const Problem& problem, const Results& results) {
  for (const Expectation& wanted : problem.expectations()) {
    if (wanted.reference.empty()) continue;
    const std::size_t count = std::min(wanted.reference.size(), kMostErrorSamples);
    const auto compare = [&](auto got) {
      double error = 0;
      double largest = 0;
      for (std::size_t i = 0; i < count; ++i) {
        error = std::max(error, std::abs(got[i] - wanted.reference[i]));
        largest = std::max(largest, std::abs(wanted.reference[i]));
      }
      return largest > 0 ? error / largest : error;
    };
    const bool is_double = problem.arrays()[wanted.id].type == ScalarType::f64;
    return is_double ? compare(results[Array<double>{wanted.id, count}])
                     : compare(results[Array<float>{wanted.id, count}]);
  }
  return std::nullopt;
}

template <class Work>
Timing timed(Work work) {
  const Stopwatch stopwatch;
  work();
  return {.wall_seconds = stopwatch.seconds()};
}

}  // namespace

void place_on(Measurement& row, const DeviceInfo& device) {
  row.backend = words(device.backend).id;
  row.device = device.name;
  row.emulated = device.emulated();
  row.software = device.kind == DeviceKind::cpu;
}

PosedBenchmark::PosedBenchmark(const Lesson& lesson, const Step& step, const Benchmark& benchmark,
                               const Case& size)
    : lesson_(lesson),
      step_(step),
      benchmark_(benchmark),
      problem_(size, fresh_seed()),
      posed_(step.pose(problem_)) {}

Measurement PosedBenchmark::blank_row(const DeviceInfo* device) const {
  Measurement row{.lesson = lesson_.name,
                  .operation = benchmark_.operation,
                  .type = benchmark_.type,
                  .size = problem_.size.x * problem_.size.y,
                  .shape = step_.describe(problem_.size),
                  .bytes_moved = problem_.bytes_moved,
                  .flops = problem_.flops};
  if (device != nullptr) place_on(row, *device);
  return row;
}

Subject& PosedBenchmark::add(const DeviceInfo* device, const std::string& role,
                             const std::string& name) {
  Subject& added = subjects.emplace_back(Subject{blank_row(device), Evidence::of(problem_)});
  added.row.on_device_clock = device != nullptr && device->is_gpu();
  added.row.role = role;
  added.row.name = name;
  return added;
}

void PosedBenchmark::verify(Measurement& row, const Results& results) const {
  if (const std::optional<Finding> wrong = judge(problem_, results)) row.fail(*wrong);
  row.error = relative_error(problem_, results);
}

void PosedBenchmark::add_baselines(bool with_serial) {
  const auto data = std::make_shared<HostData>(problem_);
  for (const Baseline* baseline : baselines_for(benchmark_.operation)) {
    if (!with_serial && baseline->name == "serial") continue;
    if (baseline->prepare != nullptr) baseline->prepare(*data);
    Subject& added = add(nullptr, "cpu", baseline->name);
    added.row.is_library = baseline->name == kOpenBlas || baseline->name == kFftw;
    added.reset = [data] {
      data->reset();
      return 0.0;
    };
    added.run = [data, baseline](bool /*timestamps*/) {
      const PinnedThreads pinned;
      return timed([&] { baseline->run(*data); });
    };
    added.verify = [data, this](Measurement& row) { verify(row, data->results()); };
  }
}

std::vector<std::string> PosedBenchmark::add_entrants(KernelCache& cache,
                                                      const std::vector<Entrant>& entrants) {
  std::vector<std::string> unfit;
  const Plan buffers(cache, problem_, {});
  for (const Entrant& entrant : entrants) {
    const auto plan = std::make_shared<Plan>(buffers.sibling(entrant.folder, entrant.settings));
    std::optional<Finding> fault;
    try {
      entrant.approach->record(*plan, posed_);
    } catch (const KernelError& error) {
      fault = error.findings().front();
    } catch (const InputError& error) {
      unfit.push_back(fmt::format("{}, {}: {}", benchmark_.operation, entrant.name, error.what()));
      continue;
    }
    Subject& added = add(&plan->device(), entrant.role, entrant.name);
    if (fault) added.row.fail(*fault);
    added.row.phases.compile = plan->costs().compile;
    added.evidence.add_launches(plan->batch());
    added.reset = [plan] {
      plan->reset();
      return plan->costs().upload;
    };
    added.run = [plan](bool timestamps) { return plan->run(timestamps); };
    added.verify = [plan, this](Measurement& row) {
      verify(row, plan->download());
      row.phases.download = plan->costs().download;
    };
  }
  return unfit;
}

std::vector<std::string> PosedBenchmark::add_peers(const DeviceInfo& device) {
  std::vector<std::string> absent;
  for (const PeerLibrary& library : peer_libraries(device.backend)) {
    try {
      const std::shared_ptr<Peer> peer = library.prepare(benchmark_.operation, problem_, device);
      if (!peer) continue;
      Subject& added = add(&device, "peer", library.name());
      added.row.is_library = true;
      added.reset = [peer, this] { return upload_to(*peer, problem_); };
      added.run = [peer](bool /*timestamps*/) {
        Timing timing;
        timing.wall_seconds = timed([&] { timing.device_seconds = peer->run(); }).wall_seconds;
        return timing;
      };
      added.verify = [peer, this](Measurement& row) {
        verify(row, download_from(*peer, problem_, row.phases.download));
      };
    } catch (const std::runtime_error& error) {
      absent.emplace_back(error.what());
    }
  }
  return absent;
}

}  // namespace lockstep::bench
