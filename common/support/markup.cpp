#include "support/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep {

std::string html_text(std::string_view text) {
  std::string result(text);
  for (const auto& [plain, entity] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    result = replace_all(result, plain, entity);
  }
  return result;
}

std::string html_prose(std::string_view text) {
  std::string html;
  bool is_code = false;
  for (const std::string& part : split(html_text(text), '`')) {
    html += is_code ? fmt::format("<code>{}</code>", part) : part;
    is_code = !is_code;
  }
  return html;
}

std::string csv_text(std::string_view text) {
  // Spreadsheets run a cell that starts with one of these as a formula, quoted or not.
  const bool looks_like_formula = !text.empty() && contains("=+-@\t\r", text.substr(0, 1));
  return fmt::format("\"{}{}\"", looks_like_formula ? "'" : "", replace_all(text, "\"", "\"\""));
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           contains("/._-+", std::string(1, static_cast<char>(letter)));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return fmt::format("'{}'", replace_all(text, "'", "'\\''"));
}

}  // namespace lockstep
