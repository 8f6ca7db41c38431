#include "report/markup.hpp"

#include <fmt/core.h>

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

}  // namespace lockstep
