#pragma once

#include "grading/sandbox/policy.hpp"

namespace lockstep::grading {

/// Owns a cell: a folder that no other cell can enter and, if asked, a user id that no other has.
class Cell {
 public:
  explicit Cell(bool with_own_user);

  [[nodiscard]] const CellAddress& address() const { return address_; }
  /// Puts a file below work(), where the cell's user can read it.
  void put(const fs::path& relative, std::string_view content) const;

 private:
  Descriptor claim_;
  TemporaryFolder folder_;
  CellAddress address_;
};

/// Lets every user read `path` and what is in it, whatever the umask was.
void open_to_all(const fs::path& path);

}  // namespace lockstep::grading
