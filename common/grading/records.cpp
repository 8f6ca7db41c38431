#include "grading/records.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "grading/marking.hpp"
#include "grading/reports/reports.hpp"
#include "support/errors.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxGradebookBytes = std::size_t{1} << 30;

Backend backend_from(const Json& id) {
  if (const std::optional<Backend> backend = backend_named(id.get<std::string>())) return *backend;
  throw InputError(fmt::format("{} is no backend", id.dump()));
}

Status status_from(const std::string& name) {
  for (const Status status :
       {Status::pass, Status::skip, Status::error, Status::fail, Status::timeout}) {
    if (name_of(status) == name) return status;
  }
  throw InputError(fmt::format("\"{}\" is no status", name));
}

/// Format 2 is written only where a reader of format 1 would get the points wrong.
constexpr int kLatestFormat = 2;

int format_of(const Gradebook& book) {
  const auto is_plain = [&](const GradedLesson& lesson) {
    return lesson.points == std::round(lesson.points) && lesson.speed_points == 0 &&
           std::ranges::all_of(book.backends, [&](Backend each) { return lesson.speaks(each); });
  };
  return !book.partial && std::ranges::all_of(book.lessons, is_plain) ? 1 : kLatestFormat;
}

/// 10, not 10.0.
Json points_json(double points) {
  return points == std::round(points) ? Json(std::llround(points)) : Json(rounded(points));
}

Json lesson_json(const GradedLesson& lesson) {
  Json record{{"number", lesson.number},
              {"name", lesson.name},
              {"folder", lesson.folder},
              {"title", lesson.title},
              {"points", points_json(lesson.points)},
              {"speed_points", points_json(lesson.speed_points)},
              {"speed_ratio", lesson.speed_ratio},
              {"steps", lesson.steps},
              {"not_in", Json::array()}};
  for (const Backend backend : lesson.not_in) record["not_in"].push_back(words(backend).id);
  return record;
}

GradedLesson lesson_from(const Json& record) {
  GradedLesson lesson{record.at("number"),
                      record.at("name"),
                      record.at("folder"),
                      record.at("title"),
                      record.at("points"),
                      record.value("speed_points", 0.0),
                      record.value("speed_ratio", 0.0),
                      record.value("steps", std::size_t{0})};
  for (const Json& id : record.value("not_in", Json::array()))
    lesson.not_in.push_back(backend_from(id));
  return lesson;
}

Json student_json(const Gradebook& book, const Student& student) {
  Json results = Json::array();
  for (const Mark& mark : student.marks) {
    results.push_back(mark_json(mark));
    const GradedLesson& lesson = book.lessons.at(mark.lesson);
    results.back()["points"] = points_json(book.points_of(mark));
    results.back()["max_points"] =
        points_json(lesson.speaks(mark.backend) ? lesson.max_points() : 0);
    results.back()["speed_points"] = points_json(book.speed_points_of(mark));
  }
  const Score score = book.score_of(student);
  return {{"name", student.name},
          {"id", student.id},
          {"late", student.late},
          {"absent", student.absent},
          {"points", points_json(score.points)},
          {"max_points", points_json(score.max_points)},
          {"unjudged_points", points_json(score.unjudged_points)},
          {"notes", student.notes},
          {"results", results}};
}

Student student_from(const Gradebook& book, const Json& record) {
  Student student{.name = record.at("name"),
                  .notes = record.at("notes"),
                  .id = record.value("id", ""),
                  .late = record.value("late", false),
                  .absent = record.value("absent", false)};
  for (std::size_t lesson = 0; lesson < book.lessons.size(); ++lesson) {
    for (const Backend backend : book.backends) {
      const Json& result = record.at("results").at(student.marks.size());
      Mark& mark = student.marks.emplace_back(mark_from(result));
      mark.lesson = lesson;
      if (mark.backend != backend || result.at("lesson") != book.lessons[lesson].name)
        throw InputError(fmt::format("the results of {} are out of order", student.name));
    }
  }
  return student;
}

