// The few of a compiler's warnings that are nearly always slips.

#include <algorithm>
#include <array>
#include <regex>

#include "findings/compiler_log.hpp"
#include "findings/empty_bodies.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxWarnings = 4;
// The standard library's regular expressions overflow the stack on long text.
constexpr std::size_t kLongestWarningLine = 600;

struct Slip {
  /// clang's name for the warning.
  std::string_view option;
  /// Words of its message, if the option has other messages too.
  std::string_view symptom;
  std::string_view title;
  std::string_view cure;
};

constexpr Slip kEmptyBody{
    "empty-body", "", "a semicolon gives this statement an empty body",
    "Take the semicolon out. As it is, what follows runs once, whatever the condition."};
constexpr Slip kAssignment{
    "parentheses", "assignment", "this condition is an assignment",
    "Compare with `==`. If the assignment is meant, put a second pair of parentheses around it."};
constexpr Slip kComma{
    "unused-value", "comma", "a comma throws its left side away",
    "`x[r, c]` means `x[c]`. Write `x[r * columns + c]`, or `x[r][c]` for a 2D array."};
constexpr std::string_view kBrackets =
    "Add parentheses around the part that is to be worked out first.";

constexpr std::array kSlips{
    kEmptyBody,
    kAssignment,
    kComma,
    Slip{"deprecated-comma-subscript", "", kComma.title, kComma.cure},
    Slip{"parentheses", "precedence", "these operators bind in another order than it seems",
         kBrackets},
    Slip{"logical-not-parentheses", "", "`!` applies only to what is next to it", kBrackets},
    Slip{"unused-comparison", "", "the result of this comparison is not used",
         "To assign, write one `=`."},
    Slip{"unused-value", "expression result", "the result of this expression is not used",
         "Assign it, as in `x = x * 2` or `x *= 2`."},
    Slip{"unused-value", "ignoring return", "the result of this function is not used",
         "It does not change its argument, so assign what it returns."},
    Slip{"misleading-indentation", "", "this line is indented as though it were guarded",
         "Put braces around all the lines that belong to the `if` or the loop."},
    Slip{"return-type", "", "this function can end without a result",
         "Return a value on every path."},
    Slip{"sizeof-array-argument", "", "this is the size of a pointer", "Pass the array's length."},
    Slip{"sizeof-pointer-div", "", "this is the size of a pointer", "Pass the array's length."},
    Slip{"sizeof-pointer-memaccess", "", "this is the size of a pointer",
         "Write the count times the size of an element."},
    Slip{"literal-conversion", "", "this number loses its fraction",
         "Give the variable a floating-point type."},
    Slip{"absolute-value", "floating", "this function is for another type",
         "Use `fabs` for floats, and `abs` for integers."},
    Slip{"xor-used-as-pow", "", "`^` is exclusive or, not a power",
         "Write 2 to the n as `1 << n`."},
    Slip{"integer-overflow", "", "this constant overflows",
         "Give one of its numbers a 64-bit type."},
    Slip{"shift-count-overflow", "", "this shift is as wide as its type, or wider",
         "Give the left side a 64-bit type."},
    Slip{"division-by-zero", "", "this divides by zero",
         "Check the constants in the divisor: `1 / 2` is 0."},
};

void add_warning(std::vector<Finding>& warnings, const Slip& slip, const Place& place,
                 const std::string& label) {
  const bool is_known = std::ranges::any_of(warnings, [&](const Finding& old) {
    return old.place.line == place.line && old.place.file == place.file;
  });
  if (is_known || warnings.size() == kMaxWarnings) return;
  warnings.push_back({.kind = FindingKind::compile_warning,
                      .place = place,
                      .title = std::string(slip.title),
                      .label = label,
                      .cure = std::string(slip.cure)});
}

}  // namespace

std::string without_comments(std::string text) {
  for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at + 1)) {
    std::size_t end = at;
    if (text.compare(at, 2, "//") == 0) end = std::min(text.find('\n', at), text.size());
    if (text.compare(at, 2, "/*") == 0)
      end = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    for (std::size_t i = at; i < end; ++i) {
      if (text[i] != '\n') text[i] = ' ';
    }
  }
  return text;
}

std::string clang_warning_options() {
  std::string options;
  for (const Slip& slip : kSlips) options.append(" -W").append(slip.option);
  return options.substr(1);
}

std::vector<Finding> compile_warnings(std::string_view log, const std::string& file) {
  static const std::regex kForm(R"(^(.+?):(\d+):(\d+): warning: (.*) \[-W([a-z-]+)\]$)");
  std::vector<Finding> warnings;
  for (const std::string& line : split(log, '\n')) {
    std::smatch match;
    if (line.size() > kLongestWarningLine || !contains(line, "warning: ") ||
        !std::regex_match(line, match, kForm))
      continue;
    const auto* slip = std::ranges::find_if(kSlips, [&](const Slip& each) {
      return each.option == match.str(5) && contains(match.str(4), each.symptom);
    });
    if (slip == kSlips.end()) continue;
    const auto number = [&](int group) {
      return static_cast<std::uint32_t>(std::strtoul(match.str(group).c_str(), nullptr, 10));
    };
    const std::string named = match.str(1) == kSourceAlias ? file : display_path(match.str(1));
    add_warning(warnings, *slip, {named, number(2), number(3)}, match.str(4));
  }
  return warnings;
}

std::vector<Finding> empty_body_warnings(std::string_view text, const std::string& file) {
  // `while (...);` is left alone, since it ends a `do` loop and is how a spin is written.
  static const std::regex kForm(
      R"(\b(if|for)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*(;)\s*(\S?))");
  const std::vector<std::string> lines = split(without_comments(std::string(text)), '\n');
  const auto indent_of = [](const std::string& line) { return line.find_first_not_of(" \t\r"); };
  std::vector<Finding> warnings;
  for (std::uint32_t i = 0; i < lines.size(); ++i) {
    std::smatch match;
    if (lines[i].size() > kLongestWarningLine ||
        !(contains(lines[i], "if") || contains(lines[i], "for")) ||
        !std::regex_search(lines[i], match, kForm))
      continue;
    const std::string next = i + 1 < lines.size() ? lines[i + 1] : "";
    const bool seems_to_have_body = match.str(3) == "{" || trim(next).starts_with('{') ||
                                    (!trim(next).empty() && indent_of(next) > indent_of(lines[i]));
    if (match.str(1) == "if" || seems_to_have_body)
      add_warning(warnings, kEmptyBody,
                  {file, i + 1, static_cast<std::uint32_t>(match.position(2) + 1)}, "");
  }
  return warnings;
}

std::vector<Finding> shader_warnings(std::string_view text, const std::string& file) {
  static const std::array kForms{
      std::pair{&kAssignment, std::regex(R"(\b(?:if|while)\s*\(\s*\w+\s*(=)[^=])")},
      std::pair{&kComma, std::regex(R"(\w\s*\[[^\][(),{}]*(,)[^\][]*\])")}};
  std::vector<Finding> warnings = empty_body_warnings(text, file);
  std::uint32_t number = 0;
  for (const std::string& line : split(without_comments(std::string(text)), '\n')) {
    ++number;
    for (const auto& [slip, form] : kForms) {
      std::smatch match;
      if (line.size() > kLongestWarningLine || line.find_first_of("=,") == std::string::npos ||
          !std::regex_search(line, match, form))
        continue;
      add_warning(warnings, *slip,
                  {file, number, static_cast<std::uint32_t>(match.position(1) + 1)}, "");
    }
  }
  return warnings;
}

}  // namespace lockstep
