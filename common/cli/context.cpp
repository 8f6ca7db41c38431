#include "cli/context.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <future>

#include "backends/isolated/isolated.hpp"
#include "cli/heartbeat.hpp"
#include "model/card.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"

namespace lockstep::cli {
namespace {

constexpr std::string_view kBuiltInCourse = "built-in";

fs::path workspace_named(const Options& options) {
  return options.workspace.empty() ? Workspace::default_folder() : fs::path(options.workspace);
}

/// Those that some lesson of the course is written in or, if there are none, its first lesson's.
std::vector<Backend> spoken_in(const Catalogue& course, const std::vector<Backend>& backends) {
  std::vector<Backend> spoken = backends;
  std::erase_if(spoken, [&](Backend backend) {
    return std::ranges::none_of(course.lessons(),
                                [&](const Lesson& lesson) { return lesson.speaks(backend); });
  });
  return spoken.empty() ? course.lessons().front().languages : spoken;
}

}  // namespace

void print(std::string_view text) {
  const Heartbeat::Pause pause;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void tell(const std::string& message) {
  const Heartbeat::Pause pause;
  fmt::print(stderr, "{}\n", printable(message));
}

std::string lasting_name_of(const std::string& card) {
  const model::Card loaded = model::load_card(card);
  return loaded.file.parent_path() == share_folder() / "cards" ? loaded.name
                                                               : fs::absolute(loaded.file).string();
}

fs::path course_named(const Options& options) {
  return options.course == kBuiltInCourse && !fs::exists(options.course) ? "" : options.course;
}

Context::Context(const Options& given)
    : Context(given, given.course.empty() ? Workspace::course_of(workspace_named(given))
                                          : course_named(given)) {}

Context::Context(const Options& given, const fs::path& course)
    : options(given),
      catalogue(course),
      style(Style::of(STDOUT_FILENO)),
      workspace_folder_(workspace_named(given)) {}

bool Context::has_workspace() const { return fs::is_directory(workspace_folder_); }

const Workspace& Context::make_workspace() {
  if (!workspace_) {
    workspace_.emplace(workspace_folder_, catalogue,
                       [this](const std::string& notice) { notify(notice); });
  }
  return *workspace_;
}

const Workspace& Context::workspace() {
  if (!options.workspace.empty() && !has_workspace()) {
    throw InputError(
        fmt::format("there is no workspace at {}. Check the name, or make one there "
                    "with `lockstep init`.",
                    options.workspace));
  }
  return make_workspace();
}

Progress Context::progress() {
  return has_workspace() || !options.workspace.empty() ? workspace().progress().read() : Progress{};
}

std::vector<const Lesson*> Context::lessons(bool all_by_default) {
  if (options.solutions) require_solutions(catalogue.lessons().front());
  std::vector<const Lesson*> chosen;
  for (const std::string& name : options.lessons) {
    const Lesson* lesson = &catalogue.find(name);
    if (std::find(chosen.begin(), chosen.end(), lesson) == chosen.end()) chosen.push_back(lesson);
  }
  if (!chosen.empty()) return chosen;
  if (!all_by_default) {
    return {has_workspace() ? &workspace().current(progress()) : &catalogue.lessons().front()};
  }
  for (const Lesson& lesson : catalogue.lessons()) chosen.push_back(&lesson);
  return chosen;
}

std::vector<Backend> Context::followed() {
  return options.backends.empty() ? spoken_in(catalogue, progress().followed()) : options.backends;
}

std::vector<Backend> Context::backends() const {
  return options.backends.empty() ? spoken_in(catalogue, Progress{}.followed()) : options.backends;
}

std::vector<std::string> Context::cards() {
  if (!options.cards.empty()) return options.cards;
  const std::string chosen =
      has_workspace() && fs::exists(workspace_folder_ / "progress.json") ? progress().card : "";
  try {
    return {chosen.empty() ? kVerdictCard : lasting_name_of(chosen)};
  } catch (const InputError& error) {
    notify(fmt::format("Your card is not used: {}", error.what()));
    return {kVerdictCard};
  }
}

Checker& Context::checker(Backend backend) {
  return checkers_.try_emplace(backend, backend, options.device, open_isolated).first->second;
}

std::vector<Verdict> Context::check(const Lesson& lesson, const std::vector<Backend>& languages,
                                    const CheckRequest& request) {
  if (languages.empty()) return {};
  const std::vector<Backend> spoken = lesson.languages_among(languages);
  if (options.backends.size() == 1 && !lesson.speaks(options.backends.front())) {
    notify(fmt::format("{} is not written in {}, so it is checked in {}.", lesson.folder,
                       words(options.backends.front()).title, words(spoken.front()).title));
  }
  std::vector<std::future<Verdict>> running;
  running.reserve(spoken.size());
  for (const Backend backend : spoken) {
    running.push_back(std::async(std::launch::async, &Checker::check, &checker(backend),
                                 std::cref(lesson), std::cref(request)));
  }
  std::vector<Verdict> verdicts;
  verdicts.reserve(running.size());
  for (std::future<Verdict>& each : running) verdicts.push_back(each.get());
  return verdicts;
}

void note_case(const Lesson& lesson, Backend backend, const std::string& what) {
  Heartbeat::note(fmt::format("lesson {}, {}: {}", lesson.number, words(backend).title, what));
}

ExitCode exit_code_of(const std::vector<Verdict>& verdicts, bool named) {
  const auto any = [&](Status status) {
    return std::any_of(verdicts.begin(), verdicts.end(),
                       [&](const Verdict& verdict) { return verdict.status() == status; });
  };
  if (any(Status::fail) || any(Status::timeout)) return kKernelFailed;
  if (any(Status::error) || !any(Status::pass) || (named && any(Status::skip)))
    return kMachineFault;
  return kPassed;
}

}  // namespace lockstep::cli
