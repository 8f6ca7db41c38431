#include "grading/records.hpp"

#include <fmt/core.h>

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

Json student_json(const Gradebook& book, const Student& student) {
  Json results = Json::array();
  for (const Mark& mark : student.marks) {
    results.push_back(mark_json(mark));
    results.back()["points"] = book.points_of(mark);
    results.back()["max_points"] = book.lessons.at(mark.lesson).points;
  }
  const Score score = book.score_of(student);
  return {{"name", student.name},           {"points", score.points},
          {"max_points", score.max_points}, {"unjudged_points", score.unjudged_points},
          {"notes", student.notes},         {"results", results}};
}

Student student_from(const Gradebook& book, const Json& record) {
  Student student{record.at("name"), record.at("notes")};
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
  if (document.at("format") != 1) throw InputError("it is of a later format");
  Gradebook book{.seed = document.at("seed"),
                 .any_language = document.at("any_language"),
                 .sandbox = document.at("sandbox"),
                 .shard = {document.at("shard").at("index"), document.at("shard").at("count")},
                 .roster = document.at("roster")};
  if (book.shard.index < 1 || book.shard.index > book.shard.count)
    throw InputError("there can be no such shard");
  for (const Json& each : document.at("lessons")) {
    book.lessons.push_back({each.at("number"), each.at("name"), each.at("folder"), each.at("title"),
                            each.at("points")});
  }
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

Mark mark_from(const Json& record) {
  return {.backend = backend_from(record.at("backend")),
          .status = status_from(record.at("status")),
          .attempted = record.at("attempted"),
          .reason = clean_text(record.at("reason")),
          .feedback = record.at("feedback"),
          .mistake = record.at("mistake"),
          .json = std::make_shared<Json>(record)};
}

std::string gradebook_json(const Gradebook& book) {
  Json document{{"format", 1},
                {"seed", book.seed},
                {"sandbox", book.sandbox},
                {"shard", {{"index", book.shard.index}, {"count", book.shard.count}}},
                {"roster", book.roster},
                {"any_language", book.any_language}};
  for (const char* list : {"backends", "lessons", "students", "mistakes"})
    document[list] = Json::array();
  for (const Backend backend : book.backends) document["backends"].push_back(words(backend).id);
  for (const GradedLesson& lesson : book.lessons) {
    document["lessons"].push_back({{"number", lesson.number},
                                   {"name", lesson.name},
                                   {"folder", lesson.folder},
                                   {"title", lesson.title},
                                   {"points", lesson.points}});
  }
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
         {"score", book.points_of(*mark)},
         {"max_score", lesson.points},
         {"status", mark->status == Status::pass ? "passed" : "failed"},
         {"output", mark->feedback},
         {"output_format", "text"}});
  }
  std::string output = fmt::format("`lockstep check --seed {}` repeats these inputs.", book.seed);
  for (const std::string& note : student.notes) output += '\n' + note;
  return json_text({{"score", book.score_of(student).points},
                    {"output", output},
                    {"output_format", "text"},
                    {"extra_data", {{"format", 1}, {"seed", book.seed}}},
                    {"tests", tests}},
                   2) +
         '\n';
}

}  // namespace lockstep::grading
