#include "workspace/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "course/catalogue.hpp"
#include "support/errors.hpp"
#include "support/system.hpp"

namespace lockstep {
namespace {

using nlohmann::json;

constexpr int kProgressFormat = 1;

std::vector<Backend> backends_from(const json& ids) {
  std::vector<Backend> backends;
  for (const std::string& id : ids.get<std::vector<std::string>>()) {
    if (const std::optional<Backend> backend = backend_named(id)) backends.push_back(*backend);
  }
  return backends;
}

json ids_of(const auto& backends) {
  json ids = json::array();
  for (const Backend backend : backends) ids.push_back(words(backend).id);
  return ids;
}

Progress progress_from(const json& document) {
  Progress progress{backends_from(document.at("languages")), document.at("current")};
  for (const auto& [lesson, record] : document.at("lessons").items()) {
    const std::vector<Backend> passed = backends_from(record.at("passed"));
    progress.lessons[lesson] = {{passed.begin(), passed.end()},
                                record.at("hints_seen"),
                                record.value("best_seconds", std::map<std::string, double>()),
                                record.value("hint_step", std::size_t{1})};
  }
  progress.card = document.value("gpu", "");
  progress.course = document.value("course", "");
  progress.course_from_workspace = document.value("course_from_workspace", "");
  return progress;
}

std::string text_of(const Progress& progress) {
  json lessons = json::object();
  for (const auto& [lesson, record] : progress.lessons) {
    lessons[lesson] = {{"passed", ids_of(record.passed)}, {"hints_seen", record.hints_seen}};
    if (record.hint_step != 1) lessons[lesson]["hint_step"] = record.hint_step;
    if (!record.best_seconds.empty()) lessons[lesson]["best_seconds"] = record.best_seconds;
  }
  json document{{"format", kProgressFormat},
                {"languages", ids_of(progress.languages)},
                {"current", progress.current},
                {"lessons", lessons}};
  if (!progress.card.empty()) document["gpu"] = progress.card;
  if (!progress.course.empty()) {
    document["course"] = progress.course;
    document["course_from_workspace"] = progress.course_from_workspace;
  }
  return document.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace

std::vector<Backend> Progress::followed() const {
  return languages.empty() ? std::vector(kBackends.begin(), kBackends.end()) : languages;
}

bool Progress::has_passed(const std::string& lesson, Backend backend) const {
  return lessons.contains(lesson) && lessons.at(lesson).passed.contains(backend);
}

bool Progress::is_done(const std::string& lesson) const {
  const std::vector<Backend> wanted = followed();
  return std::all_of(wanted.begin(), wanted.end(),
                     [&](Backend backend) { return has_passed(lesson, backend); });
}

bool Progress::is_done(const Lesson& lesson) const {
  const auto passed = [&](Backend backend) { return has_passed(lesson.folder, backend); };
  const std::vector<Backend> wanted = followed();
  // Someone who steps outside their own languages for a lesson need not do so twice.
  if (std::ranges::none_of(wanted, [&](Backend backend) { return lesson.speaks(backend); }))
    return std::ranges::any_of(lesson.languages, passed);
  return std::ranges::all_of(lesson.languages_among(wanted), passed);
}

Progress ProgressFile::read() const {
  if (unsaved_) return *unsaved_;
  if (!fs::exists(file_)) return {};
  const std::string text = read_bytes(file_, 64 * kMaxTextBytes);
  try {
    const json document = json::parse(text);
    if (document.at("format").get<int>() > kProgressFormat) {
      throw InputError(fmt::format("{} was written by a newer Lockstep. Update this one to use it.",
                                   display_path(file_)));
    }
    return progress_from(document);
  } catch (const json::exception&) {
    const fs::path kept = unused_name(file_, ".damaged-");
    fs::rename(file_, kept);
    write_atomically(file_, text_of({}));
    notify_(
        fmt::format("{} is damaged, and has been kept as {}. Your kernels are untouched: `lockstep "
                    "check --all` "
                    "finds your passes again.",
                    display_path(file_), kept.filename().string()));
    return {};
  }
}

Progress ProgressFile::update(const std::function<void(Progress&)>& change) const {
  const Descriptor lock = lock_folder(file_.parent_path());
  Progress progress = read();
  const std::string before = text_of(progress);
  change(progress);
  const std::string after = text_of(progress);
  try {
    if (after != before || unsaved_ || !fs::exists(file_)) write_atomically(file_, after);
    unsaved_.reset();
  } catch (const std::runtime_error& error) {
    if (!unsaved_) notify_(fmt::format("Your progress is not saved: {}", error.what()));
    unsaved_ = progress;
  }
  return progress;
}

}  // namespace lockstep
