#include "cli/commands/grade.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/context.hpp"
#include "cli/outputs.hpp"
#include "course/host_program.hpp"
#include "grading/grader.hpp"
#include "grading/gradescope/bundle.hpp"
#include "grading/intake/class_export.hpp"
#include "grading/reports/reports.hpp"
#include "grading/roll/matching.hpp"
#include "support/errors.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

constexpr std::uint64_t kDefaultMebibytes = 2048;

std::atomic<bool> grading_interrupted = false;
std::atomic<int> interrupting_signal = 0;

/// One line that is redrawn on a terminal, and a line now and then in a log.
class RoundProgress {
 public:
  void operator()(std::string_view round, std::size_t done, std::size_t all) {
    if (done == 0) since_start_ = since_line_ = {};
    if (!on_terminal_ && done != 0 && done != all && since_line_.seconds() < 5) return;
    since_line_ = {};
    std::string line = fmt::format("{}: {} of {}", round, done, counted(all, "check"));
    if (done != 0 && done != all) {
      const double left =
          since_start_.seconds() * static_cast<double>(all - done) / static_cast<double>(done);
      line += left < 100 ? fmt::format(", about {:.0f} s left", left)
                         : fmt::format(", about {:.0f} min left", left / 60);
    }
    fmt::print(stderr, "{}{}{}", on_terminal_ ? "\r\x1b[K" : "", line,
               on_terminal_ && done != all ? "" : "\n");
  }

 private:
  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  Stopwatch since_start_;
  Stopwatch since_line_;
};

grading::Shard shard_named(const std::string& text) {
  if (text.empty()) return {};
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() == 2) {
    const grading::Shard shard{parse_number<std::uint16_t>(parts[0], "--shard"),
                               parse_number<std::uint16_t>(parts[1], "--shard")};
    if (shard.index >= 1 && shard.index <= shard.count) return shard;
  }
  throw InputError(
      fmt::format("--shard {} is no shard. Write it as 2/8; they count from 1.", text));
}

/// --lessons, where 1-6 is a range, in the course's order.
std::vector<const Lesson*> lessons_to_grade(const Options& options, const GradeOptions& own,
                                            const Catalogue& catalogue) {
  std::vector<std::pair<const Lesson*, const Lesson*>> ranges;
  for (const std::string& word : options.lessons) {
    const std::vector<std::string> ends = split(word, '-');
    const bool is_range =
        ends.size() == 2 && word.find_first_not_of("0123456789-") == std::string::npos;
    ranges.emplace_back(&catalogue.find(is_range ? ends[0] : word),
                        &catalogue.find(is_range ? ends[1] : word));
    if (ranges.back().first > ranges.back().second)
      throw InputError(
          fmt::format("--lessons {} runs backwards. Put the lower number first.", word));
  }
  std::vector<const Lesson*> lessons;
  for (const Lesson& lesson : catalogue.lessons()) {
    const auto holds_it = [&](const auto& range) {
      return range.first <= &lesson && &lesson <= range.second;
    };
    const bool uses_mpi = std::ranges::any_of(
        lesson.steps, [](const Step& step) { return step.program && step.program->ranks; });
    if (ranges.empty() && uses_mpi && !own.no_sandbox) {
      tell(fmt::format("{} is left out, since MPI cannot run in the sandbox.", lesson.folder));
      continue;
    }
    if (ranges.empty() || std::ranges::any_of(ranges, holds_it)) lessons.push_back(&lesson);
  }
  return lessons;
}

std::uint64_t memory_limit(const GradeOptions& own) {
  const std::uint64_t mebibytes = own.memory_mebibytes.value_or(kDefaultMebibytes);
  if (mebibytes < 64 || mebibytes > (1U << 24U)) {
    throw InputError(fmt::format("--memory is in MiB, and {} cannot be meant. The default is {}.",
                                 mebibytes, kDefaultMebibytes));
  }
  return mebibytes << 20U;
}

/// --backend, or else every language that one of the lessons is written in.
std::vector<Backend> languages_to_grade(const Options& options,
                                        const std::vector<const Lesson*>& lessons) {
  std::vector<Backend> backends;
  for (const Backend backend : kBackends) {
    const auto speaks_it = [&](const Lesson* lesson) { return lesson->speaks(backend); };
    const bool is_wanted =
        options.backends.empty() || std::ranges::count(options.backends, backend) > 0;
    if (is_wanted && std::ranges::any_of(lessons, speaks_it)) backends.push_back(backend);
  }
  if (backends.empty())
    throw InputError("these lessons are not written in that language. Leave out --backend.");
  return backends;
}

fs::path marks_file(const GradeOptions& own) {
  if (!own.marks.empty() || own.roll.empty()) return own.marks;
  return fs::path(own.roll).replace_extension().string() + "-marked.csv";
}

/// Throws InputError, before any long work, if a report cannot be written.
std::vector<fs::path> reports_of(const GradeOptions& own) {
  std::vector<fs::path> reports = writable_outputs(
      {own.csv, own.html, own.junit, own.gradescope, marks_file(own)}, {own.roll, own.folder});
  if (own.feedback.empty()) return reports;
  std::error_code error;
  if (!own.single && !own.folder.empty() &&
      grading::is_within(fs::weakly_canonical(fs::absolute(own.feedback)),
                         fs::weakly_canonical(fs::absolute(own.folder)))) {
    throw InputError(fmt::format(
        "--feedback {} would be taken for a student. Choose a folder outside the submissions.",
        own.feedback));
  }
  fs::create_directories(own.feedback, error);
  if (error || ::access(own.feedback.c_str(), W_OK) != 0) {
    throw InputError(fmt::format(
        "--feedback {} is not a folder that can be written to. Choose another.", own.feedback));
  }
  reports.push_back(fs::canonical(own.feedback));
  return reports;
}

