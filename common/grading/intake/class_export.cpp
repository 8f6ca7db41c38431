#include "grading/intake/class_export.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <regex>

#include "course/catalogue.hpp"
#include "grading/intake/archive.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kMaxStudents = 5000;
constexpr Allowance kClassAllowance{.bytes = std::uint64_t{4} << 30, .entries = 1'000'000};
constexpr int kMaxWrappers = 3;

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

std::vector<fs::path> tidy_entries(const fs::path& folder) {
  std::vector<fs::path> entries = sorted_entries(folder);
  std::erase_if(entries, is_clutter);
  return entries;
}

/// Ada Lovelace_101_assignsubmission_file/, or the same with _copy.cu and no folder.
std::optional<HandIn> from_moodle(const fs::path& entry) {
  static const std::regex kName("(.*)_([0-9]+)_assignsubmission_[a-z]+_?(.*)", std::regex::icase);
  const std::string name = entry.filename();
  std::smatch match;
  if (!std::regex_match(name, match, kName)) return std::nullopt;
  return HandIn{.name = match[1], .id = match[2], .parts = {{entry, match[3]}}};
}

/// lovelaceada_LATE_101_5001_copy-1.cu, where 101 is the student and 5001 the upload. Text that was
/// typed in has no upload, and anonymous grading leaves out the name.
std::optional<HandIn> from_canvas(const fs::path& entry) {
  static const std::regex kName(
      "(?:(.*?)_)?"
      "?(LATE_)?([0-9]+)_(?:([0-9]+)_(.+)|(?:text|link)\\.html)",
      std::regex::icase);
  const std::string name = entry.filename();
  std::smatch match;
  if (!std::regex_match(name, match, kName)) return std::nullopt;
  // A folder is an upload that the instructor unpacked, unless it is just called lab_1_2_ada.
  if (is_folder(entry) && (match.length(3) < 3 || match.length(4) < 3 ||
                           (match.length(3) == 4 && match.length(4) == 4 && !match[1].matched)))
    return std::nullopt;
  return HandIn{.name = match.length(1) > 0 ? match[1] : match[3],
                .id = match[3],
                .late = match[2].matched,
                .parts = {{entry, match[5].matched ? match[5].str() : "text.html"}}};
}

std::optional<HandIn> from_platform(const fs::path& entry) {
  std::optional<HandIn> found = from_moodle(entry);
  return found ? found : from_canvas(entry);
}

bool holds_platform_names(const fs::path& folder) {
  return std::ranges::any_of(tidy_entries(folder),
                             [](const fs::path& each) { return from_platform(each).has_value(); });
}

/// Whether it may be a folder of students, and not one student's own.
bool holds_students(const fs::path& folder) {
  const std::vector<fs::path> entries = tidy_entries(folder);
  const auto is_work = [](const fs::path& each) {
    return is_lesson_folder(each) || each.filename() == "workspace" || each.filename() == "kernels";
  };
  const auto is_student = [](const fs::path& each) { return is_folder(each) || is_archive(each); };
  return std::ranges::none_of(entries, is_work) && std::ranges::count_if(entries, is_student) > 1;
}

std::vector<HandIn> students_in(const fs::path& folder, const ClassExport::Notify& notify) {
  // By id if there is one, since two students may have one name.
  std::map<std::pair<std::string, std::string>, HandIn> found;
  for (const fs::path& entry : tidy_entries(folder)) {
    std::optional<HandIn> one = from_platform(entry);
    if (!one && is_folder(entry)) one = HandIn{.name = entry.filename(), .parts = {{entry}}};
    if (!one && is_archive(entry))
      one = HandIn{.name = archive_stem(entry), .parts = {{entry, entry.filename()}}};
    if (!one) {
      notify(
          fmt::format("{} was left out, since its name does not say whose it is. If it is "
                      "someone's work, put it in a folder with their name.",
                      entry.filename().string()));
      continue;
    }
    const auto [known, is_new] =
        found.try_emplace({one->id, one->id.empty() ? one->name : ""}, *one);
    if (is_new) continue;
    known->second.late |= one->late;
    known->second.parts.push_back(one->parts.front());
  }

  std::map<std::string, int> namesakes;
  for (const auto& [key, student] : found) ++namesakes[student.name];
  std::vector<HandIn> students;
  for (auto& [key, student] : found) {
    if (namesakes[student.name] > 1 && !student.id.empty())
      student.name += fmt::format(" ({})", student.id);
    students.push_back(std::move(student));
  }
  std::ranges::sort(students, {}, &HandIn::name);
  return students;
}

}  // namespace

