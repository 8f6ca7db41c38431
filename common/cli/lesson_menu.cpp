#include "cli/lesson_menu.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::cli {
namespace {

class LessonMenu {
 public:
  LessonMenu(const std::vector<Lesson>& lessons, const Progress& progress, const Lesson& current)
      : lessons_(lessons), progress_(progress), chosen_(&current - lessons.data()) {}

  const Lesson* run(const Keyboard& keyboard, const Interruption& interrupted) {
    for (;;) {
      const Screen screen;
      draw(screen);
      const char key = await_key(keyboard, screen, interrupted).value_or('q');
      if (key == 'q' || key == 'l' || key == Keyboard::kEscape) return nullptr;
      if (key == '\n' && (typed_.empty() || find_typed())) return &lessons_[chosen_];
      if (key >= '0' && key <= '9') {
        type(key);
      } else {
        typed_.clear();
        chosen_ = std::clamp<std::ptrdiff_t>(chosen_ + step_of(key), 0, std::ssize(lessons_) - 1);
      }
    }
  }

 private:
  void type(char digit) {
    typed_ = typed_.size() < 2 ? typed_ + digit : std::string(1, digit);
    find_typed();
  }

  bool find_typed() {
    const auto found = std::ranges::find(lessons_, std::stoi(typed_), &Lesson::number);
    if (found != lessons_.end()) chosen_ = found - lessons_.begin();
    return found != lessons_.end();
  }

  [[nodiscard]] std::ptrdiff_t step_of(char key) const {
    switch (key) {
      case 'j':
      case Keyboard::kDown: return 1;
      case 'k':
      case Keyboard::kUp: return -1;
      case Keyboard::kPageDown:
      case Keyboard::kRight: return static_cast<std::ptrdiff_t>(column_height_);
      case Keyboard::kPageUp:
      case Keyboard::kLeft: return -static_cast<std::ptrdiff_t>(column_height_);
      case Keyboard::kHome: return -std::ssize(lessons_);
      case Keyboard::kEnd: return std::ssize(lessons_);
      default: return 0;
    }
  }

  [[nodiscard]] std::string about_chosen() const {
    const Lesson& lesson = lessons_[chosen_];
    if (!typed_.empty() && std::stoi(typed_) != lesson.number)
      return fmt::format("There is no lesson {}.", typed_);
    std::vector<std::string> passed;
    for (const Backend backend : kBackends) {
      if (progress_.has_passed(lesson.folder, backend)) passed.emplace_back(words(backend).title);
    }
    return fmt::format("{} ({} min){}", lesson.title, lesson.minutes,
                       passed.empty() ? "" : "\nPassed in " + join(passed, ", "));
  }

  /// The lessons run down the columns. If they do not all fit, the chosen one's page is shown.
  [[nodiscard]] std::string grid(const Screen& screen, std::size_t room) {
    constexpr std::size_t kAroundName = std::string_view(">    done  ").size();
    std::size_t widest = 0;
    for (const Lesson& lesson : lessons_) widest = std::max(widest, visible_width(lesson.folder));
    const std::size_t most_across =
        std::max<std::size_t>(screen.width() / (widest + kAroundName), 1);
    const std::size_t across = std::min(most_across, (lessons_.size() + room - 1) / room);
    column_height_ = std::min(room, (lessons_.size() + across - 1) / across);
    const std::size_t page = across * column_height_;
    const auto chosen = static_cast<std::size_t>(chosen_);
    const std::size_t first = chosen / page * page;

    const Style& style = screen.style();
    std::vector<Rows> table(column_height_);
    for (std::size_t i = first; i < std::min(first + page, lessons_.size()); ++i) {
      const Lesson& lesson = lessons_[i];
      Rows& row = table[i % column_height_];
      row.emplace_back(i == chosen ? ">" : " ");
      row.push_back(i == chosen ? style.paint(Tone::strong, lesson.folder) : lesson.folder);
      row.push_back(progress_.is_done(lesson) ? style.paint(Tone::good, "done") : "    ");
    }
    return columns(table);
  }

  void draw(const Screen& screen) {
    Rows footer = screen.rows_of('\n' + about_chosen());
    // Always as tall, so that the list stays still.
    footer.resize(3);
    for (std::string& row : screen.key_rows({"arrows move", "0-9 number", "Enter go", "q close"}))
      footer.push_back(std::move(row));
    const std::size_t room = std::max(screen.height(), footer.size() + 1) - footer.size();
    Rows rows = screen.rows_of(grid(screen, room));
    rows.insert(rows.end(), footer.begin(), footer.end());
    screen.draw(rows);
  }

  const std::vector<Lesson>& lessons_;
  const Progress& progress_;
  std::ptrdiff_t chosen_;
  std::size_t column_height_ = 1;
  std::string typed_;
};

}  // namespace

const Lesson* choose_lesson(const Catalogue& catalogue, const Progress& progress,
                            const Lesson& current, const Keyboard& keyboard,
                            const Interruption& interrupted) {
  return LessonMenu(catalogue.lessons(), progress, current).run(keyboard, interrupted);
}

}  // namespace lockstep::cli