Gradebook gradebook_from(const Json& document) {
  if (document.at("format").get<int>() > kLatestFormat) throw InputError("it is of a later format");
  Gradebook book{.seed = document.at("seed"),
                 .any_language = document.at("any_language"),
                 .sandbox = document.at("sandbox"),
                 .shard = {document.at("shard").at("index"), document.at("shard").at("count")},
                 .roster = document.at("roster"),
                 .partial = document.value("partial", false)};
  if (book.shard.index < 1 || book.shard.index > book.shard.count)
    throw InputError("there can be no such shard");
  for (const Json& each : document.at("lessons")) book.lessons.push_back(lesson_from(each));
  for (const Json& id : document.at("backends")) book.backends.push_back(backend_from(id));
  for (const Json& each : document.at("students"))
    book.students.push_back(student_from(book, each));
  return book;
}

}  // namespace

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json mark_json(const Mark& mark) {
  Json record = *mark.json;
  record["attempted"] = mark.attempted;
  record["mistake"] = mark.mistake;
  record["feedback"] = mark.feedback;
  return record;
}

std::vector<double> passed_steps_in(const Json& record) {
  std::vector<double> ratios;
  for (const Json& step : record.at("steps")) {
    if (step.at("status") != name_of(Status::pass)) continue;
    const Json estimate = step.value("estimate", Json());
    const Json solution =
        estimate.is_object() ? estimate.value("solution_seconds", Json()) : Json();
    const bool is_known = solution.is_number() && solution > 0;
    ratios.push_back(is_known ? estimate.at("seconds").get<double>() / solution.get<double>() : 0);
  }
  return ratios;
}

Mark mark_from(const Json& record) {
  return {.backend = backend_from(record.at("backend")),
          .status = status_from(record.at("status")),
          .attempted = record.at("attempted"),
          .reason = clean_text(record.at("reason")),
          .feedback = record.at("feedback"),
          .mistake = record.at("mistake"),
          .json = std::make_shared<Json>(record),
          .passed_steps = passed_steps_in(record)};
}

std::string gradebook_json(const Gradebook& book) {
  Json document{{"format", format_of(book)},
                {"seed", book.seed},
                {"sandbox", book.sandbox},
                {"shard", {{"index", book.shard.index}, {"count", book.shard.count}}},
                {"roster", book.roster},
                {"any_language", book.any_language},
                {"partial", book.partial}};
  for (const char* list : {"backends", "lessons", "students", "mistakes"})
    document[list] = Json::array();
  for (const Backend backend : book.backends) document["backends"].push_back(words(backend).id);
  for (const GradedLesson& lesson : book.lessons)
    document["lessons"].push_back(lesson_json(lesson));
  for (const Student& student : book.students)
    document["students"].push_back(student_json(book, student));
  for (const CommonMistake& common : book.common_mistakes()) {
    document["mistakes"].push_back({{"lesson", book.lessons.at(common.lesson).name},
                                    {"mistake", common.mistake},
                                    {"example", common.example},
                                    {"students", common.students}});
  }
  return json_text(document, 2) + '\n';
}

Gradebook read_gradebook(const fs::path& file) {
  const std::string text = read_bytes(file, kMaxGradebookBytes);
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("{} is not what a finished `lockstep grade --json` prints: {}.",
                                  display_path(file), why));
  };
  if (text.empty()) throw refusal("it is empty. Grade that shard again");
  try {
    return gradebook_from(Json::parse(text));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw refusal(what.substr(what.find(' ') + 1, 200));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

std::string gradescope_json(const Gradebook& book, const Student& student) {
  Json tests = Json::array();
  for (const Mark* mark : book.counted_marks(student)) {
    const GradedLesson& lesson = book.lessons.at(mark->lesson);
    const bool names_language = mark->attempted || !book.any_language;
    tests.push_back(
        {{"name", names_language ? fmt::format("{} ({})", lesson.title, words(mark->backend).title)
                                 : lesson.title},
         {"number", book.any_language
                        ? std::to_string(lesson.number)
                        : fmt::format("{}.{}", lesson.number, static_cast<int>(mark->backend) + 1)},
         {"score", points_json(book.points_of(*mark))},
         {"max_score", points_json(lesson.max_points())},
         {"status", mark->status == Status::pass ? "passed" : "failed"},
         {"output", (mark->attempted ? "" : "Not handed in.\n") + mark->feedback +
                        speed_in_words(book, *mark)},
         {"output_format", "text"}});
  }
  std::string output = fmt::format("`lockstep check --seed {}` repeats these inputs.", book.seed);
  for (const std::string& note : student.notes) output += '\n' + note;
  return json_text({{"score", points_json(book.score_of(student).points)},
                    {"output", output},
                    {"output_format", "text"},
                    {"extra_data", {{"format", 1}, {"seed", book.seed}}},
                    {"tests", tests}},
                   2) +
         '\n';
}

}  // namespace lockstep::grading
