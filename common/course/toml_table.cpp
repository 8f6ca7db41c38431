#include "course/toml_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "findings/finding.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr int kLargestTomlNumber = 1'000'000;

}  // namespace

TomlTable::TomlTable(const toml::table& table, fs::path file, const std::vector<std::string>& keys)
    : table_(&table), file_(std::move(file)) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(keys, key.str()) == 0)
      refuse(key, fmt::format("there is no key `{}` here.{}", key.str(), suggest_key(key, keys)));
  }
}

std::string TomlTable::text(std::string_view key, const std::string& otherwise) const {
  const auto node = (*table_)[key];
  if (node && !node.is_string())
    refuse(key, fmt::format("`{}` must be text in quotation marks.", key));
  return node.value_or(otherwise);
}

bool TomlTable::flag(std::string_view key) const {
  const auto node = (*table_)[key];
  if (node && !node.is_boolean())
    refuse(key, fmt::format("`{}` must be true or false, without quotation marks.", key));
  return node.value_or(false);
}

int TomlTable::whole_number(std::string_view key, int otherwise) const {
  const double value = number(key, otherwise);
  if (value != static_cast<int>(value))
    refuse(key, fmt::format("`{}` must be a whole number.", key));
  return static_cast<int>(value);
}

double TomlTable::number(std::string_view key, double otherwise, double least) const {
  const auto node = (*table_)[key];
  if (!node) return otherwise;
  const double value = node.is_number() ? node.value_or(least - 1) : least - 1;
  if (value >= least && value <= kLargestTomlNumber) return value;
  refuse(key, fmt::format("`{}` must be a number from {} to {}, without quotation marks.", key,
                          least, with_commas(kLargestTomlNumber)));
}

std::vector<TomlTable> TomlTable::tables(std::string_view key,
                                         const std::vector<std::string>& keys) const {
  std::vector<TomlTable> found;
  if (!has(key)) return found;
  const toml::array* entries = (*table_)[key].as_array();
  if (entries == nullptr || !(entries->empty() || entries->is_array_of_tables()))
    refuse(key, fmt::format("`{0}` must be a list of tables. Start each with [[{0}]].", key));
  for (const toml::node& entry : *entries) found.emplace_back(*entry.as_table(), file_, keys);
  return found;
}

void TomlTable::refuse(std::string_view key, const std::string& why) const {
  const toml::node* node = has(key) ? table_->get(key) : table_;
  throw InputError(fmt::format("{}:{}: {}", display_path(file_), node->source().begin.line, why));
}

toml::table read_authored_toml(const fs::path& file) {
  try {
    return read_toml(file);
  } catch (const KernelError& error) {
    const Finding& cause = error.findings().front();
    throw InputError(
        fmt::format("{}:{}: {}. {}", cause.place.file, cause.place.line, cause.label, cause.cure));
  }
}

std::string suggest_key(std::string_view unknown, const std::vector<std::string>& keys) {
  const std::string lower = lowercase(unknown);
  const std::string guess = std::ranges::count(keys, lower) > 0 ? lower : closest(lower, keys);
  return guess.empty() ? fmt::format(" The keys are {}.", join(keys, ", "))
                       : fmt::format(" Did you mean `{}`?", guess);
}

}  // namespace lockstep
