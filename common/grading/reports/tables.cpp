#include <fmt/core.h>

#include <algorithm>

#include "grading/reports/reports.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMistakesInTable = 5;
constexpr std::size_t kFaultsInTable = 6;

std::string on_one_line(std::string_view text) {
  return replace_all(replace_all(printable(text), "\n", " "), "\t", " ");
}

/// A row for each student and language keeps a whole course within a terminal's width.
std::string marks_table(const Gradebook& book, const Style& style) {
  const std::size_t languages = book.backends.size();
  std::vector<std::string> heading{"student", "total", "language"};
  for (const GradedLesson& lesson : book.lessons)
    heading.push_back(fmt::format("{:02}", lesson.number));
  for (std::string& cell : heading) cell = style.paint(Tone::faint, cell);

  std::vector<std::vector<std::string>> rows{heading};
  for (const Student& student : book.students) {
    for (std::size_t language = 0; language < languages; ++language) {
      std::vector<std::string> row{"", "", std::string(words(book.backends[language]).title)};
      if (language == 0) {
        row[0] = on_one_line(student.name) + (student.late ? " (late)" : "");
        row[1] = style.paint(Tone::strong, total_of(book.score_of(student)));
      }
      for (std::size_t i = language; i < student.marks.size(); i += languages) {
        const Mark& mark = student.marks[i];
        Tone tone = mark.status == Status::pass ? Tone::good : Tone::bad;
        if (!mark.attempted) tone = Tone::faint;
        row.push_back(style.paint(mark.judged() ? tone : Tone::warning, cell_of(book, mark)));
      }
      rows.push_back(std::move(row));
    }
  }
  return columns(rows, "lrl" + std::string(book.lessons.size(), 'r'));
}

std::string mistakes_table(const Gradebook& book) {
  std::vector<std::vector<std::string>> rows;
  for (const CommonMistake& common : book.common_mistakes()) {
    if (rows.size() == kMistakesInTable) break;
    rows.push_back({counted(common.students.size(), "student"), book.lessons[common.lesson].folder,
                    on_one_line(common.mistake)});
  }
  return rows.empty() ? "" : "\nThe most common mistakes:\n" + columns(rows, "lll", "  ");
}

std::string not_handed_in(const Gradebook& book, const Student& student) {
  std::vector<std::string> names;
  for (const Mark* mark : book.counted_marks(student)) {
    if (mark->attempted) continue;
    names.push_back(book.lessons[mark->lesson].folder);
    if (!book.any_language && book.backends.size() > 1)
      names.back() += fmt::format(" {}", words(mark->backend).id);
  }
  return join(names, ", ");
}

std::string faults_of(const Gradebook& book, const Style& style) {
  std::map<std::string, std::vector<std::string>> places_by_reason;
  for (const Student& student : book.students) {
    for (const Mark* mark : book.counted_marks(student)) {
      if (mark->judged()) continue;
      places_by_reason[mark->reason].push_back(fmt::format("{}, {} in {}", student.name,
                                                           book.lessons[mark->lesson].folder,
                                                           words(mark->backend).title));
    }
  }
  if (places_by_reason.empty()) return {};
  std::string text =
      '\n' + style.wrap(fmt::format("{} could not be judged. Those points are neither earned nor "
                                    "lost: mend the cause, and grade again to finish them.",
                                    counted(book.unjudged(), "mark")),
                        "");
  std::size_t shown = 0;
  for (const auto& [reason, places] : places_by_reason) {
    if (shown++ == kFaultsInTable) return text + "  ... --html and --json have the rest.\n";
    const std::string others =
        places.size() > 1 ? fmt::format(", and {} more", places.size() - 1) : "";
    text += style.wrap(printable(fmt::format("{}{}: {}", places.front(), others, reason)), "    ",
                       "  ");
  }
  return text;
}

}  // namespace

std::string cell_of(const Gradebook& book, const Mark& mark) {
  if (!book.lessons.at(mark.lesson).speaks(mark.backend)) return "";
  if (!mark.judged()) return "?";
  return mark.attempted ? fmt::format("{}", book.points_of(mark)) : "-";
}

