#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "cli/commands.hpp"
#include "cli/commands/trace.hpp"
#include "cli/context.hpp"
#include "cli/editor_settings.hpp"
#include "cli/heartbeat.hpp"
#include "cli/lesson_menu.hpp"
#include "cli/pager.hpp"
#include "cli/verdict_board.hpp"
#include "report/markdown.hpp"
#include "report/verdict_text.hpp"
#include "support/text.hpp"
#include "workspace/languages.hpp"

namespace lockstep::cli {
namespace {

constexpr std::string_view kClearScreen = "\x1b[H\x1b[2J";
/// A message that would leave the report less room than this goes to the pager.
constexpr std::size_t kLeastReportRows = 10;

using FileStates = std::vector<std::tuple<fs::path, fs::file_time_type, std::uintmax_t>>;

std::string introduction(Context& context, const Lesson& lesson,
                         const std::vector<Backend>& languages) {
  std::vector<std::string> files;
  for (const fs::path& starter :
       exercise_files(lesson.starters, lesson.languages_among(languages))) {
    files.push_back(starter.filename());
  }
  const Style& style = context.style;
  const fs::path folder = context.workspace().folder_of(lesson);
  return fmt::format(
      "{}\n{}\n\n{}\n",
      style.paint(Tone::strong, fmt::format("Lesson {}: {}", lesson.number, lesson.title)),
      render_progress_bar(context.catalogue, context.progress(), style),
      style.wrap(fmt::format("Read README.md and edit {} in {}", join(files, ", "),
                             style.paint(Tone::code, printable(display_path(folder)))),
                 ""));
}

/// The learner's loop.
class Watcher {
 public:
  explicit Watcher(Context& context) : context_(context), workspace_(context.workspace()) {
    context_.notify = [this](const std::string& notice) { notice_ = notice; };
  }

  void run() {
    if (!context_.options.cards.empty())
      workspace_.progress().update(
          [&](Progress& progress) { progress.card = context_.cards().front(); });
    if (!context_.options.backends.empty()) {
      follow(context_.options.backends);
    } else if (context_.progress().languages.empty() && context_.backends().size() > 1 &&
               !ask_language()) {
      return;
    }
    go_to(workspace_.current(context_.progress()));
    for (;;) {
      const std::optional<char> key = await_key(keyboard_, screen_, was_saved_);
      if (key == 'q') return;
      if (key) {
        obey(*key);
      } else {
        check();
      }
    }
  }

 private:
  void obey(char key) {
    switch (key) {
      case 'h': show_hints(); break;
      case 't': show_text(); break;
      case 'l': show_list(); break;
      case ' ':
      case Keyboard::kDown:
      case Keyboard::kPageDown: show_report(); break;
      case 'n': move_by(1); break;
      case 'p': move_by(-1); break;
      case 'a':
        verdicts_.toggle_advice();
        draw();
        break;
      case 'g':
        ask_language();
        check();
        break;
      default:
        draw(is_trace_key(key) && verdicts_.focused() != nullptr
                 ? browse_trace(context_, *verdicts_.focused(), keyboard_, key)
                 : "");
    }
  }

  std::vector<Backend> languages() {
    const std::vector<Backend> followed = context_.progress().followed();
    return lesson_ != nullptr ? lesson_->languages_among(followed) : followed;
  }

  bool lesson_is_optional() {
    return is_optional(*lesson_, context_.catalogue, context_.progress().followed());
  }

  void follow(const std::vector<Backend>& backends) {
    workspace_.progress().update([&](Progress& progress) { progress.languages = backends; });
  }

  /// Returns false if the learner leaves without choosing.
  bool ask_language() {
    print(
        fmt::format("{}{}\n\n"
                    "  1  OpenCL     C, for GPUs and CPUs of any make\n"
                    "  2  CUDA       C++, for NVIDIA's GPUs; the most widely used\n"
                    "  3  Vulkan     GLSL, for nearly every GPU, phones included\n"
                    "  4  all three\n\n"
                    "Each works here without a GPU, and you can change at any time.\n"
                    "Press 1, 2, 3 or 4.\n",
                    kClearScreen,
                    context_.style.paint(Tone::strong, "Which language do you want to write in?")));
    for (;;) {
      const char key = keyboard_.key(-1).value_or(' ');
      if (key == 'q') return false;
      if (key < '1' || key > '4') continue;
      follow(key == '4' ? Progress{}.followed() : std::vector{kBackends.at(key - '1')});
      return true;
    }
  }

