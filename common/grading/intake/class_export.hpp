#pragma once

#include <functional>
#include <optional>

#include "support/files.hpp"

namespace lockstep::grading {

/// Everything that one student handed in.
struct HandIn {
  struct Part {
    /// A file, a folder or an archive.
    fs::path path;
    /// What the student called it, without what the platform added. Empty for their own folder.
    std::string name;
  };

  std::string name;
  /// The platform's number for the student, if the export has one.
  std::string id;
  bool late = false;
  std::vector<Part> parts;
};

/// What systems and tools leave behind, such as .git and __MACOSX.
bool is_clutter(const fs::path& path);

/// A class as Canvas or Moodle exports it, or with a folder or an archive for each student.
class ClassExport {
 public:
  using Notify = std::function<void(const std::string&)>;

  /// `source` is a folder or an archive; if `single`, it is one student's. `notify` hears of
  /// whatever belongs to nobody. Throws InputError if this cannot be a class.
  ClassExport(const fs::path& source, bool single, const Notify& notify);

  /// In the order of their names, which all differ. Their files last as long as this object.
  [[nodiscard]] const std::vector<HandIn>& students() const { return students_; }

 private:
  fs::path unpacked(const fs::path& archive);
  fs::path without_wrappers(fs::path folder, bool was_packed);

  TemporaryFolder scratch_;
  std::vector<HandIn> students_;
};

}  // namespace lockstep::grading
