#include "report/markdown.hpp"

#include <fmt/core.h>
#include <md4c.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace lockstep {
namespace {

class TerminalRenderer {
 public:
  explicit TerminalRenderer(const Style& style) : style_(style) {}

  std::string render(std::string_view markdown) {
    MD_PARSER parser{};
    parser.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML;
    parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* self) {
      static_cast<TerminalRenderer*>(self)->enter(type, detail);
      return 0;
    };
    parser.leave_block = [](MD_BLOCKTYPE type, void* /*detail*/, void* self) {
      static_cast<TerminalRenderer*>(self)->leave(type);
      return 0;
    };
    parser.enter_span = [](MD_SPANTYPE /*type*/, void* /*detail*/, void* self) {
      auto& renderer = *static_cast<TerminalRenderer*>(self);
      renderer.span_starts_.push_back(renderer.text_.size());
      return 0;
    };
    parser.leave_span = [](MD_SPANTYPE type, void* /*detail*/, void* self) {
      static_cast<TerminalRenderer*>(self)->leave(type);
      return 0;
    };
    parser.text = [](MD_TEXTTYPE /*type*/, const MD_CHAR* text, MD_SIZE size, void* self) {
      static_cast<TerminalRenderer*>(self)->text_.append(text, size);
      return 0;
    };
    md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, this);
    return out_.erase(out_.find_last_not_of('\n') + 1) + '\n';
  }

 private:
  void enter(MD_BLOCKTYPE type, void* detail) {
    end_paragraph();
    if (type == MD_BLOCK_UL) numbers_.push_back(0);
    if (type == MD_BLOCK_OL) numbers_.push_back(static_cast<MD_BLOCK_OL_DETAIL*>(detail)->start);
    if (type == MD_BLOCK_TR) rows_.emplace_back();
    if (type == MD_BLOCK_LI) {
      bullet_ = numbers_.back() == 0 ? " - " : fmt::format("{}. ", numbers_.back()++);
    }
  }

  void leave(MD_BLOCKTYPE type) {
    switch (type) {
      case MD_BLOCK_H:
        out_ += style_.paint(Tone::strong, text_) + '\n';
        out_ += style_.paint(Tone::faint, std::string(visible_width(take_text()), '-')) + "\n\n";
        break;
      case MD_BLOCK_CODE:
        for (const std::string& line : split(take_text(), '\n')) {
          if (!line.empty()) out_.append(indent()).append("  ");
          out_ += style_.paint(Tone::code, line) + '\n';
        }
        break;
      case MD_BLOCK_TH: rows_.back().push_back(style_.paint(Tone::strong, take_text())); break;
      case MD_BLOCK_TD: rows_.back().push_back(take_text()); break;
      case MD_BLOCK_TABLE: end_table(); break;
      case MD_BLOCK_UL:
      case MD_BLOCK_OL:
        numbers_.pop_back();
        if (numbers_.empty() && !out_.ends_with("\n\n")) out_ += '\n';
        break;
      case MD_BLOCK_P:
        end_paragraph();
        out_ += '\n';
        break;
      default: end_paragraph();
    }
  }

  void leave(MD_SPANTYPE type) {
    const std::string span = text_.substr(span_starts_.back());
    text_.resize(span_starts_.back());
    span_starts_.pop_back();
    if (type != MD_SPAN_CODE) {
      text_ += style_.paint(Tone::strong, span);
    } else {
      text_ += style_.colour ? style_.paint(Tone::code, span) : fmt::format("`{}`", span);
    }
  }

  void end_paragraph() {
    if (text_.empty()) return;
    const std::string first = bullet_.empty() ? indent() : indent().substr(3) + bullet_;
    out_ += style_.wrap(take_text(), indent(), first);
    bullet_.clear();
  }

  void end_table() {
    const auto rows = std::exchange(rows_, {});
    const std::string table = columns(rows, {}, "  ");
    const std::vector<std::string> lines = split(table, '\n');
    if (std::all_of(lines.begin(), lines.end(),
                    [&](const std::string& line) { return visible_width(line) <= style_.width; })) {
      out_ += table + '\n';
      return;
    }
    for (std::size_t row = 1; row < rows.size(); ++row) {
      out_ += style_.wrap(style_.paint(Tone::strong, rows[row][0]), "  ");
      for (std::size_t cell = 1; cell < rows[row].size(); ++cell) {
        out_ +=
            style_.wrap(fmt::format("{}: {}", rows[0][cell], rows[row][cell]), "      ", "    ");
      }
    }
    out_ += '\n';
  }

  std::string take_text() { return std::exchange(text_, {}); }
  [[nodiscard]] std::string indent() const { return std::string(3 * numbers_.size(), ' '); }

  const Style& style_;
  std::string out_;
  std::string text_;
  std::string bullet_;
  std::vector<std::size_t> span_starts_;
  /// For each open list, its next number, or 0 for bullets.
  std::vector<unsigned> numbers_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace

std::string render_markdown(std::string_view markdown, const Style& style) {
  return TerminalRenderer(style).render(markdown);
}

}  // namespace lockstep
