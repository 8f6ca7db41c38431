#include "course/launch_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/toml_file.hpp"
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

}  // namespace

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
