#include "course/launch_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "course/toml_table.hpp"
#include "findings/finding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

KernelError bad_setting(const fs::path& file, const toml::node* value, const std::string& key,
                        const std::string& allowed) {
  return KernelError(Finding{
      .kind = FindingKind::bad_launch,
      .place = {display_path(file), value != nullptr ? value->source().begin.line : 0},
      .title =
          fmt::format("`{}` {}", key, value != nullptr ? "cannot have this value" : "is missing"),
      .cure = fmt::format("Set it to {}.", allowed)});
}

/// Adds each setting's dotted key, with its line.
void list_settings(const toml::table& table, const std::string& prefix,
                   std::map<std::string, std::uint32_t>& lines) {
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (value.is_table()) {
      list_settings(*value.as_table(), name + '.', lines);
    } else {
      lines[name] = value.source().begin.line;
    }
  }
}

std::map<std::string, std::uint32_t> settings_in(const fs::path& file) {
  std::map<std::string, std::uint32_t> lines;
  if (fs::exists(file)) list_settings(read_toml(file), "", lines);
  return lines;
}

}  // namespace

void require_known_settings(const fs::path& file, std::vector<std::string> known,
                            const std::vector<fs::path>& models) {
  std::string comments;
  for (const fs::path& model : models) {
    if (fs::exists(model)) comments += replace_all(read_text(model), " ", "");
    for (const auto& [key, line] : settings_in(model)) {
      if (std::ranges::count(known, key) == 0) known.push_back(key);
    }
  }
  if (known.empty()) return;  // The lesson has no such file, so nothing reads it.
  for (const auto& [key, line] : settings_in(file)) {
    if (std::ranges::count(known, key) > 0 || contains(comments, fmt::format("#{}=", key)))
      continue;
    throw KernelError(Finding{.kind = FindingKind::bad_launch,
                              .place = {display_path(file), line},
                              .title = fmt::format("there is no setting `{}`", key),
                              .cure = "Correct the line, or remove it." + suggest_key(key, known)});
  }
}

std::int64_t read_setting(const fs::path& file, const std::string& key, std::int64_t least,
                          std::int64_t most) {
  const toml::table table = read_toml(file);
  const auto node = table.at_path(key);
  const std::optional<std::int64_t> value = node.value_exact<std::int64_t>();
  if (value && *value >= least && *value <= most) return *value;
  throw bad_setting(file, node.node(), key,
                    fmt::format("a whole number from {} to {}", least, most));
}

std::string read_choice(const fs::path& file, const std::string& key,
                        const std::vector<std::string>& choices) {
  const toml::table table = read_toml(file);
  const auto node = table.at_path(key);
  std::string value = lowercase(node.value_or(std::string()));
  if (std::find(choices.begin(), choices.end(), value) != choices.end()) return value;
  throw bad_setting(file, node.node(), key, fmt::format("\"{}\"", join(choices, "\" or \"")));
}

}  // namespace lockstep
