#include "grading/grader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/checker.hpp"
#include "grading/best_copy.hpp"
#include "grading/cohort.hpp"
#include "grading/journal.hpp"
#include "grading/marking.hpp"
#include "grading/reports/reports.hpp"
#include "grading/rounds.hpp"
#include "grading/sandbox/cell.hpp"
#include "grading/sandbox/choice.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

GradedLesson as_graded(const Lesson& lesson) {
  GradedLesson graded{lesson.number,      lesson.name,         lesson.folder,
                      lesson.title,       lesson.exact_points, lesson.speed_points,
                      lesson.speed_ratio, lesson.steps.size()};
  for (const Backend backend : kBackends) {
    if (!lesson.speaks(backend)) graded.not_in.push_back(backend);
  }
  return graded;
}

/// One run, in up to four rounds: the solutions, to show that the machine can judge; the students;
/// their doubtful results again; and the solutions again, for what is doubtful still.
class Grader {
 public:
  Grader(const GradingRequest& request, const GradingObserver& observer)
      : request_(request),
        observer_(observer),
        cohort_(read_cohort(request, observer.notify)),
        jobs_(request.jobs != 0 ? request.jobs : default_jobs(request.memory_bytes)),
        settings_{.course = fs::canonical(request.course->folder()),
                  .device = request.device,
                  .every_step = request.partial} {
    open_journal();
    settings_.sandbox = choose_sandbox(needs(), scratch_.path());
    if (settings_.sandbox.isolation == Isolation::user) {
      open_to_all(scratch_.path());
      settings_.cache = scratch_.path() / "cache";
    }
    choose_seed();
  }

  std::optional<Gradebook> run() {
    std::vector<Slot> open = open_book();
    open = where_solutions_pass(open, "trying the solutions");
    open = mark_students(open, "grading", jobs_, false);
    open =
        mark_students(open, "repeating doubtful checks", std::max<std::size_t>(1, jobs_ / 2), true);
    open = where_solutions_pass(open, "trying the solutions again");
    if (observer_.interrupted) return std::nullopt;
    for (const Slot& slot : open) settle(slot);
    for (std::size_t i = 0; i < marks_.size(); ++i)
      book_.students.push_back(with_best_copies(book_, cohort_.submissions[i], marks_[i]));
    close_journal();
    return std::move(book_);
  }

 private:
  /// Indices of a student, of a lesson in one language, and of one of their copies of it.
  struct Slot {
    std::size_t student = 0;
    std::size_t exercise = 0;
    std::size_t copy = 0;
  };

  [[nodiscard]] const Lesson& lesson_of(std::size_t exercise) const {
    return *request_.lessons[exercise / request_.backends.size()];
  }
  [[nodiscard]] Backend backend_of(std::size_t exercise) const {
    return request_.backends[exercise % request_.backends.size()];
  }
  [[nodiscard]] const Work& work_of(Slot slot) const {
    return cohort_.submissions[slot.student].copies[slot.exercise][slot.copy];
  }

  void put(Slot slot, Mark mark) {
    mark.lesson = slot.exercise / request_.backends.size();
    marks_[slot.student][slot.exercise][slot.copy] = std::move(mark);
  }

  void settle(Slot slot) {
    const Mark& mark = marks_[slot.student][slot.exercise][slot.copy];
    if (journal_ && mark.judged()) journal_->record(key_of(slot), mark);
  }

  [[nodiscard]] std::string key_of(Slot slot) const {
    std::vector<std::string> parts{conditions_, cohort_.submissions[slot.student].name,
                                   std::to_string(slot.exercise)};
    for (const auto& [name, text] : work_of(slot).files) parts.insert(parts.end(), {name, text});
    return digest_of(parts);
  }

  void open_journal() {
    std::vector<std::string> run{fs::canonical(request_.folder), settings_.course,
                                 fmt::format("{}/{}", request_.shard.index, request_.shard.count)};
    for (const Lesson* lesson : request_.lessons) run.push_back(lesson->folder);
    for (const Backend backend : request_.backends) run.emplace_back(words(backend).id);
    try {
      state_ = state_folder() / digest_of(run);
      fs::create_directories(state_.parent_path());
      fs::permissions(state_.parent_path(), fs::perms::owner_all);
      journal_.emplace(state_.string() + ".journal");
    } catch (const std::runtime_error& error) {
      observer_.notify(
          fmt::format("If this run is interrupted, it cannot be resumed: {}", error.what()));
    }
  }

