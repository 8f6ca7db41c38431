#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "backends/isolated/isolated.hpp"
#include "check/checker.hpp"
#include "grading/marker/order.hpp"
#include "grading/marking.hpp"
#include "grading/sandbox/watchdog.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::uint64_t kLeastFreeBytes = 32 << 20;

/// However the grader ends, the pipe to it closes.
[[noreturn]] void leave_with_grader(const fs::path& cell) {
  pollfd grader{STDOUT_FILENO, 0, 0};
  while (::poll(&grader, 1, -1) <= 0) {
  }
  kill_descendants();
  remove_forcibly(cell);
  std::_Exit(EXIT_SUCCESS);
}

class Marker {
 public:
  explicit Marker(const Order& order) : order_(order), catalogue_(order.course) {}

  Mark mark(const std::string& name) {
    const Lesson& lesson = *std::ranges::find(catalogue_.lessons(), name, &Lesson::folder);
    Watchdog watchdog({order_.lesson_seconds, order_.sandbox.memory_bytes, order_.cell.folder});
    Verdict verdict = check(lesson);
    if (const std::optional<Finding> breach = watchdog.finish()) {
      const bool is_late = breach->kind == FindingKind::hang;
      // The steps that passed keep their share, but never all of them.
      std::erase_if(verdict.steps,
                    [](const StepVerdict& step) { return step.status != Status::pass; });
      if (!verdict.steps.empty() && verdict.steps.size() == lesson.steps.size())
        verdict.steps.pop_back();
      verdict.steps.push_back({.title = "the grader's limits",
                               .status = is_late ? Status::timeout : Status::fail,
                               .reason = breach->message(),
                               .findings = {*breach}});
      start_clean();
      Mark mark = mark_of(std::move(verdict));
      mark.doubtful = is_late;
      return mark;
    }
    if (verdict.status() == Status::pass) return mark_of(std::move(verdict));

    if (fs::space(order_.cell.folder).available < kLeastFreeBytes) {
      return mark_without_verdict(lesson, order_.backend, Status::error,
                                  "The disk is full. Set TMPDIR to a folder with free space.");
    }
    Mark mark = mark_of(std::move(verdict));
    if (mark.doubtful) start_clean();
    return mark;
  }

 private:
  Verdict check(const Lesson& lesson) {
    try {
      if (!checker_) {
        checker_.emplace(order_.backend,
                         DeviceOptions{.selector = order_.device,
                                       .validate = order_.validate,
                                       .timeout_seconds = order_.timeout_seconds},
                         open_isolated);
      }
      return checker_->check(lesson, {.folder = order_.cell.work() / lesson.folder,
                                      .seed = order_.seed,
                                      .stop_at_first_failure = !order_.every_step,
                                      .estimates = lesson.virtual_gpu || lesson.speed_points > 0,
                                      .refuses_stray_settings = false});
    } catch (const std::exception& error) {
      return {
          .lesson = &lesson,
          .backend = order_.backend,
          .steps = {
              {.title = "checking", .status = Status::error, .reason = capitalised(error.what())}}};
    }
  }

  /// So that the student's next lesson does not pay for this one.
  void start_clean() {
    checker_.reset();
    kill_descendants();
    while (::wait(nullptr) > 0) {
    }
    order_.cell.clear_home();
  }

  const Order& order_;
  Catalogue catalogue_;
  std::optional<Checker> checker_;
};

}  // namespace

int serve_as_marker() {
  try {
    // Students' code could otherwise type on the grader's terminal.
    if (const Descriptor terminal(::open("/dev/tty", O_RDWR)); terminal)
      ::ioctl(terminal.get(), TIOCNOTTY);
    // An orphan then stays a descendant, in the watchdog's sight.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    ::umask(022);
    // Unlike an ignored signal, a caught one is not inherited.
    std::signal(SIGPIPE, [](int) {});

    const auto order = nlohmann::json::from_cbor(stdin).get<Order>();
    std::thread(leave_with_grader, order.cell.folder).detach();
    fs::current_path(order.cell.work());
    confine_processes_with([&](const auto& command, const Process::Options& options) {
      return confine(order.sandbox, order.cell, command, options);
    });

    Marker marker(order);
    for (const std::string& lesson : order.lessons) {
      const Mark mark = marker.mark(lesson);
      fmt::print("{}\n", json_text({{"mark", mark_json(mark)}, {"doubtful", mark.doubtful}}));
      if (std::fflush(stdout) != 0) break;
    }
    for (;;) ::pause();
  } catch (const std::exception& error) {
    kill_descendants();
    // Once the grader has gone, the cell is removed from under the check.
    pollfd grader{STDOUT_FILENO, 0, 0};
    if (::poll(&grader, 1, 0) == 0) fmt::print(stderr, "lockstep-marker: {}\n", error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace lockstep::grading
