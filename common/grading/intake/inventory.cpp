#include "grading/intake/inventory.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "grading/intake/archive.hpp"
#include "grading/intake/encoding.hpp"
#include "grading/sandbox/policy.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::ptrdiff_t kMaxDepth = 16;
constexpr int kMaxNesting = 3;
constexpr std::size_t kMaxEntries = 20'000;
constexpr std::size_t kMaxSourceBytes = std::size_t{32} << 20;
constexpr Allowance kStudentAllowance{.bytes = std::uint64_t{256} << 20, .entries = kMaxEntries};

bool may_be_source(const fs::path& file) {
  const std::string name = lowercase(file.filename().string());
  for (const char* part : {".cu", ".cl", ".comp", ".toml"}) {
    if (contains(name, part)) return true;
  }
  return contains("  .c .cc .cpp .cxx .h .hpp .glsl .ocl .txt ",
                  fmt::format(" {} ", fs::path(name).extension().string()));
}

bool is_document(const fs::path& file) {
  return contains(" .pdf .doc .docx .odt .rtf .pages .html .ipynb .png .jpg .jpeg .heic ",
                  fmt::format(" {} ", lowercase(file.extension().string())));
}

/// A clone of the course has answers, in several places, that are not the student's. Its kernels/
/// is searched, since that is where some students work.
bool is_course_material(const fs::path& folder) {
  const auto is_beside = [&](const char* name) {
    std::error_code unreadable;
    return fs::exists(folder.parent_path() / name, unreadable);
  };
  if (std::ranges::count_if(std::array{"lessons", "kernels", "solutions"}, is_beside) < 2)
    return false;
  // A handout comes without solutions, so any beside it are the student's.
  if (is_beside("lockstep-version") && !is_beside("tests")) return false;
  return contains(" solutions tests common bench build docs examples python scripts ",
                  fmt::format(" {} ", folder.filename().string())) ||
         (folder.filename() == "lessons" && is_beside("kernels"));
}

class Explorer {
 public:
  explicit Explorer(const HandIn& hand_in) {
    for (const HandIn::Part& part : hand_in.parts) {
      // The instructor may link to a student's folder. A lone file has nowhere to link to.
      std::error_code error;
      const bool is_folder = fs::is_directory(part.path, error);
      const fs::path real =
          is_folder ? fs::canonical(part.path)
                    : fs::canonical(fs::absolute(part.path).parent_path()) / part.path.filename();
      waiting_.push_back({.real = real, .shown = part.name, .root = real});
    }
  }

  /// Goes level by level, so that a limit cuts off what is deepest.
  Inventory run() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const Entry& entry = waiting_.front();
      std::error_code error;
      if (fs::is_directory(fs::symlink_status(entry.real, error))) {
        list(entry);
      } else if (is_archive(entry.shown)) {
        open(entry);
      } else if (is_document(entry.shown)) {
        found_.documents.push_back(entry.shown);
      } else if (may_be_source(entry.shown) && !fs::is_directory(entry.real, error)) {
        read(entry);
      }
    }
    return std::move(found_);
  }

 private:
  struct Entry {
    fs::path real;
    fs::path shown;
    /// What links may not lead out of.
    fs::path root;
    /// How many archives it lies in.
    int nesting = 0;
  };

  void list(const Entry& folder) {
    if (::access(folder.real.c_str(), R_OK | X_OK) != 0) {
      found_.closed_folder = closed(folder);
      return;
    }
    if (std::ranges::distance(folder.shown) > kMaxDepth) {
      note(fmt::format("Folders more than {} levels deep were not searched.", kMaxDepth));
      return;
    }
    for (const fs::path& entry : sorted_entries(folder.real)) {
      if (++entries_ > kMaxEntries) {
        note(fmt::format("Only the first {} files were searched.", with_commas(kMaxEntries)));
        return;
      }
      const fs::path shown = folder.shown / entry.filename();
      if (is_clutter(entry)) continue;
      if (!is_course_material(entry)) {
        waiting_.push_back({entry, shown, folder.root, folder.nesting});
      } else if (entry.filename() == "solutions") {
        note(fmt::format("{}/ was taken for the course's own, and not graded.", shown.string()));
      }
    }
  }

  void open(const Entry& archive) {
    const fs::path folder = scratch_.path() / std::to_string(archives_++);
    make_folder(folder);
    try {
      if (archive.nesting == kMaxNesting)
        throw InputError(fmt::format("it lies inside {} other archives", kMaxNesting));
      std::error_code error;
      if (!stays_inside(archive) || !fs::is_regular_file(archive.real, error))
        throw InputError("it is a link, or no ordinary file");
      if (::access(archive.real.c_str(), R_OK) != 0) found_.closed_folder = closed(archive);
      unpack(archive.real, folder, allowance_, [&](const fs::path& path) {
        if (std::ranges::any_of(path, is_clutter)) return false;
        if (!is_document(path)) return may_be_source(path) || is_archive(path);
        found_.documents.push_back(archive.shown / path);
        return false;
      });
    } catch (const InputError& error) {
      note(fmt::format("{} was not unpacked{}: {}. If it holds work, unpack it and grade again.",
                       archive.shown.string(), fs::is_empty(folder) ? "" : " in full",
                       error.what()));
    }
    waiting_.push_back({folder, archive.shown, fs::canonical(folder), archive.nesting + 1});
  }

  void read(const Entry& entry) {
    if (bytes_ > kMaxSourceBytes) {
      note(fmt::format("Only the first {} of source files were read.", in_bytes(kMaxSourceBytes)));
      return;
    }
    SourceFile& file = found_.files.emplace_back(SourceFile{entry.shown});
    if (!stays_inside(entry)) {
      file.obstacle =
          fmt::format("{} is a link to a file outside the submission. Hand in the file itself.",
                      entry.shown.string());
    } else if (::access(entry.real.c_str(), R_OK) != 0) {
      file.obstacle = closed(entry);
      file.is_closed = true;
    } else {
      try {
        file.text = read_saved_text(entry.real);
        bytes_ += file.text.size();
      } catch (const InputError& refusal) {
        file.obstacle = replace_all(refusal.what(), display_path(entry.real), entry.shown.string());
      }
    }
  }

  static bool stays_inside(const Entry& entry) {
    std::error_code error;
    const fs::path real = fs::canonical(entry.real, error);
    return !error && is_within(real, entry.root);
  }

  /// Permissions are set by whatever unpacked the submission.
  static std::string closed(const Entry& entry) {
    return fmt::format("The grader may not read {}. Mend that with chmod -R u+rX.",
                       entry.shown.empty() ? "the submission" : entry.shown.string());
  }

  void note(const std::string& text) {
    if (std::ranges::count(found_.notes, text) == 0) found_.notes.push_back(text);
  }

  TemporaryFolder scratch_;
  Allowance allowance_ = kStudentAllowance;
  std::deque<Entry> waiting_;
  std::size_t entries_ = 0;
  std::size_t archives_ = 0;
  std::size_t bytes_ = 0;
  Inventory found_;
};

}  // namespace

Inventory take_inventory(const HandIn& hand_in) { return Explorer(hand_in).run(); }

}  // namespace lockstep::grading