  void close_journal() {
    if (!journal_) return;
    if (book_.unjudged() == 0) journal_->remove();
    const fs::path copy = state_.string() + ".json";
    try {
      write_atomically(copy, gradebook_json(book_));
      observer_.notify(fmt::format("The results are kept in {}.", copy.string()));
    } catch (const InputError& error) {
      observer_.notify(capitalised(error.what()));
    }
  }

  void choose_seed() {
    std::optional<std::uint64_t> seed = request_.seed ? request_.seed : cohort_.shared_seed;
    const std::optional<std::uint64_t> earlier =
        journal_ && !request_.restart ? journal_->seed() : std::nullopt;
    settings_.seed = seed.value_or(earlier.value_or(fresh_seed()));
    if (journal_ && earlier != settings_.seed) journal_->start_afresh(settings_.seed);

    const DeviceOptions& device = request_.device;
    conditions_ = digest_of(
        {read_bytes(settings_.course / "course.so", std::size_t{1} << 30),
         fmt::format("{} {} {} {} {}", device.selector, device.timeout_seconds, device.validate,
                     request_.memory_bytes, name_of(settings_.sandbox.isolation))});
    if (request_.partial) conditions_ += " partial";
  }

  [[nodiscard]] SandboxNeeds needs() const {
    SandboxNeeds needs{.wanted = request_.isolation,
                       .hidden = {request_.folder, request_.course->folder()},
                       .also_visible = request_.also_visible,
                       .memory_bytes = request_.memory_bytes,
                       .shows_gpus = request_.device.selector != "cpu"};
    // The course's whole source goes, since its hints, mistakes and history all hold answers.
    const fs::path solutions = request_.lessons.front()->solutions.parent_path();
    needs.hidden.insert(needs.hidden.end(), {solutions, solutions.parent_path()});
    for (const Lesson* lesson : request_.lessons) {
      for (const fs::path& file : exercise_files(lesson->solutions, request_.backends))
        needs.secrets.push_back(file);
    }
    needs.secrets.insert(needs.secrets.end(), cohort_.samples.begin(), cohort_.samples.end());
    for (const fs::path& output : request_.outputs) {
      needs.hidden.push_back(output);
      needs.result_folders.push_back(fs::absolute(output).parent_path());
    }
    if (journal_) needs.hidden.push_back(state_.parent_path());
    return needs;
  }

  std::vector<Slot> make_slots() {
    std::vector<Slot> slots;
    for (const Submission& submission : cohort_.submissions) {
      std::vector<std::vector<Mark>>& marks = marks_.emplace_back();
      for (const std::vector<Work>& copies : submission.copies) {
        for (std::size_t copy = 0; copy < copies.size(); ++copy)
          slots.push_back({marks_.size() - 1, marks.size(), copy});
        marks.emplace_back(copies.size());
      }
    }
    return slots;
  }

  /// Enters the marks that need no run, and returns the rest.
  std::vector<Slot> open_book() {
    book_ = {.seed = settings_.seed,
             .backends = request_.backends,
             .any_language = request_.any_language,
             .sandbox = std::string(name_of(settings_.sandbox.isolation)),
             .shard = request_.shard,
             .roster = cohort_.roster,
             .partial = request_.partial};
    for (const Lesson* lesson : request_.lessons) book_.lessons.push_back(as_graded(*lesson));

    std::vector<Slot> open;
    std::size_t resumed = 0;
    for (const Slot slot : make_slots()) {
      if (const Work& work = work_of(slot); !work.obstacle.empty()) {
        Mark mark = mark_without_verdict(lesson_of(slot.exercise), backend_of(slot.exercise),
                                         work.status, work.obstacle);
        mark.attempted = work.attempted;
        mark.mistake = work.mistake;
        put(slot, std::move(mark));
      } else if (auto mark = journal_ ? journal_->find(key_of(slot)) : std::nullopt) {
        put(slot, std::move(*mark));
        ++resumed;
      } else {
        open.push_back(slot);
      }
    }
    observer_.notify(fmt::format("Grading {} with --seed {}. Sandbox: {}.",
                                 counted(marks_.size(), "student"), book_.seed, book_.sandbox));
    if (resumed > 0) {
      observer_.notify(
          fmt::format("Resuming, with {} from an unfinished run. --restart drops them.",
                      counted(resumed, "mark")));
    }
    return open;
  }

