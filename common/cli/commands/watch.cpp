#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "cli/commands.hpp"
#include "cli/commands/trace.hpp"
#include "cli/context.hpp"
#include "cli/keyboard.hpp"
#include "report/markdown.hpp"
#include "report/verdict_text.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

// Polling, because WSL and network folders drop file events.
constexpr int kPollMilliseconds = 50;
constexpr std::string_view kClearScreen = "\x1b[H\x1b[2J";

using FileStates = std::vector<std::tuple<fs::path, fs::file_time_type, std::uintmax_t>>;

std::string introduction(Context& context, const Lesson& lesson,
                         const std::vector<Backend>& languages) {
  std::vector<std::string> files;
  for (const fs::path& starter : exercise_files(lesson.starters, languages)) {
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
      const std::optional<char> key = keyboard_.key(kPollMilliseconds);
      if (key == 'q') return;
      if (key) {
        obey(*key);
      } else if (file_states() != seen_) {
        check();
      }
    }
  }

 private:
  void obey(char key) {
    switch (key) {
      case 'h':
        draw(render_hints(*lesson_, workspace_.take_hint(*lesson_), languages(), context_.style));
        break;
      case 't':
        print(fmt::format("{}{}\n{}", kClearScreen,
                          render_markdown(read_text(lesson_->text_file), context_.style),
                          "Scroll up to read from the top. Press Enter to go back.\n"));
        break;
      case 'l':
        draw(render_lessons(context_.catalogue, context_.progress(), lesson_, context_.style));
        break;
      case 'n': move_by(1); break;
      case 'p': move_by(-1); break;
      case 'a':
        detail_ = detail_ == Detail::advice ? Detail::steps : Detail::advice;
        draw();
        break;
      case 'g':
        ask_language();
        check();
        break;
      default:
        draw(is_trace_key(key) && verdicts_.contains(in_focus_)
                 ? browse_trace(context_, verdicts_.at(in_focus_).first, keyboard_, key)
                 : "");
    }
  }

  std::vector<Backend> languages() {
    const std::vector<Backend> followed = context_.progress().followed();
    return lesson_ != nullptr ? lesson_->languages_among(followed) : followed;
  }

  void follow(const std::vector<Backend>& backends) {
    workspace_.progress().update([&](Progress& progress) { progress.languages = backends; });
  }

  /// Returns false if the learner leaves without choosing.
  bool ask_language() {
    print(fmt::format(
        "{}{}\n\n"
        "  1  OpenCL     C, for GPUs and CPUs of any make\n"
        "  2  CUDA       C++, for NVIDIA's GPUs; the most widely used\n"
        "  3  Vulkan     GLSL, for nearly every GPU, phones included\n"
        "  4  all three\n\n"
        "Each works here without a GPU, and you can change at any time. Press 1, 2, 3 or 4.\n",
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
    draw("Checking...\n");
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
    std::vector<Backend> stale = languages();
    std::erase_if(stale, [&](Backend backend) {
      return verdicts_.contains(backend) &&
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
    if (!verdicts_.empty()) print("Checking...\n");
    const fs::path folder = workspace_.folder_of(*lesson_);
    const CheckRequest request{.folder = folder,
                               .seed = fresh_seed(),
                               .picture_folder = folder / "pictures",
                               .card = context_.cards().front()};
    for (Verdict& verdict : context_.check(*lesson_, stale, request)) {
      workspace_.recall_best(verdict);
      workspace_.record(verdict);
      verdicts_[verdict.backend] = {verdict, request.seed};
    }
    if (stale.size() == 1) in_focus_ = stale.front();
    draw();
  }

  /// The language that was edited last is shown in full, and last, where a short terminal keeps it.
  std::string render_verdicts() {
    std::vector<Backend> shown = languages();
    std::erase_if(shown, [&](Backend backend) { return !verdicts_.contains(backend); });
    if (shown.empty()) return {};
    if (std::find(shown.begin(), shown.end(), in_focus_) == shown.end()) in_focus_ = shown.front();

    std::string text;
    for (const Backend backend : shown) {
      if (backend == in_focus_) continue;
      text += split(render_verdict(verdicts_.at(backend).first, Detail::brief, context_.style),
                    '\n')[0] +
              '\n';
    }
    const auto& [verdict, seed] = verdicts_.at(in_focus_);
    text += render_verdict(verdict, detail_, context_.style);
    if (verdict.status() != Status::pass) {
      text += context_.style.paint(Tone::faint, fmt::format("        (--seed {})", seed)) + '\n';
    }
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

  void draw(const std::string& extra = {}) {
    context_.style = Style::of(STDOUT_FILENO);
    const Style& style = context_.style;
    std::string screen = introduction(context_, *lesson_, languages()) + render_verdicts();
    if (!extra.empty()) screen += extra + '\n';
    if (!notice_.empty()) screen += style.wrap(style.paint(Tone::warning, notice_), "") + '\n';
    for (const std::string_view key : {"t text", "h hint", "a advice", "n next", "p previous",
                                       "l list", "g language", "q quit"}) {
      screen += fmt::format("{}{}  ", style.paint(Tone::code, key.substr(0, 1)), key.substr(1));
    }
    screen += fmt::format("\n{} what that thread did  {} shared memory at each barrier",
                          style.paint(Tone::code, "0-9"), style.paint(Tone::code, "m"));
    print(fmt::format("{}{}\n", kClearScreen, screen));
  }

  Context& context_;
  const Workspace& workspace_;
  Keyboard keyboard_;
  const Lesson* lesson_ = nullptr;
  FileStates seen_;
  /// With the seed of each.
  std::map<Backend, std::pair<Verdict, std::uint64_t>> verdicts_;
  Backend in_focus_ = Backend::opencl;
  Detail detail_ = Detail::steps;
  std::string notice_;
};

}  // namespace

ExitCode run_watch(const Options& options) {
  Context context(options);
  const Workspace& workspace = context.make_workspace();
  if (!options.json && ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0) {
    Watcher(context).run();
    return kPassed;
  }
  // Without keys there is no "next", so a finished lesson gives way to the first unfinished one.
  const Progress progress = workspace.progress().update([&](Progress& stored) {
    if (stored.is_done(workspace.current(stored))) stored.current.clear();
  });
  if (!options.json) print(introduction(context, workspace.current(progress), context.followed()));
  return run_check(options);
}

}  // namespace lockstep::cli
