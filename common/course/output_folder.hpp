#pragma once

#include <map>

#include "support/files.hpp"

namespace lockstep {

/// A folder that demos write to, and that may hold anything else. A file is replaced only if a
/// demo wrote it and nobody has changed it since, which the folder's .lockstep-demo.json tells.
class OutputFolder {
 public:
  /// Makes the folder. Throws InputError at once if it cannot be written to.
  explicit OutputFolder(fs::path folder);

  /// Returns the file that was written: `name`, or a numbered one if that name is someone else's.
  fs::path write(const std::string& name, std::string_view content);

 private:
  [[nodiscard]] bool may_write(const fs::path& file) const;
  void save_record() const;

  fs::path folder_;
  fs::path record_file_;
  std::map<std::string, std::string> fingerprints_;
};

}  // namespace lockstep