std::optional<grading::Roll> roll_of(const GradeOptions& own) {
  if (own.roll.empty()) return std::nullopt;
  return grading::Roll(own.roll, own.roll_column);
}

ExitCode publish(grading::Gradebook book, const std::optional<grading::Roll>& roll,
                 const Options& options, const GradeOptions& own) {
  // The roll adds students, and Gradescope has just the one.
  const std::string results =
      own.gradescope.empty() ? "" : gradescope_json(book, book.students.at(0));
  if (roll) {
    write_atomically(marks_file(own), match_with_roll(book, *roll, tell));
    tell(fmt::format(
        "The marks to import are in {}, under \"{}\". --roll-column chooses another column.",
        marks_file(own).string(), roll->marks_heading()));
  }
  print(options.json ? gradebook_json(book) : gradebook_table(book, Style::of(STDOUT_FILENO)));
  if (!own.csv.empty()) write_atomically(own.csv, gradebook_csv(book));
  if (!own.html.empty()) write_atomically(own.html, gradebook_html(book));
  if (!own.junit.empty()) write_atomically(own.junit, gradebook_junit(book));
  if (!own.feedback.empty()) {
    for (const auto& [name, page] : feedback_pages(book))
      write_atomically(fs::path(own.feedback) / name, page);
  }
  if (book.unjudged() > 0) {
    if (options.json) tell(counted(book.unjudged(), "mark") + " could not be judged.");
    // Gradescope has no blank mark. With no results, it reports that the autograder failed.
    if (!own.gradescope.empty())
      tell(own.gradescope + " was not written, since it would be unfair.");
    return kMachineFault;
  }
  if (!own.gradescope.empty()) write_atomically(own.gradescope, results);
  return kPassed;
}

}  // namespace

ExitCode run_grade(const Options& options, const GradeOptions& own) {
  const Catalogue course(course_named(options));
  const std::vector<const Lesson*> lessons = lessons_to_grade(options, own, course);
  const std::optional<grading::Roll> roll = roll_of(own);
  grading::GradingRequest request{.folder = own.folder,
                                  .single = own.single,
                                  .course = &course,
                                  .lessons = lessons,
                                  .backends = languages_to_grade(options, lessons),
                                  .any_language = own.any_language,
                                  .partial = own.partial,
                                  .seed = options.seed,
                                  .shard = shard_named(own.shard),
                                  .device = options.device,
                                  .also_visible = {own.allowed.begin(), own.allowed.end()},
                                  .outputs = reports_of(own),
                                  .memory_bytes = memory_limit(own),
                                  .jobs = own.jobs,
                                  .restart = own.restart};
  if (own.no_sandbox) request.isolation = grading::Isolation::none;
  if (own.sandbox == "user") request.isolation = grading::Isolation::user;
  if (own.sandbox == "bubblewrap") request.isolation = grading::Isolation::bubblewrap;
  if (!own.gradescope.empty() && !own.single &&
      grading::ClassExport(own.folder, false, [](const std::string&) {}).students().size() > 1) {
    throw InputError("--gradescope holds one student's results. Give their folder, with --single.");
  }

  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int number) {
      interrupting_signal = number;
      grading_interrupted = true;
    });
  }
  const std::optional<grading::Gradebook> book =
      grading::grade(request, {tell, RoundProgress(), grading_interrupted});
  if (book) return publish(*book, roll, options, own);
  tell("\nInterrupted. The same command goes on from here.");
  std::signal(interrupting_signal, SIG_DFL);
  std::raise(interrupting_signal);
  return kMachineFault;
}

ExitCode run_merge(const Options& options, const GradeOptions& own) {
  for (const fs::path& output : reports_of(own)) {
    for (const std::string& part : own.parts) {
      if (fs::weakly_canonical(fs::absolute(part)) != output) continue;
      throw InputError(fmt::format("{} would be overwritten. Give the report another name.", part));
    }
  }
  std::vector<grading::Gradebook> parts;
  parts.reserve(own.parts.size());
  for (const std::string& file : own.parts) parts.push_back(grading::read_gradebook(file));
  return publish(merge_shards(std::move(parts), own.parts), roll_of(own), options, own);
}

ExitCode run_autograder(const Options& options, const GradeOptions& own) {
  const Catalogue course(course_named(options));
  const std::vector<const Lesson*> lessons = lessons_to_grade(options, own, course);
  writable_outputs({own.zip}, {own.package});
  grading::BundleRequest request{.package = own.package, .course = course_named(options)};
  const auto pass_on = [&](const char* option, const auto& value) {
    request.options.push_back(fmt::format("{}={}", option, value));
  };
  for (const Lesson* lesson : lessons) pass_on("--lessons", lesson->folder);
  for (const Backend backend : languages_to_grade(options, lessons))
    pass_on("--backend", words(backend).id);
  if (own.any_language) request.options.emplace_back("--any-language");
  if (own.partial) request.options.emplace_back("--partial");
  if (options.seed) pass_on("--seed", *options.seed);
  pass_on("--timeout", options.device.timeout_seconds);
  pass_on("--memory", memory_limit(own) >> 20U);
  write_bundle(request, own.zip);
  tell(fmt::format("Wrote {}. It holds the solutions, so keep it and its image private.", own.zip));
  return kPassed;
}

}  // namespace lockstep::cli
