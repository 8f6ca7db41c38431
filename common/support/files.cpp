#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "support/descriptor.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {

std::string read_bytes(const fs::path& file, std::size_t max_bytes) {
  const std::string shown = display_path(file);
  std::error_code error;
  if (!fs::exists(file, error)) {
    throw InputError(fmt::format("{} does not exist. Check the name and the folder.", shown));
  }
  if (!fs::is_regular_file(file, error)) {
    throw InputError(fmt::format("{} is not an ordinary file. Give the name of a file.", shown));
  }
  const std::size_t size = fs::file_size(file);
  if (size > max_bytes) {
    throw InputError(fmt::format("{} holds {}, and the limit is {}. Is it the right file?", shown,
                                 in_bytes(size), in_bytes(max_bytes)));
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(fmt::format("cannot read {}: {}.", shown, std::strerror(errno)));
  std::string content(size, '\0');
  stream.read(content.data(), static_cast<std::streamsize>(size));
  content.resize(static_cast<std::size_t>(stream.gcount()));
  return content;
}

std::string read_text(const fs::path& file) {
  std::string text = read_bytes(file, kMaxTextBytes);
  if (text.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is binary or UTF-16, not plain text. Save it as UTF-8 text.",
                                 display_path(file)));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

void write_atomically(const fs::path& file, std::string_view content) {
  if (fs::exists(file) && !fs::is_regular_file(file)) {
    throw InputError(fmt::format(
        "cannot write {}: it is not an ordinary file. Choose another name.", display_path(file)));
  }
  const fs::path draft = fmt::format("{}.{}.tmp", file.string(), ::getpid());
  const auto require = [&](bool done) {
    if (done) return;
    const bool is_full = errno == ENOSPC || errno == EDQUOT;
    const std::string cause = std::strerror(errno);
    ::unlink(draft.c_str());
    if (is_full) {
      throw MachineError(fmt::format("cannot write {}: its disk is full. Free some space there.",
                                     display_path(file)));
    }
    throw InputError(
        fmt::format("cannot write {}: {}. Choose a folder that exists and is writable.",
                    display_path(file), cause));
  };
  const Descriptor out(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  require(static_cast<bool>(out));
  while (!content.empty()) {
    const ssize_t written = ::write(out.get(), content.data(), content.size());
    require(written > 0);
    content.remove_prefix(static_cast<std::size_t>(written));
  }
  require(::fsync(out.get()) == 0);
  require(::rename(draft.c_str(), file.c_str()) == 0);
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw MachineError(
        fmt::format("cannot make {}: {}. Free some space there, or make the place writable.",
                    display_path(folder), error.message()));
  }
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

fs::path unused_name(const fs::path& file, std::string_view suffix) {
  for (int number = 1;; ++number) {
    fs::path name = fmt::format("{}{}{}", file.string(), suffix, number);
    if (!fs::exists(fs::symlink_status(name))) return name;
  }
}

std::string display_path(const fs::path& file) {
  std::error_code error;
  const fs::path whole = fs::absolute(file, error).lexically_normal();
  const fs::path relative = whole.lexically_relative(fs::current_path(error));
  return relative.empty() || *relative.begin() == ".." ? whole.string() : relative.string();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = (fs::temp_directory_path() / "lockstep-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw MachineError(fmt::format("cannot make {}: {}. Set TMPDIR to a writable folder.", name,
                                   std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace lockstep
