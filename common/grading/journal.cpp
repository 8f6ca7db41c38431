#include "grading/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cstring>
#include <fstream>

#include "grading/records.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {

std::string digest_of(const std::vector<std::string>& parts) {
  std::string all;
  for (const std::string& part : parts) all += fmt::format("{}:{}", part.size(), part);
  return fmt::format("{:016x}", stable_hash(all));
}

fs::path state_folder() {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  if (state != nullptr && *state == '/') return fs::path(state) / "lockstep" / "grading";
  if (home == nullptr || *home != '/') throw MachineError("HOME is not set.");
  return fs::path(home) / ".local" / "state" / "lockstep" / "grading";
}

Journal::Journal(fs::path file)
    : file_(std::move(file)),
      out_(::open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
  if (!out_) {
    throw MachineError(fmt::format("cannot write {}: {}.", file_.string(), std::strerror(errno)));
  }
  // Some clusters' file systems have no locks, which is no reason to stop.
  if (::flock(out_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw MachineError("another run is grading the same class in the same way.");
  }
  std::ifstream in(file_);
  for (std::string line; std::getline(in, line);) {
    try {
      const Json entry = Json::parse(line);
      if (seed_) {
        marks_[entry.at("key")] = mark_from(entry.at("mark"));
      } else if (entry.at("format") == 1) {
        seed_ = entry.at("seed").get<std::uint64_t>();
      }
    } catch (const std::exception&) {
      continue;  // It was cut short by the interruption, and will be graded again.
    }
  }
}

void Journal::start_afresh(std::uint64_t seed) {
  seed_ = seed;
  marks_.clear();
  if (::ftruncate(out_.get(), 0) == 0) append(json_text({{"format", 1}, {"seed", seed}}));
}

std::optional<Mark> Journal::find(const std::string& key) const {
  const auto found = marks_.find(key);
  return found != marks_.end() ? std::optional(found->second) : std::nullopt;
}

void Journal::record(const std::string& key, const Mark& mark) {
  append(json_text({{"key", key}, {"mark", mark_json(mark)}}));
}

void Journal::append(const std::string& line) {
  // The newline comes first, to end a line that was cut short. A failure only means grading again.
  const std::string text = '\n' + line;
  [[maybe_unused]] const ssize_t written = ::write(out_.get(), text.data(), text.size());
}

void Journal::remove() { ::unlink(file_.c_str()); }

}  // namespace lockstep::grading
