#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

namespace fs = std::filesystem;

inline constexpr std::size_t kMaxTextBytes = std::size_t{1} << 20;

/// The whole file. Throws InputError if it is missing, unreadable or longer than `max_bytes`.
std::string read_bytes(const fs::path& file, std::size_t max_bytes);

/// The file as text, without a byte-order mark and with LF line ends. Refuses binary files.
std::string read_text(const fs::path& file);

/// Replaces the file in one step, so that a crash leaves either the old content or the new.
void write_atomically(const fs::path& file, std::string_view content);

/// Makes a folder and its parents. Throws MachineError, in words for the user.
void make_folder(const fs::path& folder);

/// The entries of a folder in name order; none if it does not exist.
std::vector<fs::path> sorted_entries(const fs::path& folder);

/// `file` followed by `suffix` and the first number that names nothing yet.
fs::path unused_name(const fs::path& file, std::string_view suffix);

/// The path to show in a message: relative if it is below the current folder.
std::string display_path(const fs::path& file);

/// A fresh folder that is removed with everything in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace lockstep
