#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lockstep {

/// What `--set NAME=VALUE` may change in a demo. Each call declares one setting and returns its
/// value, or throws InputError if what was typed does not fit.
class DemoSettings {
 public:
  using Value = std::variant<std::uint32_t, double, std::string>;

  struct Entry {
    std::string name;
    Value value;
    /// "a whole number from 1 to 1,024".
    std::string range;
    std::string help;

    /// The value as it could be typed.
    [[nodiscard]] std::string text() const;
  };

  /// Each of `words` is NAME=VALUE. Throws InputError if one is not.
  explicit DemoSettings(const std::vector<std::string>& words = {}, bool emulated = false);

  std::uint32_t whole(const std::string& name, std::uint32_t usual, std::uint32_t least,
                      std::uint32_t most, std::string help);
  double real(const std::string& name, double usual, double least, double most, std::string help);
  /// The first choice is the usual one.
  std::string choice(const std::string& name, const std::vector<std::string>& choices,
                     std::string help);
  /// Empty unless it was set.
  std::filesystem::path file(const std::string& name, std::string help);
  /// The same for a folder.
  std::filesystem::path folder(const std::string& name, std::string help);
  /// Any UTF-8 text, which may be empty.
  std::string text(const std::string& name, const std::string& usual, std::string help);

  /// The demo cannot run unless `name` was set. `remedy` is the whole message if it was not.
  void insist_on(const std::string& name, std::string remedy);

  /// Leaves settings that do not apply to this run out of its report.
  void forget(const std::vector<std::string>& names);

  /// Whether the demo will run on the emulator, where a smaller usual size may be kinder.
  [[nodiscard]] bool emulated() const { return emulated_; }
  [[nodiscard]] bool was_set(const std::string& name) const { return typed_.contains(name); }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Throws InputError if a name was set that is not among `known`.
  void require_known(const std::vector<Entry>& known) const;
  /// Throws InputError if a setting that the demo insists on is missing.
  void require_given() const;

 private:
  std::filesystem::path path(Entry entry);

  /// `parse` returns nothing for text that is not in the range.
  template <class T, class Parse>
  T declare(Entry entry, Parse parse);

  std::map<std::string, std::string> typed_;
  bool emulated_;
  std::vector<Entry> entries_;
  std::vector<std::string> missing_;
};

}  // namespace lockstep
