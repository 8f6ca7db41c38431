#pragma once

#include <optional>

#include "grading/gradebook.hpp"
#include "support/descriptor.hpp"

namespace lockstep::grading {

/// Sixteen hexadecimal digits that change when any of the parts does.
std::string digest_of(const std::vector<std::string>& parts);

/// Where journals and results are kept: outside the class's folder, where no submission can put
/// marks of its own. Throws MachineError.
fs::path state_folder();

/// The marks of a run that has not finished, one a line, so that the next run can take them up.
class Journal {
 public:
  /// Reads what is there. Throws MachineError if it cannot be written, or another run holds it.
  explicit Journal(fs::path file);

  /// That of the earlier run, if there was one.
  [[nodiscard]] std::optional<std::uint64_t> seed() const { return seed_; }
  /// Forgets the earlier run.
  void start_afresh(std::uint64_t seed);

  /// `key` is a digest of everything that the mark depends on.
  [[nodiscard]] std::optional<Mark> find(const std::string& key) const;
  void record(const std::string& key, const Mark& mark);

  /// For when nothing is left to take up.
  void remove();

 private:
  void append(const std::string& line);

  fs::path file_;
  Descriptor out_;
  std::optional<std::uint64_t> seed_;
  std::map<std::string, Mark> marks_;
};

}  // namespace lockstep::grading