std::string speed_in_words(const Gradebook& book, const Mark& mark) {
  const GradedLesson& lesson = book.lessons.at(mark.lesson);
  if (lesson.speed_points == 0 || book.points_of(mark) == 0) return {};
  std::vector<std::string> ratios;
  ratios.reserve(mark.passed_steps.size());
  for (const double ratio : mark.passed_steps)
    ratios.push_back(ratio > 0 ? fmt::format("{:.2f}", ratio) : "unknown");
  return fmt::format(
      "{} of {} points for speed. The estimated time is {} times the solution's, and up to {} "
      "earns them all.",
      book.speed_points_of(mark), lesson.speed_points, join(ratios, ", "), lesson.speed_ratio);
}

std::vector<std::string> remarks_on(const Student& student) {
  std::vector<std::string> remarks = student.notes;
  if (student.late) remarks.insert(remarks.begin(), "Handed in late. No points were taken off.");
  return remarks;
}

std::string for_spreadsheets(const std::string& csv) {
  // Excel garbles accents without a byte-order mark, and some importers stumble over one.
  const bool is_plain = std::ranges::all_of(csv, [](unsigned char c) { return c < 0x80; });
  return is_plain ? csv : "\xEF\xBB\xBF" + csv;
}

std::string total_of(const Score& score) {
  return fmt::format("{}{}/{}", score.points, score.unjudged_points > 0 ? "+?" : "",
                     score.max_points);
}

std::string gradebook_table(const Gradebook& book, const Style& style) {
  std::string notes;
  std::vector<std::string> absent;
  for (const Student& student : book.students) {
    if (student.absent) absent.push_back(student.name);
    for (const std::string& note :
         student.absent ? std::vector<std::string>() : remarks_on(student))
      notes += style.wrap(printable(fmt::format("{}: {}", student.name, note)), "    ", "  ");
  }
  if (!absent.empty())
    notes += style.wrap(printable("Handed in nothing: " + join(absent, "; ")), "    ", "  ");
  return marks_table(book, style) +
         style.paint(Tone::faint,
                     "0: wrong.  -: not handed in, or still the starter.  ?: not judged.") +
         '\n' + mistakes_table(book) + (notes.empty() ? "" : "\nNotes:\n" + notes) +
         faults_of(book, style) + fmt::format("\nThe inputs came from --seed {}.\n", book.seed);
}

std::string gradebook_csv(const Gradebook& book) {
  std::string text = "name,points,max_points";
  for (const GradedLesson& lesson : book.lessons) {
    for (const Backend backend : book.backends)
      text += ',' + csv_text(fmt::format("{} {}", lesson.folder, words(backend).id));
  }
  const bool has_ids =
      std::ranges::any_of(book.students, [](const Student& each) { return !each.id.empty(); });
  text += has_ids ? ",seed,remarks,id,late\r\n" : ",seed,remarks\r\n";

  for (const Student& student : book.students) {
    // What is not judged stays blank, so that an import cannot take it for a low mark.
    const Score score = book.score_of(student);
    text += fmt::format("{},{},{}", csv_text(student.name),
                        score.unjudged_points == 0 ? fmt::format("{}", score.points) : "",
                        score.max_points);
    for (const Mark& mark : student.marks)
      text += ',' + (mark.judged() && book.lessons[mark.lesson].speaks(mark.backend)
                         ? fmt::format("{}", book.points_of(mark))
                         : "");
    std::vector<std::string> remarks = remarks_on(student);
    if (const std::string lessons = not_handed_in(book, student); !lessons.empty())
      remarks.push_back(fmt::format("Not handed in: {}.", lessons));
    if (score.unjudged_points > 0) {
      remarks.push_back(fmt::format("{} points earned, and {} more not judged.", score.points,
                                    score.unjudged_points));
    }
    text += fmt::format(",{},{}", book.seed, csv_text(join(remarks, " ")));
    if (has_ids) text += fmt::format(",{},{}", csv_text(student.id), student.late ? "late" : "");
    text += "\r\n";
  }
  return for_spreadsheets(text);
}

}  // namespace lockstep::grading
