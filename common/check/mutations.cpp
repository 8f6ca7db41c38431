#include "check/mutations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "support/text.hpp"

namespace lockstep {
namespace {

/// Calls `visit` with each match of `pattern` and its offset.
template <class Visit>
void for_each_match(const std::string& text, const std::regex& pattern, Visit visit) {
  for (std::sregex_iterator at(text.begin(), text.end(), pattern), end; at != end; ++at) {
    visit(*at, static_cast<std::size_t>(at->position()));
  }
}

/// The text with its line comments blanked, so that offsets still agree.
std::string code_of(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) {
    const std::size_t comment = std::min(line.find("//"), line.size());
    std::fill(line.begin() + static_cast<std::ptrdiff_t>(comment), line.end(), ' ');
  }
  return join(lines, "\n");
}

Mutant spliced(std::string text, std::size_t from, std::size_t to, std::string_view replacement,
               const std::string& what) {
  const auto line = std::count(text.data(), text.data() + from, '\n') + 1;
  return {fmt::format("without {} on line {}", what, line),
          text.replace(from, to - from, replacement)};
}

/// The first offset from `at`, going by `direction`, that is outside the operand.
std::size_t operand_end(const std::string& code, std::size_t at, int direction) {
  for (int depth = 0; at < code.size(); at += direction) {
    const char c = code[at];
    if (c == '(' || c == '[') depth += direction;
    if (c == ')' || c == ']') depth -= direction;
    if (depth < 0 || (depth == 0 && contains("&|?:,;={}", {&c, 1}))) break;
    if (direction < 0 && code.compare(at, 7, "return ") == 0) return at + 6;
  }
  return at;
}

bool mentions_any(const std::string& expression, const std::vector<std::string>& names) {
  return !names.empty() &&
         std::regex_search(expression, std::regex(fmt::format(R"(\b({})\b)", join(names, "|"))));
}

}  // namespace

std::optional<Mutant> with_empty_body(const std::string& text, const std::string& entry) {
  const std::string code = code_of(text);
  std::smatch match;
  if (!std::regex_search(code, match, std::regex(fmt::format(R"(\b{}\s*\([^{{;]*\{{)", entry)))) {
    return std::nullopt;
  }
  const auto begin = static_cast<std::size_t>(match.position() + match.length());
  std::size_t end = begin;
  for (int depth = 1; end < code.size(); ++end) {
    if (code[end] == '{') ++depth;
    if (code[end] == '}' && --depth == 0) break;
  }
  return Mutant{"with an empty body", std::string(text).erase(begin, end - begin)};
}

std::vector<Mutant> without_each_barrier(const std::string& text) {
  static const std::regex kBarrier(
      R"(\b(barrier|__syncthreads|__syncwarp|sub_group_barrier|subgroupBarrier)\s*\([^;]*\);)");
  std::vector<Mutant> mutants;
  for_each_match(code_of(text), kBarrier, [&](const std::smatch& match, std::size_t at) {
    mutants.push_back(spliced(text, at, at + match.str().size(), ";", "the barrier"));
  });
  return mutants;
}

std::vector<Mutant> without_each_guard(const std::string& text, std::vector<std::string> sizes) {
  static const std::regex kAssignment(R"((\w+) = ([^;,\[]*)[;,])");
  static const std::regex kComparison(R"( (<|<=|>|>=) )");
  static const std::regex kZero(R"(\s*0[uU]?\s*)");
  const std::string code = code_of(text);
  for_each_match(code, kAssignment, [&](const std::smatch& match, std::size_t /*at*/) {
    if (mentions_any(match.str(2), sizes)) sizes.push_back(match.str(1));
  });

  std::vector<Mutant> mutants;
  for_each_match(code, kComparison, [&](const std::smatch& match, std::size_t at) {
    const std::size_t line_start = code.rfind('\n', at) + 1;
    const std::string_view line = trim(std::string_view(code).substr(line_start, at - line_start));
    if (line.starts_with("for") || line.starts_with('#') || contains(line, "while")) return;

    const std::size_t right = at + match.str().size();
    const std::size_t begin = operand_end(code, at, -1) + 1;
    const std::size_t end = operand_end(code, right, 1);
    const std::string limit = code.substr(right, end - right);
    const bool is_lower = std::regex_match(limit, kZero);
    if (!is_lower && !mentions_any(limit, sizes)) return;
    const bool in_bounds = match.str(1).starts_with('<') != is_lower;
    mutants.push_back(spliced(text, begin, end, in_bounds ? " true " : " false ",
                              fmt::format("`{}`", trim(code.substr(begin, end - begin)))));
  });
  return mutants;
}

}  // namespace lockstep
