// The trace inside the learner's loop.

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands/lesson_step.hpp"
#include "cli/commands/trace.hpp"
#include "report/trace/trace_report.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

bool is_digit_key(char key) { return key >= '0' && key <= '9'; }

/// The terminal's rows, less two for the keys.
std::size_t rows_for_trace() {
  winsize size{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return (size.ws_row >= 8 ? size.ws_row : 24U) - 2;
}

class TraceBrowser {
 public:
  TraceBrowser(LessonCase chosen, fs::path page)
      : case_(std::move(chosen)), page_(std::move(page)), trace_(case_.trace({})) {}

  [[nodiscard]] bool has_trace() const { return trace_.launch != 0; }

  /// Returns false for a key that leads back to the lesson.
  bool obey(char key) {
    const std::size_t rows = rows_for_trace();
    if (is_digit_key(key)) {
      type_digit(static_cast<std::size_t>(key - '0'));
    } else if (key == 'm' || key == 't') {
      shows_memory_ = key == 'm';
      number_.reset();
      top_ = 0;
    } else if (key == ' ' || key == 'j') {
      top_ += key == ' ' ? rows : 1;
    } else if (key == 'b' || key == 'k') {
      top_ -= std::min(top_, key == 'b' ? rows : 1);
    } else if (key == 'n' || key == 'p') {
      move_to_group(key == 'n' ? 1 : trace_.shape.groups.count() - 1);
    } else if (key == 'w') {
      make_folder(page_.parent_path());
      write_atomically(page_, trace_html(trace_, case_.title()));
      notice_ = fmt::format("Open {} in a browser.", printable(display_path(page_)));
    } else {
      return false;
    }
    draw(rows);
    return true;
  }

 private:
  /// Digits add to the number for as long as there is such a thread or barrier.
  void type_digit(std::size_t digit) {
    const std::size_t end =
        shows_memory_ ? trace_.barriers.size() + 2 : trace_.shape.group_size.count();
    const std::size_t longer = (number_.value_or(0) * 10) + digit;
    const bool goes_on = last_digit_.seconds() < kSecondsBetweenDigits && longer < end;
    number_ = goes_on ? longer : std::min(digit, end - 1);
    last_digit_ = {};
    top_ = 0;
    if (!shows_memory_) trace_.thread = static_cast<std::uint32_t>(*number_);
  }

  void move_to_group(std::uint64_t ahead) {
    const auto group =
        static_cast<std::uint32_t>((trace_.group + ahead) % trace_.shape.groups.count());
    trace_ = case_.trace({trace_.launch, {group}, {trace_.thread}});
    if (shows_memory_) number_.reset();
    lines_.clear();
  }

  /// A trace that was cut short is made again, with only what is to be shown.
  [[nodiscard]] std::string render(const Style& style) const {
    using enum trace::Request::Keep;
    std::optional<trace::Trace> narrower;
    if (trace_.is_cut) {
      narrower = case_.trace({trace_.launch,
                              {static_cast<std::uint32_t>(trace_.group)},
                              {trace_.thread},
                              shows_memory_ ? thread_and_writes : one_thread});
    }
    const trace::Trace& shown = narrower ? *narrower : trace_;
    const std::optional<std::size_t> barrier = number_ == 0U ? std::nullopt : number_;
    return render_trace_heading(shown, case_.title(), style) +
           (shows_memory_ ? render_memory(shown, barrier, style) : render_thread(shown, style)) +
           (shown.is_cut ? style.wrap(trace_limit_notice(), "") : "");
  }

  void draw(std::size_t rows) {
    const Style style = Style::of(STDOUT_FILENO);
    if (const std::tuple view(shows_memory_, number_, style.width);
        view != view_ || lines_.empty()) {
      view_ = view;
      lines_ = split(trim(render(style)), '\n');
    }
    top_ = std::min(top_, lines_.size() - std::min(lines_.size(), rows));
    std::string screen = "\x1b[H\x1b[2J";
    const std::size_t end = std::min(lines_.size(), top_ + rows);
    for (std::size_t line = top_; line < end; ++line) screen += lines_[line] + '\n';
    if (notice_.empty() && end < lines_.size()) notice_ = counted(lines_.size() - end, "more line");
    screen += style.paint(Tone::warning, std::exchange(notice_, {})) + '\n';
    for (const std::string_view key :
         {shows_memory_ ? "1-9 barrier" : "0-9 thread", shows_memory_ ? "t thread" : "m memory",
          "n/p group", "space/b scroll", "w web page", "Enter back"}) {
      const std::size_t gap = key.find(' ');
      screen += fmt::format("{}{}  ", style.paint(Tone::code, key.substr(0, gap)), key.substr(gap));
    }
    print(screen);
  }

  static constexpr double kSecondsBetweenDigits = 1.5;

  LessonCase case_;
  fs::path page_;
  trace::Trace trace_;
  bool shows_memory_ = false;
  /// The thread or the barrier that has been typed.
  std::optional<std::size_t> number_;
  Stopwatch last_digit_;
  /// What `lines_` show.
  std::tuple<bool, std::optional<std::size_t>, std::size_t> view_;
  std::vector<std::string> lines_;
  std::size_t top_ = 0;
  std::string notice_;
};

}  // namespace

bool is_trace_key(char key) { return key == 'm' || is_digit_key(key); }

std::string browse_trace(Context& context, const Verdict& verdict, Keyboard& keyboard, char key) {
  const fs::path folder = context.workspace().folder_of(*verdict.lesson);
  print("\nTracing...\n");
  try {
    TraceBrowser browser({context.options, verdict, folder}, folder / "pictures" / "trace.html");
    if (!browser.has_trace()) return "There is nothing to trace until the kernel runs.\n";
    while (browser.obey(key)) {
      std::optional<char> next;
      while (!next) next = keyboard.key(-1);
      key = *next;
    }
    return {};
  } catch (const std::runtime_error& error) {
    return context.style.wrap(printable(capitalised(error.what())), "");
  }
}

}  // namespace lockstep::cli
