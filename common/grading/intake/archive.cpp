#include "grading/intake/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <array>
#include <cstring>
#include <fstream>
#include <memory>

#include "grading/intake/encoding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

constexpr std::size_t kChunkBytes = 65536;

fs::path harmless_path(archive_entry* entry) {
  const char* name = ::archive_entry_pathname(entry);
  fs::path path;
  for (const std::string& part : split(replace_all(name != nullptr ? name : "", "\\", "/"), '/')) {
    if (!part.empty() && part != "." && part != "..") path /= part;
  }
  return path;
}

class Unpacker {
 public:
  Unpacker(const fs::path& file, Allowance& allowance) : allowance_(allowance) {
    for (const auto support :
         {::archive_read_support_format_zip, ::archive_read_support_format_tar,
          ::archive_read_support_format_7zip, ::archive_read_support_format_rar,
          ::archive_read_support_format_rar5, ::archive_read_support_filter_gzip,
          ::archive_read_support_filter_bzip2, ::archive_read_support_filter_xz,
          ::archive_read_support_filter_zstd}) {
      support(reader_.get());
    }
    if (::archive_read_open_filename(reader_.get(), file.c_str(), kChunkBytes) != ARCHIVE_OK)
      refuse();
  }

  /// Null at the end.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    const int result = ::archive_read_next_header(reader_.get(), &entry);
    if (result == ARCHIVE_EOF) return nullptr;
    if (result < ARCHIVE_WARN) refuse();
    if (allowance_.entries == 0) throw InputError("it holds more files than the limit");
    --allowance_.entries;
    return entry;
  }

  /// A zip has an index. Any other archive is decompressed even where it is skipped.
  void skip(archive_entry* entry) {
    if ((::archive_format(reader_.get()) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP)
      spend(static_cast<std::uint64_t>(::archive_entry_size(entry)));
  }

  void write(archive_entry* entry, fs::path target) {
    if (::archive_entry_is_encrypted(entry) != 0) throw InputError("it needs a password");
    if (static_cast<std::uint64_t>(::archive_entry_size(entry)) > allowance_.bytes) spend(~0ULL);
    std::error_code error;
    fs::create_directories(target.parent_path(), error);
    // An archive may hold one name twice, and either may be the work.
    for (int twin = 1; fs::exists(target, error) && twin < 10; ++twin)
      target.replace_filename(target.stem().string() + '~' + target.extension().string());
    std::ofstream out(target, std::ios::binary);
    if (!out && errno != ENOSPC) throw InputError("it holds a name that no file can have here");
    try {
      for (la_ssize_t got = read(); got != 0 && out; got = read()) out.write(chunk_.data(), got);
    } catch (const InputError&) {
      fs::remove(target, error);  // Half a file would be marked as wrong.
      throw;
    }
    if (!out.flush()) {
      throw MachineError(
          fmt::format("cannot unpack into {}. Set TMPDIR to a folder with more space.",
                      fs::temp_directory_path().string()));
    }
  }

 private:
  /// The sizes that an archive states may be false, so what comes out is counted.
  la_ssize_t read() {
    const la_ssize_t got = ::archive_read_data(reader_.get(), chunk_.data(), chunk_.size());
    if (got < 0) refuse();
    spend(static_cast<std::uint64_t>(got));
    return got;
  }

  void spend(std::uint64_t bytes) {
    if (bytes > allowance_.bytes) throw InputError("it unpacks to more than the limit");
    allowance_.bytes -= bytes;
  }

  [[noreturn]] void refuse() const {
    const char* why = ::archive_error_string(reader_.get());
    throw InputError(fmt::format("it is damaged, or is no archive ({})",
                                 why != nullptr ? split(why, '\'').front() : "no reason given"));
  }

  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{::archive_read_new(), ::archive_read_free};
  Allowance& allowance_;
  std::array<char, kChunkBytes> chunk_{};
};

}  // namespace

bool is_archive(const fs::path& file) {
  return contains(" .zip .tar .gz .tgz .xz .txz .bz2 .zst .7z .rar ",
                  fmt::format(" {} ", lowercase(file.extension().string())));
}

std::string archive_stem(const fs::path& file) {
  const fs::path stem = file.stem();
  return lowercase(stem.extension().string()) == ".tar" ? stem.stem() : stem;
}

void unpack(const fs::path& file, const fs::path& folder, Allowance& allowance,
            const std::function<bool(const fs::path&)>& wanted) {
  Unpacker unpacker(file, allowance);
  while (archive_entry* entry = unpacker.next()) {
    const fs::path path = harmless_path(entry);
    if (::archive_entry_filetype(entry) == AE_IFREG && ::archive_entry_hardlink(entry) == nullptr &&
        !path.empty() && wanted(path)) {
      unpacker.write(entry, folder / path);
      continue;
    }
    unpacker.skip(entry);
    // A student's folder says that they are in the class, even if it is empty.
    std::error_code ignored;
    if (::archive_entry_filetype(entry) == AE_IFDIR && wanted(path))
      fs::create_directories(folder / path, ignored);
  }
}

}  // namespace lockstep::grading
