#include "course/demo_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// NaN is in no range.
std::optional<double> number_between(const std::string& text, double least, double most) {
  double value = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (result.ec == std::errc() && result.ptr == end && value >= least && value <= most)
    return value;
  return std::nullopt;
}

}  // namespace

std::string DemoSettings::Entry::text() const {
  return std::visit([](const auto& each) { return fmt::format("{}", each); }, value);
}

DemoSettings::DemoSettings(const std::vector<std::string>& words, bool emulated)
    : emulated_(emulated) {
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw InputError(
          fmt::format("--set takes NAME=VALUE with no spaces, and \"{}\" is not that.", word));
    }
    typed_[replace_all(lowercase(word.substr(0, equals)), "-", "_")] = word.substr(equals + 1);
  }
}

template <class T, class Parse>
T DemoSettings::declare(Entry entry, Parse parse) {
  if (const auto typed = typed_.find(entry.name); typed != typed_.end()) {
    const std::optional<T> value = parse(typed->second);
    if (!value) {
      throw InputError(
          fmt::format("{} must be {}, and \"{}\" is not.", entry.name, entry.range, typed->second));
    }
    entry.value = *value;
  }
  return std::get<T>(entries_.emplace_back(std::move(entry)).value);
}

std::uint32_t DemoSettings::whole(const std::string& name, std::uint32_t usual, std::uint32_t least,
                                  std::uint32_t most, std::string help) {
  const std::string range = fmt::format("a whole number from {} to {}", least, most);
  return declare<std::uint32_t>({name, usual, range, std::move(help)},
                                [&](const std::string& text) -> std::optional<std::uint32_t> {
                                  const auto value = number_between(text, least, most);
                                  if (!value || *value != std::floor(*value)) return std::nullopt;
                                  return static_cast<std::uint32_t>(*value);
                                });
}

double DemoSettings::real(const std::string& name, double usual, double least, double most,
                          std::string help) {
  const std::string range = fmt::format("a number from {} to {}", least, most);
  return declare<double>({name, usual, range, std::move(help)}, [&](const std::string& text) {
    return number_between(text, least, most);
  });
}

std::string DemoSettings::choice(const std::string& name, const std::vector<std::string>& choices,
                                 std::string help) {
  const std::string range = fmt::format("one of {}", join(choices, ", "));
  return declare<std::string>({name, choices.at(0), range, std::move(help)},
                              [&](const std::string& text) -> std::optional<std::string> {
                                const auto found = std::ranges::find(choices, lowercase(text));
                                if (found == choices.end()) return std::nullopt;
                                return *found;
                              });
}

std::filesystem::path DemoSettings::path(Entry entry) {
  return declare<std::string>(std::move(entry),
                              [](const std::string& text) -> std::optional<std::string> {
                                if (text.empty()) return std::nullopt;
                                // Not every shell expands a ~ that follows NAME=.
                                const char* home = std::getenv("HOME");
                                const bool at_home = text.starts_with("~/") && home != nullptr;
                                return at_home ? home + text.substr(1) : text;
                              });
}

std::filesystem::path DemoSettings::file(const std::string& name, std::string help) {
  return path({name, std::string(), "a file's name", std::move(help)});
}

std::filesystem::path DemoSettings::folder(const std::string& name, std::string help) {
  return path({name, std::string(), "a folder's name", std::move(help)});
}

std::string DemoSettings::text(const std::string& name, const std::string& usual,
                               std::string help) {
  return declare<std::string>({name, usual, "text in UTF-8", std::move(help)},
                              [](const std::string& typed) -> std::optional<std::string> {
                                if (valid_utf8(typed) != typed) return std::nullopt;
                                return typed;
                              });
}

void DemoSettings::insist_on(const std::string& name, std::string remedy) {
  if (!was_set(name)) missing_.push_back(std::move(remedy));
}

void DemoSettings::require_given() const {
  if (!missing_.empty()) throw InputError(missing_.front());
}

void DemoSettings::forget(const std::vector<std::string>& names) {
  std::erase_if(entries_,
                [&](const Entry& entry) { return std::ranges::count(names, entry.name) > 0; });
}

void DemoSettings::require_known(const std::vector<Entry>& known) const {
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Entry& entry : known) names.push_back(entry.name);
  for (const auto& [name, text] : typed_) {
    if (std::ranges::find(names, name) != names.end()) continue;
    const std::string guess = closest(name, names);
    throw InputError(fmt::format("this demo has no setting \"{}\".{}", name,
                                 guess.empty() ? "" : fmt::format(" Did you mean {}?", guess)));
  }
}

}  // namespace lockstep