  void move_by(std::ptrdiff_t step) {
    const std::vector<Lesson>& lessons = context_.catalogue.lessons();
    const std::ptrdiff_t index = lesson_ - lessons.data() + step;
    if (index < 0 || index >= std::ssize(lessons)) {
      draw(fmt::format("This is the {} lesson.\n", index < 0 ? "first" : "last"));
    } else {
      go_to(lessons[index]);
    }
  }

  void go_to(const Lesson& lesson) {
    lesson_ = &lesson;
    workspace_.progress().update([&](Progress& progress) { progress.current = lesson.folder; });
    verdicts_.clear();
    place_in_text_ = 0;
    draw();
    check();
  }

  [[nodiscard]] FileStates file_states() const {
    FileStates states;
    for (const fs::path& file : sorted_entries(workspace_.folder_of(*lesson_))) {
      const std::string extension = file.extension();
      const bool matters = backend_of_file(file.filename().string()) || extension == ".hpp" ||
                           extension == ".toml" || extension == ".h" || extension == ".cuh" ||
                           extension == ".glsl";
      std::error_code gone;
      if (matters)
        states.emplace_back(file, fs::last_write_time(file, gone), fs::file_size(file, gone));
    }
    return states;
  }

  /// The followed languages that a change since the last check can affect.
  std::vector<Backend> stale_languages(const FileStates& now) {
    FileStates changed;
    std::set_symmetric_difference(now.begin(), now.end(), seen_.begin(), seen_.end(),
                                  std::back_inserter(changed));
    std::vector<Backend> stale =
        lesson_is_optional() ? languages_begun(*lesson_, workspace_) : languages();
    std::erase_if(stale, [&](Backend backend) {
      return verdicts_.has(backend) &&
             std::none_of(changed.begin(), changed.end(), [&](const auto& state) {
               return backend_of_file(std::get<0>(state).filename().string()).value_or(backend) ==
                      backend;
             });
    });
    return stale;
  }

  void check() {
    // Some editors save by emptying or removing the file first.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const FileStates now = file_states();
    const std::vector<Backend> stale = stale_languages(now);
    seen_ = now;
    print("Checking...\r");
    const fs::path folder = workspace_.folder_of(*lesson_);
    const CheckRequest request{.folder = folder,
                               .seed = fresh_seed(),
                               .picture_folder = folder / "pictures",
                               .starts = note_case,
                               .card = context_.cards().front()};
    const Heartbeat heartbeat("Checking...", true);
    for (Verdict& verdict : context_.check(*lesson_, stale, request)) {
      workspace_.recall_best(verdict);
      workspace_.record(verdict);
      verdicts_.add(verdict, request.seed);
    }
    if (stale.size() == 1) verdicts_.focus_on(stale.front());
    draw();
  }

  /// What follows the report, and stays in view however long that is.
  std::string render_outcome() {
    std::string text;
    if (context_.progress().is_done(*lesson_)) {
      const bool is_last = lesson_ == &context_.catalogue.lessons().back();
      text += fmt::format(
          "\n{}\n",
          context_.style.paint(
              Tone::good,
              is_last ? "Done, and that was the last lesson. Press g to try another language."
                      : "Done. Press n for the next lesson."));
    }
    return text + '\n';
  }

  /// Shows the lesson, the report, `extra` and the keys on one screen.
  void draw(const std::string& extra = {}) {
    if (!draw_if_it_fits(extra)) {
      Pager{[&](const Style&) { return extra; }}.show(keyboard_, was_saved_);
      draw_if_it_fits({});
    }
  }

