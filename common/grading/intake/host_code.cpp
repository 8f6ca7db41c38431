#include "grading/intake/host_code.hpp"

#include <algorithm>
#include <vector>

#include "support/text.hpp"

// The file is cut into its top-level pieces by counting braces, which is all that can be done with
// code that may not compile. A bad cut costs nothing, since the file as it came is graded too.

namespace lockstep::grading {
namespace {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;
};

void blank(std::string& text, Span span) {
  for (std::size_t i = span.begin; i < span.end; ++i) {
    if (text[i] != '\n') text[i] = ' ';
  }
}

/// Where the first `closer` from `at` on ends, if no backslash is before it.
std::size_t end_of(const std::string& text, std::size_t at, std::string_view closer) {
  for (; at < text.size(); ++at) {
    if (text.compare(at, closer.size(), closer) == 0) return at + closer.size();
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

/// The code without comments, literals and directives. `directives` gets the last.
std::string bare_code(std::string code, std::vector<Span>& directives) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    std::size_t end = i;
    const bool follows_digit = i > 0 && std::isxdigit(static_cast<unsigned char>(code[i - 1])) != 0;
    if (code.compare(i, 2, "/*") == 0) end = end_of(code, i + 2, "*/");
    if (code.compare(i, 2, "//") == 0 || code[i] == '#') end = end_of(code, i, "\n");
    if (code[i] == '"' || (code[i] == '\'' && !follows_digit))
      end = end_of(code, i + 1, std::string(1, code[i]));
    if (code[i] == '#') directives.push_back({i, end});
    blank(code, {i, end});
  }
  return code;
}

/// Each declaration or definition.
std::vector<Span> top_level_pieces(const std::string& code) {
  std::vector<Span> pieces;
  std::size_t begin = code.find_first_not_of(" \t\n");
  int depth = 0;
  for (std::size_t i = begin; i < code.size(); ++i) {
    depth += (code[i] == '{' ? 1 : 0) - (code[i] == '}' ? 1 : 0);
    if (depth != 0 || (code[i] != ';' && code[i] != '}')) continue;
    pieces.push_back({begin, i + 1});
    begin = code.find_first_not_of(" \t\n", i + 1);
  }
  return pieces;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_main(std::string_view head) {
  const std::string_view before = trim(head.substr(0, head.find('(')));
  return contains(head, "(") && before.size() > 4 && before.ends_with("main") &&
         std::isspace(static_cast<unsigned char>(before[before.size() - 5])) != 0;
}

/// In CUDA, a function is the host's unless it says otherwise.
bool is_for_cuda_host(std::string_view piece) {
  if (has_any(piece, {"__global__", "__device__", "__constant__"})) return false;
  const std::string_view head = piece.substr(0, piece.find('{'));
  const bool is_function = contains(head.substr(0, head.find('=')), "(") &&
                           !has_any(head, {"constexpr", "struct ", "typedef", "static_assert"});
  return is_function || has_any(piece, {"std::", "namespace std", "cudaError", "cudaEvent"});
}

bool is_host_header(std::string_view directive) {
  return contains(directive, "include") &&
         has_any(
             directive,
             {"stdio",  "stdlib",        "stream>",  "iomanip",   "string",  "vector>", "array>",
              "chrono", "time",          "<random>", "algorithm", "numeric", "assert",  "memory",
              "cuda.h", "device_launch", "helper_",  "unistd",    "thrust/", "CL/",     "OpenCL/"});
}

}  // namespace

std::optional<std::string> without_test_program(const std::string& source, bool is_cuda) {
  std::vector<Span> directives;
  const std::string code = bare_code(source, directives);
  std::string result = source;
  bool has_main = false;
  for (const Span span : top_level_pieces(code)) {
    const std::string_view piece = std::string_view(code).substr(span.begin, span.end - span.begin);
    const bool is_program = is_main(piece.substr(0, piece.find('{')));
    has_main |= is_program;
    if (is_program || (is_cuda && is_for_cuda_host(piece))) blank(result, span);
  }
  if (!has_main) return std::nullopt;
  for (const Span span : directives) {
    const std::string directive = source.substr(span.begin, span.end - span.begin);
    // A directive inside a function goes back, so that each #if keeps its #endif.
    result.replace(span.begin, directive.size(), directive);
    if (is_host_header(directive) || (!is_cuda && contains(directive, "include <")))
      blank(result, span);
  }
  return result;
}

}  // namespace lockstep::grading
