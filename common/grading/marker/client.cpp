#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <cstring>

#include "grading/marker/order.hpp"
#include "grading/marking.hpp"
#include "grading/sandbox/cell.hpp"
#include "support/errors.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"

namespace lockstep::grading {
namespace {

/// The student's files, beside whatever else the instructor's starters come with.
void stage(const Cell& cell, const Exercise& exercise) {
  const Lesson& lesson = *exercise.lesson;
  const std::vector<fs::path> exercises =
      exercise_files(lesson.starters, {kBackends.begin(), kBackends.end()});
  for (const fs::path& given : sorted_entries(lesson.starters)) {
    if (!fs::is_regular_file(given) || std::ranges::count(exercises, given) > 0) continue;
    cell.put(lesson.folder / given.filename(), read_bytes(given, kMaxTextBytes));
  }
  for (const auto& [name, text] : exercise.work->files)
    cell.put(fs::path(lesson.folder) / name, text);
}

class MarkerProcess {
 public:
  MarkerProcess(const MarkerSettings& settings, const Order& order)
      : patience_seconds_(2 * order.lesson_seconds) {
    Pipe pipe;
    marks_ = std::move(pipe.exit);
    const Descriptor& their_end = pipe.entrance;
    std::string bytes;
    nlohmann::json::to_cbor(order, bytes);
    const Descriptor input = memory_file(bytes);
    Process::Options options{.descriptors = {input.get(), their_end.get(), STDERR_FILENO},
                             .own_group = true,
                             .environment = {"TMPDIR=" + order.cell.temporary().string()}};
    if (!settings.cache.empty())
      options.environment.push_back("XDG_CACHE_HOME=" + settings.cache.string());
    process_.emplace(std::vector{(order.sandbox.installation / "bin" / "lockstep-marker").string()},
                     options);
  }
  MarkerProcess(const MarkerProcess&) = delete;
  MarkerProcess& operator=(const MarkerProcess&) = delete;

  /// A marker whose pipe closes ends what it has started, and then itself.
  ~MarkerProcess() {
    marks_ = Descriptor();
    if (process_ && process_->ends_within(5)) process_->wait();
  }

  /// Empty if interrupted. Throws MachineError if the marker has died or stopped answering.
  std::optional<Mark> next(const std::atomic<bool>& interrupted) {
    const Stopwatch stopwatch;
    while (!interrupted && received_.find('\n') == std::string::npos) {
      if (stopwatch.seconds() > patience_seconds_) throw MachineError("the marker hung.");
      pollfd watched{marks_.get(), POLLIN, 0};
      if (::poll(&watched, 1, 100) <= 0) continue;
      std::array<char, 16384> chunk{};
      const ssize_t got = ::read(marks_.get(), chunk.data(), chunk.size());
      if (got <= 0) throw MachineError("the marker ended before it gave a verdict.");
      received_.append(chunk.data(), static_cast<std::size_t>(got));
    }
    if (interrupted) return std::nullopt;
    const std::size_t end = received_.find('\n');
    const Json reply = Json::parse(received_.substr(0, end));
    received_.erase(0, end + 1);
    Mark mark = mark_from(reply.at("mark"));
    mark.doubtful = reply.at("doubtful");
    return mark;
  }

 private:
  double patience_seconds_;
  Descriptor marks_;
  std::optional<Process> process_;
  std::string received_;
};

}  // namespace

void run_marker(const MarkerSettings& settings, Backend backend,
                const std::vector<Exercise>& exercises,
                const std::function<void(std::size_t, Mark)>& deliver,
                const std::atomic<bool>& interrupted) {
  std::size_t done = 0;
  try {
    const Cell cell(settings.sandbox.changes_user);
    Order order{.course = settings.course,
                .seed = settings.seed,
                .backend = backend,
                .device = settings.device.selector,
                .timeout_seconds = settings.device.timeout_seconds,
                .lesson_seconds = settings.lesson_seconds(),
                .validate = settings.device.validate,
                .every_step = settings.every_step,
                .sandbox = settings.sandbox,
                .cell = cell.address()};
    for (const Exercise& exercise : exercises) {
      stage(cell, exercise);
      order.lessons.push_back(exercise.lesson->folder);
    }
    MarkerProcess marker(settings, order);
    for (; done < exercises.size(); ++done) {
      std::optional<Mark> mark = marker.next(interrupted);
      if (!mark) return;
      deliver(done, std::move(*mark));
    }
  } catch (const std::exception& error) {
    for (; done < exercises.size() && !interrupted; ++done) {
      deliver(done, mark_without_verdict(*exercises[done].lesson, backend, Status::error,
                                         fmt::format("Grading failed: {}", error.what())));
    }
  }
}

}  // namespace lockstep::grading