  bool draw_if_it_fits(const std::string& extra) {
    screen_ = Screen();
    context_.style = screen_.style();
    const Style& style = context_.style;
    Rows rows = screen_.rows_of(introduction(context_, *lesson_, languages()));
    std::string below = verdicts_.empty() ? "" : render_outcome();
    const std::string note =
        about_languages(*lesson_, context_.catalogue, context_.progress().followed());
    if (!note.empty() && !context_.progress().is_done(*lesson_))
      below += style.wrap(note + (lesson_is_optional() ? " Press n to go on." : ""), "") + '\n';
    if (!extra.empty()) below += extra + '\n';
    if (!notice_.empty()) below += style.wrap(style.paint(Tone::warning, notice_), "") + '\n';
    Rows footer = screen_.rows_of(below);
    for (std::string& row :
         screen_.key_rows({"t text", "h hint", "a advice", "n next", "p previous", "l list",
                           "g language", "0-9 thread", "m memory", "q quit"})) {
      footer.push_back(std::move(row));
    }

    verdicts_.show_only(languages());
    const Rows report = screen_.rows_of(verdicts_.render(style));
    const auto [first, last] = verdicts_.rows_of_first_failure(screen_);
    const auto room = [&] {
      return screen_.height() - std::min(screen_.height(), rows.size() + footer.size());
    };
    // The introduction gives way to a long report: first the names of the files, and then the bar.
    if (room() < report.size() && last == 0) rows.resize(2);
    if (room() < report.size() && room() <= std::max(last - first, kLeastReportRows))
      rows.resize(1);
    if (!extra.empty() && room() < std::min(report.size(), kLeastReportRows)) return false;
    for (std::string& row : cut_to(report, room(), first, last, style))
      rows.push_back(std::move(row));
    rows.insert(rows.end(), footer.begin(), footer.end());
    screen_.draw(rows);
    return true;
  }

  void show_report() {
    if (!verdicts_.empty()) {
      Pager{[&](const Style& style) { return verdicts_.render(style); }}.show(keyboard_,
                                                                              was_saved_);
    }
    draw();
  }

  void show_text() {
    Pager pager{
        [&](const Style& style) { return render_markdown(read_text(lesson_->text_file), style); },
        {},
        place_in_text_};
    // Someone who saves while reading gets the verdict, and then finds their place again.
    place_in_text_ = pager.show(keyboard_, was_saved_) ? 0 : pager.top;
    draw();
  }

  void show_list() {
    const Lesson* chosen =
        choose_lesson(context_.catalogue, context_.progress(), *lesson_, keyboard_, was_saved_);
    if (chosen != nullptr && chosen != lesson_) {
      go_to(*chosen);
    } else {
      draw();
    }
  }

  void show_hints() {
    const std::size_t failing =
        verdicts_.focused() != nullptr ? failing_step(*verdicts_.focused()) : 1;
    const std::size_t step = failing > 0 ? failing : lesson_->steps.size();
    for (;;) {
      const std::size_t seen = workspace_.take_hint(*lesson_, step);
      const auto hints = [&](const Style& style) {
        return render_hints(*lesson_, step, seen, languages(), style);
      };
      if (draw_if_it_fits(hints(context_.style))) return;
      Pager pager{hints, seen < hints_for(*lesson_, step).size() ? "h next hint" : ""};
      const std::string earlier =
          render_hints(*lesson_, step, seen - 1, languages(), context_.style);
      pager.top = screen_.rows_of(earlier).size() - 1;
      if (pager.show(keyboard_, was_saved_) != 'h') break;
    }
    draw();
  }

  Context& context_;
  const Workspace& workspace_;
  Keyboard keyboard_;
  Screen screen_;
  const Interruption was_saved_ = [this] { return file_states() != seen_; };
  std::size_t place_in_text_ = 0;
  const Lesson* lesson_ = nullptr;
  FileStates seen_;
  VerdictBoard verdicts_;
  std::string notice_;
};

}  // namespace

ExitCode run_watch(const Options& options) {
  Context context(options);
  const Workspace& workspace = context.make_workspace();
  if (!options.lessons.empty()) {
    workspace.progress().update(
        [&](Progress& progress) { progress.current = options.lessons.front(); });
  }
  if (!options.json && ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0) {
    // Most learners never run `init`, which is what says why if this cannot be done.
    write_editor_settings(workspace, context.catalogue);
    Watcher(context).run();
    return kPassed;
  }
  std::optional<Heartbeat> heartbeat;
  if (!options.json) heartbeat.emplace("checking", true);
  if (!options.lessons.empty()) {
    const Lesson& named = *context.lessons(false).front();
    if (!options.json) print(introduction(context, named, context.followed()));
    return run_check(options);
  }
  // Without keys there is no "next", so a finished lesson gives way to the first unfinished one.
  const Progress progress = workspace.progress().update([&](Progress& stored) {
    const Lesson& current = workspace.current(stored);
    const bool is_passed_over = is_optional(current, context.catalogue, stored.followed()) &&
                                languages_begun(current, workspace).empty();
    if (stored.is_done(current) || is_passed_over) stored.current.clear();
  });
  if (!options.json) print(introduction(context, workspace.current(progress), context.followed()));
  return run_check(options);
}

}  // namespace lockstep::cli