bool is_clutter(const fs::path& path) {
  const std::string name = lowercase(path.filename().string());
  return name.starts_with('.') || name == "__macosx" || name == "lost+found" ||
         name == "thumbs.db" || name == "desktop.ini" || name == "node_modules" ||
         name == "cmakefiles" || name.ends_with(":zone.identifier");
}

ClassExport::ClassExport(const fs::path& source, bool single, const Notify& notify) {
  const bool is_packed = !is_folder(source) && is_archive(source);
  if ((!is_folder(source) && !is_packed) ||
      ::access(source.c_str(), is_packed ? R_OK : R_OK | X_OK) != 0) {
    throw InputError(
        fmt::format("{} is not a folder or an archive that can be read. Give the one that holds "
                    "the submissions.",
                    display_path(source)));
  }
  if (single) {
    const fs::path whole = fs::canonical(source);
    students_ = {{.name = is_packed ? archive_stem(source) : whole.filename().string(),
                  .parts = {{whole, is_packed ? source.filename().string() : ""}}}};
    return;
  }

  students_ =
      students_in(without_wrappers(is_packed ? unpacked(source) : source, is_packed), notify);
  if (students_.empty()) {
    throw InputError(fmt::format(
        "{} holds no submissions. Give an export from Canvas or Moodle, or a folder that has a "
        "folder for each student. For one student's files, add --single.",
        display_path(source)));
  }
  if (const fs::path& only = students_.front().parts.front().path;
      students_.size() == 1 && is_folder(only) && holds_students(only)) {
    notify(
        fmt::format("Warning: {} is graded as one student. If it is the class, give that folder.",
                    only.filename().string()));
  }
  if (students_.size() > kMaxStudents) {
    throw InputError(fmt::format("{} has {} students, and the limit is {}. Grade it in parts.",
                                 display_path(source), with_commas(students_.size()),
                                 with_commas(kMaxStudents)));
  }
}

fs::path ClassExport::unpacked(const fs::path& archive) {
  fs::path folder = unused_name(scratch_.path() / "class", "-");
  make_folder(folder);
  Allowance allowance = kClassAllowance;
  try {
    unpack(archive, folder, allowance,
           [](const fs::path& path) { return std::ranges::none_of(path, is_clutter); });
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "cannot open {}: {}. Download it again or, if it holds more than {} or {} files, unpack it "
        "yourself and give the folder.",
        archive.filename().string(), error.what(), in_bytes(kClassAllowance.bytes),
        with_commas(kClassAllowance.entries)));
  }
  return folder;
}

/// An export may lie alone in a folder, packed or not, and is then not one student's work.
fs::path ClassExport::without_wrappers(fs::path folder, bool was_packed) {
  for (int level = 0; level < kMaxWrappers && !holds_platform_names(folder); ++level) {
    std::vector<fs::path> entries = tidy_entries(folder);
    std::erase_if(entries,
                  [](const fs::path& each) { return !is_folder(each) && !is_archive(each); });
    if (entries.size() != 1) break;
    fs::path inner = entries.front();
    try {
      if (!is_folder(inner)) inner = unpacked(inner);
    } catch (const InputError&) {
      break;  // As a student's archive, it gets a note.
    }
    if (!holds_platform_names(inner) && !(was_packed && holds_students(inner))) break;
    folder = inner;
    was_packed = false;
  }
  return folder;
}

}  // namespace lockstep::grading
