#include "self_test/self_test.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/isolated/isolated.hpp"
#include "check/checker.hpp"
#include "report/json_document.hpp"
#include "self_test/conformance.hpp"
#include "self_test/summary.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/job.hpp"
#include "support/text.hpp"
#include "timing/bench_output.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxBenchBytes = std::size_t{16} << 20;

bool has_tuned_version(const Lesson* lesson) {
  return std::ranges::any_of(lesson->steps,
                             [](const Step& step) { return step.approaches.size() > 1; });
}

class SelfTest {
 public:
  explicit SelfTest(const SelfTestRequest& request) : request_(request) {}

  SelfTestResult run() {
    for (const Backend backend : request_.backends) try_conformance(backend);
    for (const DeviceInfo& device : log_.devices) try_lessons(device.backend);
    for (const Lesson* lesson : request_.lessons) {
      if (has_tuned_version(lesson) && !log_.devices.empty()) try_benchmark(*lesson);
    }
    log_.seconds = stopwatch_.seconds();
    return {summary_of(log_), json(), log_.passed()};
  }

 private:
  using Entry = SelfTestLog::Entry;

  /// Runs `action`, which may set the entry's status and reason. Anything that it throws is a
  /// failure of this entry alone.
  void attempt(Entry entry, const std::function<void(Entry&)>& action) {
    request_.progress(fmt::format("{}: {} {}", entry.part, entry.backend, entry.subject));
    try {
      if (seconds_left() > 0) {
        action(entry);
      } else {
        entry.status = Status::timeout;
        entry.reason = "Not run, since the time was up. --minutes gives more.";
      }
    } catch (const Unavailable& absent) {
      entry.status = Status::skip;
      entry.reason = capitalised(absent.what());
    } catch (const std::exception& error) {
      entry.status = Status::fail;
      entry.reason = capitalised(error.what());
    }
    log_.entries.push_back(std::move(entry));
    log_.seconds = stopwatch_.seconds();
    write_atomically(request_.file, json());
  }

  void try_conformance(Backend backend) {
    const std::string id(words(backend).id);
    std::unique_ptr<Device> device;
    attempt({"devices", id, "opening a device"}, [&](Entry& /*entry*/) {
      device = open_isolated(backend, request_.device);
      log_.devices.push_back(device->info());
    });
    if (!device) return;
    for (const ConformanceCheck& check : conformance_checks()) {
      attempt({"conformance", id, std::string(check.title)}, [&](Entry& /*entry*/) {
        if (!device->usable()) device = open_isolated(backend, request_.device);
        if (!provides(device->info().features, check.needs))
          throw Unavailable("the device lacks this feature.");
        check.run(*device);
      });
    }
  }

  void try_lessons(Backend backend) {
    Checker checker(backend, request_.device, open_isolated);
    for (const bool tuned : {false, true}) {
      for (const Lesson* lesson : request_.lessons) {
        if (tuned && !has_tuned_version(lesson)) continue;
        attempt(
            {tuned ? "tuned kernels" : "solutions", std::string(words(backend).id), lesson->folder},
            [&](Entry& entry) {
              const Verdict verdict = checker.check(
                  *lesson,
                  {.folder = lesson->solutions, .seed = seed_, .tuned = tuned, .inspects = false});
              entry.status = verdict.status();
              entry.reason = verdict.reason();
              entry.emulated = verdict.emulated;
            });
      }
    }
  }

  /// In a process of its own, since other people's libraries run inside it.
  void try_benchmark(const Lesson& lesson) {
    attempt({"benchmarks", "", lesson.folder}, [&](Entry& entry) {
      const fs::path program = installation_root() / "bin" / "lockstep-bench";
      if (!fs::exists(program))
        throw Unavailable(
            "the benchmark program is not built. Run ./lockstep self-test in the checkout.");
      const ScratchFolder scratch;
      const fs::path file = scratch.path() / "bench.json";
      Job job{.command = {"sh", "-c", R"(exec "$@" >"$0")", file, program, "bench", lesson.name,
                          "--json", "--headlines", "--device", request_.device.selector},
              .environment = {"LOCKSTEP_WORKSPACE=" + (scratch.path() / "none").string()},
              .timeout_seconds = seconds_left(),
              .manner = Job::Manner::foreground_captured};
      for (const DeviceInfo& device : log_.devices)
        job.command.insert(job.command.end(), {"--backend", std::string(words(device.backend).id)});
      const Ending ending = supervise(job);
      if (ending.limit == Ending::Limit::time)
        throw MachineError("it was stopped, since the time was up.");
      if (fs::file_size(file) == 0)
        throw MachineError(fmt::format("the benchmark ended with status {}. {}", ending.status,
                                       trim(ending.output)));
      const BenchReport report = read_bench_json(file);
      benchmarks_.push_back(OrderedJson::parse(read_bytes(file, kMaxBenchBytes)));
      log_.machine = report.machine;
      for (const Measurement& row : report.results) {
        log_.rows.push_back(row);
        if (row.verified() || row.role == "peer") continue;
        entry.status = Status::fail;
        entry.reason += fmt::format("{}, {}: {} ", row.backend, row.name, row.fault);
      }
    });
  }

  [[nodiscard]] double seconds_left() const { return request_.seconds - stopwatch_.seconds(); }

  [[nodiscard]] std::string json() const {
    return document({{"lockstep", LOCKSTEP_VERSION},
                     {"passed", log_.passed()},
                     {"seconds", log_.seconds},
                     {"seed", seed_},
                     {"devices", array_of(log_.devices, device_json)},
                     {"tests", array_of(log_.entries,
                                        [](const Entry& entry) {
                                          return OrderedJson{{"part", entry.part},
                                                             {"backend", entry.backend},
                                                             {"subject", entry.subject},
                                                             {"status", name_of(entry.status)},
                                                             {"emulated", entry.emulated},
                                                             {"reason", entry.reason}};
                                        })},
                     {"benchmarks", benchmarks_}});
  }

  const SelfTestRequest& request_;
  Stopwatch stopwatch_;
  std::uint64_t seed_ = fresh_seed();
  SelfTestLog log_;
  OrderedJson benchmarks_ = OrderedJson::array();
};

}  // namespace

SelfTestResult run_self_test(const SelfTestRequest& request) {
  SelfTestResult result = SelfTest(request).run();
  write_atomically(request.file, result.json);
  return result;
}

}  // namespace lockstep
