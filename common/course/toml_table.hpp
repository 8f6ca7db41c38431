#pragma once

#include <string>
#include <vector>

#include "course/toml_file.hpp"

namespace lockstep {

/// A table in a file that an author wrote. A key or a value that it does not expect is an
/// InputError that names the line, since a default in its place would go unnoticed.
class TomlTable {
 public:
  /// `table` must outlive it. `keys` are all that it may have.
  TomlTable(const toml::table& table, std::filesystem::path file,
            const std::vector<std::string>& keys);

  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }
  [[nodiscard]] std::string text(std::string_view key, const std::string& otherwise = {}) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] int whole_number(std::string_view key, int otherwise) const;
  [[nodiscard]] double number(std::string_view key, double otherwise, double least = 0) const;
  /// Those under [[key]], which may each have `keys`.
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key,
                                              const std::vector<std::string>& keys) const;
  /// Points at the key's line or, if it is not there, at the table's.
  [[noreturn]] void refuse(std::string_view key, const std::string& why) const;

 private:
  const toml::table* table_;
  std::filesystem::path file_;
};

/// Like read_toml(), but bad syntax is an InputError too, and not a learner's failed step.
toml::table read_authored_toml(const std::filesystem::path& file);

/// " Did you mean `points`?", or else the keys that there are.
std::string suggest_key(std::string_view unknown, const std::vector<std::string>& keys);

}  // namespace lockstep
