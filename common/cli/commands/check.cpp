#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/outputs.hpp"
#include "course/host_program.hpp"
#include "report/json.hpp"
#include "report/progress_meter.hpp"
#include "report/verdict_text.hpp"
#include "support/errors.hpp"
#include "workspace/languages.hpp"

namespace lockstep::cli {
namespace {

std::optional<Picture> own_picture(const Options& options,
                                   const std::vector<const Lesson*>& lessons) {
  if (options.picture.empty()) return std::nullopt;
  for (const Lesson* lesson : lessons) {
    for (const Step& step : lesson->steps) {
      if (step.takes_picture) return load_grey_picture(options.picture);
    }
  }
  throw InputError("--picture is for lessons on images. Name one of those, or leave it out.");
}

bool has_full_size(const Lesson* lesson) {
  return std::ranges::any_of(lesson->steps,
                             [](const Step& step) { return step.program && step.program->full; });
}

/// The followed languages, as far as the lesson has them. If it has none, it is checked only when
/// it is the one lesson that is asked for, and then in the languages that the learner has begun.
std::vector<Backend> languages_to_check(Context& context, const Lesson& lesson,
                                        const std::vector<Backend>& followed, bool is_alone) {
  const std::string note = about_languages(lesson, context.catalogue, followed);
  if (!is_optional(lesson, context.catalogue, followed)) {
    if (note.empty()) return followed;
    if (!context.options.solutions) tell(note);
    return lesson.languages_among(followed);
  }
  tell(note);
  if (!is_alone) return {};
  return context.options.solutions ? lesson.languages
                                   : languages_begun(lesson, context.workspace());
}

/// At full size the languages take turns, so that each has the whole machine.
std::vector<Verdict> check_lesson(Context& context, const Lesson& lesson,
                                  const std::vector<Backend>& backends, CheckRequest request) {
  if (!request.full) return context.check(lesson, backends, request);
  std::vector<Verdict> verdicts;
  for (const Backend backend : backends) {
    ProgressMeter meter(::isatty(STDERR_FILENO) != 0);
    request.progress = [&](Backend language, double fraction) {
      fmt::print(stderr, "{}",
                 meter.update(fmt::format("{} at full size", words(language).title),
                              static_cast<std::size_t>(100 * fraction), 100));
    };
    verdicts.push_back(context.checker(backend).check(lesson, request));
    fmt::print(stderr, "{}", meter.close());
  }
  return verdicts;
}

}  // namespace

ExitCode run_check(const Options& options) {
  Context context(options);
  const auto lessons = context.lessons(options.all || options.solutions);
  const std::optional<Picture> picture = own_picture(options, lessons);
  if (options.full && std::ranges::none_of(lessons, has_full_size)) {
    throw InputError(
        "--full is for lessons that stream their data, such as parallel-queues. Name one of those, "
        "or leave it out.");
  }
  const Workspace* workspace = options.solutions ? nullptr : &context.workspace();
  const std::vector<Backend> backends = options.solutions ? context.backends() : context.followed();
  Detail detail = lessons.size() == 1 ? Detail::steps : Detail::brief;
  if (options.advice) detail = Detail::advice;

  CheckRequest request{.seed = options.seed.value_or(fresh_seed()),
                       .tuned = options.tuned,
                       .picture = picture ? &*picture : nullptr,
                       .full = options.full,
                       .starts = options.full ? nullptr : note_case,
                       .card = context.cards().front()};
  std::vector<Verdict> verdicts;
  bool has_any_language = false;
  for (const Lesson* lesson : lessons) {
    const std::vector<Backend> languages =
        languages_to_check(context, *lesson, backends, lessons.size() == 1);
    has_any_language |= !languages.empty();
    request.folder = workspace != nullptr ? workspace->folder_of(*lesson) : lesson->solutions;
    if (workspace != nullptr || picture) {
      request.picture_folder = context.workspace().folder_of(*lesson) / "pictures" /
                               (options.solutions ? "solution" : "");
    }
    for (Verdict& verdict : check_lesson(context, *lesson, languages, request)) {
      if (verdict.steps.empty()) continue;  // The lesson has no tuned version.
      if (workspace != nullptr) workspace->recall_best(verdict);
      if (!options.json) print(render_verdict(verdict, detail, context.style));
      if (workspace != nullptr) workspace->record(verdict);
      verdicts.push_back(std::move(verdict));
    }
  }
  if (verdicts.empty() && has_any_language)
    throw InputError("these lessons have no tuned versions. Leave out --tuned.");
  const ExitCode code =
      has_any_language ? exit_code_of(verdicts, !options.backends.empty()) : kPassed;

  if (options.format != FindingsFormat::none) {
    print_diagnostics(diagnostics_of(verdicts, options.advice), options.format);
    return code;
  }
  if (options.json) {
    print(verdicts_json(verdicts, request.seed));
  } else if (has_any_language) {
    print(fmt::format("\nThe inputs came from --seed {}.\n{}\n", request.seed,
                      render_tally(verdicts)));
  }
  return code;
}

}  // namespace lockstep::cli
