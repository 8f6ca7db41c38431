#include "host/build/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace lockstep::cudart {
namespace {

constexpr std::size_t kMostHeaders = 2000;

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The length of the comment, literal, word or single character that `text` starts with.
std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  while (is_name_character(text[0]) && length < text.size() && is_name_character(text[length]))
    ++length;
  return length;
}

/// The name in an #include line; empty for any other line.
std::string included_name(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include")) return {};
  const std::size_t first = line.find_first_of("\"<");
  if (first == std::string_view::npos) return {};
  return std::string(line.substr(first + 1, line.find_first_of("\">", first + 1) - first - 1));
}

/// Closes up three of `mark` with only spaces between, if they start at `at`.
bool close_up(std::string& text, std::size_t at, char mark) {
  std::size_t end = at;
  for (int i = 0; i < 3; ++i, ++end) {
    if (i > 0) end = text.find_first_not_of(" \t", end);
    if (end >= text.size() || text[end] != mark) return false;
  }
  text.replace(at, end - at, std::string(3, mark) + std::string(end - at - 3, ' '));
  return true;
}

}  // namespace

bool is_whole_program(std::string_view text) {
  std::string_view before;
  for (bool is_kernel = false; !text.empty();) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (trim(token).empty() || token.starts_with("//") || token.starts_with("/*")) continue;
    if (token == "(" && before == "main" && !is_kernel) return true;
    is_kernel = token == "__global__" || (is_kernel && token != "(");
    before = token;
  }
  return false;
}

bool is_source_name(const fs::path& file) {
  constexpr std::array kExtensions{".cu", ".cpp", ".cc", ".cxx", ".c"};
  return std::ranges::count(kExtensions, lowercase(file.extension().string())) > 0;
}

Language language_of(const fs::path& file, std::string_view text) {
  if (!is_source_name(file) || lowercase(file.extension().string()) == ".cu") return Language::cuda;
  while (!text.empty()) {
    if (text.starts_with("__global__") || text.starts_with("<<<")) return Language::cuda;
    text.remove_prefix(token_length(text));
  }
  return file.extension() == ".c" ? Language::c : Language::cpp;
}

bool is_toolkit_folder(const fs::path& folder) {
  std::error_code absent;
  return fs::exists(folder / "crt" / "host_defines.h", absent);
}

std::map<fs::path, std::string> texts_of(const BuildRequest& request) {
  std::map<fs::path, std::string> texts;
  std::vector<fs::path> pending;
  const auto add = [&](const fs::path& file, const auto& read) {
    const fs::path path = fs::absolute(file).lexically_normal();
    if (texts.contains(path)) return;
    texts[path] = read(file);
    pending.push_back(path);
  };
  for (const fs::path& source : request.sources())
    add(source, [](const fs::path& file) { return read_text(file); });
  while (!pending.empty() && texts.size() < kMostHeaders) {
    const fs::path file = pending.back();
    pending.pop_back();
    std::vector<fs::path> folders = request.include_folders;
    std::erase_if(folders, is_toolkit_folder);
    folders.insert(folders.begin(), file.parent_path());
    for (const std::string& line : split(texts.at(file), '\n')) {
      const fs::path name = included_name(line);
      if (name.empty() || name.is_absolute()) continue;
      const auto home = std::ranges::find_if(folders, [&](const fs::path& folder) {
        std::error_code absent;
        return fs::file_size(folder / name, absent) <= kMaxTextBytes;
      });
      if (home != folders.end())
        add(*home / name, [](const fs::path& header) { return read_bytes(header, kMaxTextBytes); });
    }
  }
  return texts;
}

std::string with_closed_chevrons(std::string text) {
  std::string before;
  bool is_in_launch = false;
  for (std::size_t at = 0; at < text.size();) {
    // `operator<< <T>` names a template.
    if (before != "operator" && close_up(text, at, '<')) is_in_launch = true;
    if (is_in_launch && close_up(text, at, '>')) is_in_launch = false;
    const std::string token = text.substr(at, token_length(std::string_view(text).substr(at)));
    at += token.size();
    if (!trim(token).empty()) before = token;
  }
  return text;
}

std::string as_clang_spells_it(std::string text) {
  for (const char* name :
       {"laneid;\"", "warpid;\"", "clock;\"", "clock64;\"", "globaltimer;\"", "lanemask_"}) {
    for (const char before : {' ', ','})
      text = replace_all(text, fmt::format("{}%{}", before, name),
                         fmt::format("{}%%{}", before, name));
  }
  return replace_all(text, "__shared__ alignas(", "__shared__ __align__(");
}

}  // namespace lockstep::cudart
