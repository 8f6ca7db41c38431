#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grading/reports/reports.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMistakesOnPage = 12;

constexpr std::string_view kPageStyle = R"(
:root { color-scheme: light dark; --line: #8884; --good: #2a8f4e; --bad: #d33; --open: #e0a000; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; } h2 { font-size: 1.15rem; margin-top: 2.2rem; }
h3 { font-size: 1rem; margin: .8rem 0 .2rem; overflow-wrap: anywhere; } h4 { margin: .6rem 0 .2rem; }
p { margin: .3rem 0; } a { color: inherit; } .faint { opacity: .7; font-weight: 400; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
pre { margin: 0; padding: .5rem; background: #8881; overflow-x: auto; }
.wide { overflow-x: auto; } table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
.number { text-align: right; white-space: nowrap; } summary { cursor: pointer; }
.marks tr > * + * { text-align: center; } .marks td a { display: block; text-decoration: none; }
.marks tbody th { font-weight: 400; min-width: 9rem; max-width: 20rem; overflow-wrap: anywhere; }
td.pass { background: #2a8f4e33; } td.fail { background: #d333; } td.open { background: #e0a00044; }
td.none { color: #888; } .mistakes th[scope] { white-space: nowrap; font-weight: 400; }
.bar { display: flex; width: 14rem; height: .8rem; margin-top: .35rem; background: #8883; }
.bar .pass { background: var(--good); } .bar .fail { background: var(--bad); } .bar .open { background: var(--open); }
.warning { margin: .8rem 0; padding: .3rem .8rem; border-left: 3px solid var(--open); background: #e0a00022; }
section { border-top: 1px solid var(--line); margin-top: 1rem; } :target { outline: 2px solid var(--open); }
)";

std::string_view outcome_of(const Mark& mark) {
  if (mark.status == Status::pass) return "pass";
  if (!mark.judged()) return "open";
  return mark.attempted ? "fail" : "none";
}

std::string introduction(const Gradebook& book) {
  std::vector<double> points;
  double most = 0;
  for (const Student& student : book.students) {
    const Score score = book.score_of(student);
    points.push_back(score.points);
    most = score.max_points;
  }
  std::ranges::sort(points);
  std::string html = "<h1>Grades</h1>\n<p>" + counted(points.size(), "student");
  if (book.shard.count > 1)
    html += fmt::format(" in shard {}/{}", book.shard.index, book.shard.count);
  if (!points.empty()) {
    html += fmt::format(": median {:g} of {} points, lowest {}, highest {}",
                        (points[(points.size() - 1) / 2] + points[points.size() / 2]) / 2.0, most,
                        points.front(), points.back());
  }
  html += fmt::format(
      ".{}</p>\n<p class=\"faint\">The inputs came from <code>--seed {}</code>. Sandbox: {}.</p>\n",
      book.any_language ? " Each lesson counts once, in the student's best language." : "",
      book.seed, html_text(book.sandbox));
  if (book.unjudged() > 0) {
    html += fmt::format(
        "<p class=\"warning\">{} could not be judged. Those points are neither earned nor lost: "
        "mend the cause, and grade again to finish them.</p>\n",
        counted(book.unjudged(), "mark"));
  }
  return html;
}

std::string lessons_section(const Gradebook& book) {
  std::vector<std::map<std::string_view, std::size_t>> outcomes(book.lessons.size());
  for (const Student& student : book.students) {
    for (const Mark* mark : book.counted_marks(student))
      ++outcomes[mark->lesson][outcome_of(*mark)];
  }
  std::string html =
      "<h2>Lessons</h2>\n<div class=\"wide\"><table><tr><th>Lesson<th class=\"number\">Passed"
      "<th class=\"number\">Failed<th class=\"number\">Not judged<th class=\"number\">Not "
      "handed in<th>\n";
  for (std::size_t i = 0; i < book.lessons.size(); ++i) {
    html += fmt::format("<tr><td>{}. {}", book.lessons[i].number, html_text(book.lessons[i].title));
    std::string bar;
    for (const std::string_view outcome : {"pass", "fail", "open", "none"}) {
      html += fmt::format("<td class=\"number\">{}", outcomes[i][outcome]);
      bar += fmt::format(R"(<span class="{}" style="flex: {}"></span>)", outcome,
                         outcomes[i][outcome]);
    }
    html += fmt::format("<td><div class=\"bar\">{}</div>\n", bar);
  }
  return html + "</table></div>\n";
}

std::string mistakes_section(const Gradebook& book) {
  std::vector<CommonMistake> mistakes = book.common_mistakes();
  if (mistakes.empty()) return {};
  mistakes.resize(std::min(mistakes.size(), kMistakesOnPage));
  std::string html =
      "<h2>The most common mistakes</h2>\n<div class=\"wide\"><table class=\"mistakes\">"
      "<tr><th class=\"number\">Students<th>Lesson<th>Mistake, and what it looks like\n";
  for (const CommonMistake& common : mistakes) {
    html += fmt::format(
        "<tr><td class=\"number\">{}<th scope=\"row\">{}<td><b>{}</b><p>{}</p>"
        "<details class=\"faint\"><summary>Who</summary>{}</details>\n",
        common.students.size(), html_text(book.lessons[common.lesson].folder),
        html_text(common.mistake), html_prose(common.example),
        html_text(join(common.students, "; ")));
  }
  return html + "</table></div>\n";
}

std::string marks_section(const Gradebook& book) {
  std::string html =
      "<h2>Points</h2>\n<p class=\"faint\">A mark links to its feedback. 0: wrong. -: not handed "
      "in, or still the starter. ?: not judged.</p>\n<div class=\"wide\"><table "
      "class=\"marks\"><thead><tr><th>Student<th>Total";
  std::string languages = "<tr><td><td>";
  for (const GradedLesson& lesson : book.lessons) {
    html += fmt::format(R"(<th colspan="{}" title="{}">{})", book.backends.size(),
                        html_text(lesson.title), lesson.number);
    for (const Backend backend : book.backends)
      languages += fmt::format("<th class=\"faint\"><small>{}</small>", words(backend).title);
  }
  html += languages + "<tbody>\n";
  for (std::size_t s = 0; s < book.students.size(); ++s) {
    const Student& student = book.students[s];
    html += fmt::format(R"(<tr><th scope="row"><a href="#s{}">{}</a><td><b>{}</b>)", s,
                        html_text(student.name) + (student.late ? " (late)" : ""),
                        total_of(book.score_of(student)));
    for (std::size_t m = 0; m < student.marks.size(); ++m) {
      const Mark& mark = student.marks[m];
      html += fmt::format(R"(<td class="{}"><a href="#s{}{}">{}</a>)", outcome_of(mark), s,
                          mark.status == Status::pass ? "" : fmt::format("-{}", m),
                          cell_of(book, mark));
    }
    html += '\n';
  }
  return html + "</table></div>\n";
}

std::string student_section(const Gradebook& book, std::size_t index) {
  const Student& student = book.students[index];
  std::string failures;
  std::string untried;
  std::string speeds;
  for (std::size_t m = 0; m < student.marks.size(); ++m) {
    const Mark& mark = student.marks[m];
    if (!book.lessons[mark.lesson].speaks(mark.backend)) continue;
    const std::string subject = html_text(
        fmt::format("{} in {}", book.lessons[mark.lesson].folder, words(mark.backend).title));
    if (const std::string speed = speed_in_words(book, mark); !speed.empty())
      speeds += fmt::format("<p>{}: {}</p>\n", subject, html_text(speed));
    if (mark.status == Status::pass) continue;
    if (mark.attempted) {
      failures += fmt::format(
          "<h4 id=\"s{}-{}\">{} <span class=\"faint\">{}</span></h4><pre>{}</pre>\n", index, m,
          subject, mark.judged() ? name_of(mark.status) : "not judged", html_text(mark.feedback));
    } else {
      untried +=
          fmt::format("<p id=\"s{}-{}\">{}: {}</p>\n", index, m, subject, html_text(mark.reason));
    }
  }
  std::string html =
      fmt::format("<section id=\"s{}\"><h3>{} <span class=\"faint\">{}</span></h3>\n", index,
                  html_text(student.name), total_of(book.score_of(student)));
  for (const std::string& note : remarks_on(student))
    html += fmt::format("<p class=\"warning\">{}</p>\n", html_text(note));
  html += speeds + failures;
  if (!untried.empty()) {
    html += fmt::format("<details><summary>Not handed in</summary>\n{}</details>\n", untried);
  }
  if (failures.empty() && untried.empty()) html += "<p>Everything passed.</p>\n";
  return html + "</section>\n";
}

std::string page_of(const std::string& title, const std::string& body) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "<title>{}</title>\n<style>{}</style>\n{}</html>\n",
      html_text(title), kPageStyle, body);
}

std::string_view result_in_words(const Gradebook& book, const Mark& mark) {
  if (mark.status == Status::pass) return "Passed";
  if (!mark.judged()) return "Not judged yet";
  if (!mark.attempted) return "Not handed in";
  return book.points_of(mark) > 0 ? "Partly right" : "Wrong";
}

std::string feedback_page(const Gradebook& book, const Student& student) {
  std::string rows;
  std::string details;
  for (const Mark* mark : book.counted_marks(student)) {
    const GradedLesson& lesson = book.lessons[mark->lesson];
    std::string subject = html_text(fmt::format("{}. {}", lesson.number, lesson.title));
    if (mark->attempted || !book.any_language)
      subject += fmt::format(" <span class=\"faint\">{}</span>", words(mark->backend).title);
    rows += fmt::format("<tr><td>{}<td class=\"{}\">{}<td class=\"number\">{} of {}\n", subject,
                        outcome_of(*mark), result_in_words(book, *mark),
                        mark->judged() ? fmt::format("{}", book.points_of(*mark)) : "?",
                        rounded(lesson.max_points()));
    const std::string speed = speed_in_words(book, *mark);
    if (student.absent || (mark->feedback.empty() && speed.empty())) continue;
    details += fmt::format("<h3>{}</h3>\n", subject);
    if (!speed.empty()) details += fmt::format("<p>{}</p>\n", html_text(speed));
    if (!mark->feedback.empty())
      details += fmt::format("<pre>{}</pre>\n", html_text(mark->feedback));
  }
  std::string body = fmt::format(
      "<h1>{} <span class=\"faint\">{}</span></h1>\n<p class=\"faint\"><code>lockstep check --seed "
      "{}</code> repeats the inputs that your work was checked with.</p>\n"
      "<table><tr><th>Lesson<th>Result<th class=\"number\">Points\n{}</table>\n",
      html_text(student.name), total_of(book.score_of(student)), book.seed, rows);
  for (const std::string& note : remarks_on(student))
    body += fmt::format("<p class=\"warning\">{}</p>\n", html_text(note));
  return page_of("Feedback for " + student.name, body + details);
}

/// Fit for any system's file names, and for a link.
std::string page_name_of(const Student& student) {
  constexpr std::size_t kMaxNameBytes = 100;
  std::string name = valid_utf8(student.name.substr(0, kMaxNameBytes));
  if (!student.id.empty() && !contains(name, student.id)) name += ' ' + student.id.substr(0, 40);
  for (char& letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x80 && std::isalnum(byte) == 0 && letter != '-') letter = '_';
  }
  return replace_all(name, "__", "_");
}

}  // namespace

std::string gradebook_html(const Gradebook& book) {
  std::string body = introduction(book) + lessons_section(book) + mistakes_section(book) +
                     marks_section(book) + "<h2>Feedback</h2>\n";
  for (std::size_t i = 0; i < book.students.size(); ++i) body += student_section(book, i);
  return page_of("Grades", body);
}

std::map<std::string, std::string> feedback_pages(const Gradebook& book) {
  std::map<std::string, std::string> pages;
  std::set<std::string> taken;
  for (const Student& student : book.students) {
    std::string name = page_name_of(student);
    for (int twin = 2; !taken.insert(lowercase(name)).second; ++twin)
      name = fmt::format("{}-{}", page_name_of(student), twin);
    pages[name + ".html"] = feedback_page(book, student);
  }
  return pages;
}

}  // namespace lockstep::grading
