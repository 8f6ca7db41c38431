#include "course/output_folder.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string fingerprint_of(std::string_view content) {
  return fmt::format("{}:{:016x}", content.size(), stable_hash(content));
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder)
    : folder_(std::move(folder)), record_file_(folder_ / ".lockstep-demo.json") {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}. Give --out another.",
                                 display_path(folder_), error.message()));
  }
  if (fs::exists(fs::symlink_status(record_file_, error))) {
    try {
      const auto record = nlohmann::json::parse(read_text(record_file_));
      if (record.at("format") != 1) throw InputError("another format");
      record.at("files").get_to(fingerprints_);
    } catch (const std::exception&) {
      // Without a record, every file here counts as someone else's.
      fingerprints_.clear();
      fs::rename(record_file_, unused_name(record_file_, ".unreadable-"));
    }
  }
  save_record();
}

bool OutputFolder::may_write(const fs::path& file) const {
  constexpr std::size_t kLargestOutputBytes = std::size_t{1} << 30;
  const fs::file_status status = fs::symlink_status(file);
  if (!fs::exists(status)) return true;
  const auto known = fingerprints_.find(file.filename());
  if (known == fingerprints_.end() || !fs::is_regular_file(status)) return false;
  try {
    return known->second == fingerprint_of(read_bytes(file, kLargestOutputBytes));
  } catch (const InputError&) {
    return false;
  }
}

fs::path OutputFolder::write(const std::string& name, std::string_view content) {
  const fs::path wanted = folder_ / name;
  fs::path file = wanted;
  for (int number = 2; !may_write(file); ++number) {
    file.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  write_atomically(file, content);
  fingerprints_[file.filename()] = fingerprint_of(content);
  save_record();
  return file;
}

void OutputFolder::save_record() const {
  const nlohmann::ordered_json record{{"format", 1}, {"files", fingerprints_}};
  write_atomically(record_file_, record.dump(2) + '\n');
}

}  // namespace lockstep