  void round(std::string_view name, const std::vector<Task>& tasks, std::size_t jobs,
             const std::function<void(std::size_t, Mark)>& take) const {
    if (tasks.empty() || observer_.interrupted) return;
    std::size_t done = 0;
    observer_.progress(name, done, tasks.size());
    const auto deliver = [&](std::size_t task, Mark mark) {
      take(task, std::move(mark));
      observer_.progress(name, ++done, tasks.size());
    };
    run_round(settings_, tasks, jobs, deliver, observer_.interrupted);
  }

  /// Returns the slots whose results are doubtful.
  std::vector<Slot> mark_students(const std::vector<Slot>& slots, std::string_view name,
                                  std::size_t jobs, bool each_alone) {
    // Two copies of a lesson have the same file names, so they cannot share a marker.
    std::vector<Task> tasks;
    tasks.reserve(slots.size());
    for (const Slot& slot : slots) {
      tasks.push_back({each_alone ? tasks.size() : (slot.student * kMaxCopies) + slot.copy,
                       backend_of(slot.exercise),
                       {&lesson_of(slot.exercise), &work_of(slot)}});
    }
    std::vector<Slot> doubtful;
    round(name, tasks, jobs, [&](std::size_t task, Mark mark) {
      const bool is_doubtful = mark.doubtful;
      put(slots[task], std::move(mark));
      is_doubtful ? doubtful.push_back(slots[task]) : settle(slots[task]);
    });
    return doubtful;
  }

  /// Where the worked answer fails, the fault is not the student's: those slots become unjudged.
  std::vector<Slot> where_solutions_pass(const std::vector<Slot>& slots, std::string_view name) {
    std::map<std::size_t, Work> solutions;
    for (const auto& [student, exercise, copy] : slots) {
      if (solutions.contains(exercise)) continue;
      solutions[exercise] = solution_of(lesson_of(exercise), backend_of(exercise));
    }
    std::vector<Task> tasks;
    std::vector<std::size_t> exercises;
    for (const auto& [exercise, work] : solutions) {
      tasks.push_back({0, backend_of(exercise), {&lesson_of(exercise), &work}});
      exercises.push_back(exercise);
    }
    std::map<std::size_t, Mark> faults;
    round(name, tasks, jobs_, [&](std::size_t task, const Mark& mark) {
      if (mark.status == Status::pass) return;
      faults[exercises[task]] = mark_without_verdict(
          *tasks[task].exercise.lesson, mark.backend, mark.judged() ? Status::error : mark.status,
          "Not judged, since the lesson's own solution does not pass on this machine. " +
              mark.reason);
    });

    std::vector<Slot> sound;
    for (const Slot& slot : slots) {
      faults.contains(slot.exercise) ? put(slot, faults[slot.exercise]) : sound.push_back(slot);
    }
    return sound;
  }

  const GradingRequest& request_;
  const GradingObserver& observer_;
  Cohort cohort_;
  std::size_t jobs_;
  TemporaryFolder scratch_;
  MarkerSettings settings_;
  /// The journal's and the results' path, without an extension.
  fs::path state_;
  std::optional<Journal> journal_;
  /// A digest of what a mark depends on, besides the seed and the student's files.
  std::string conditions_;
  /// By the indices of a Slot.
  std::vector<std::vector<std::vector<Mark>>> marks_;
  Gradebook book_;
};

}  // namespace

std::optional<Gradebook> grade(const GradingRequest& request, const GradingObserver& observer) {
  if (!emulator_installed()) {
    throw Unavailable(
        "this copy of Lockstep has no inspector, so wrong kernels could pass. Grade with a full "
        "installation.");
  }
  return Grader(request, observer).run();
}

}  // namespace lockstep::grading
