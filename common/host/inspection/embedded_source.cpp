// Finds a kernel's text among the user's files.
//
// The idea. Leave out of both whatever a string adds: white space, quotes, backslashes and `\n`.
// Cut the kernel into pieces, at its lines and statements, and look for each after the one before.
//
// The invariant. Only white space and #line directives are added, so the kernel means the same.
//
// An example. The C strings `"x[i] = 0;" "y[i] = 1;"`, on lines 7 and 8, reach the driver as one
// line. It becomes `#line 7`, the first statement, `#line 8`, and the second.

#include "host/inspection/embedded_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <fstream>

#include "support/disk.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep::foreign {
namespace {

constexpr std::size_t kMaxEntries = 5000;
constexpr std::size_t kMaxSearchedBytes = std::size_t{16} << 20;
// A piece of this many characters is not found by chance. A shorter one must be where it belongs.
constexpr std::size_t kTellingLength = 12;
constexpr std::size_t kNearby = 200;
constexpr std::size_t kMostStarts = 32;
constexpr std::size_t kAbsent = std::string::npos;

/// Calls `take` with the index of each character that counts.
template <class Take>
void for_each_counted(std::string_view text, Take take) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && contains("ntr", text.substr(i + 1, 1))) {
      ++i;
    } else if (!contains(" \t\r\n\"\\", text.substr(i, 1))) {
      take(i);
    }
  }
}

std::string squeezed(std::string_view text) {
  std::string kept;
  for_each_counted(text, [&](std::size_t i) { kept += text[i]; });
  return kept;
}

struct SourceFile {
  fs::path path;
  std::string text;
  std::string bare;
};

std::deque<fs::path> search_roots() {
  if (const char* only = std::getenv(kSourceFolderVariable)) return {only};
  std::deque<fs::path> roots;
  std::error_code ignored;
  std::ifstream words("/proc/self/cmdline");
  for (std::string word; std::getline(words, word, '\0');) {
    if (fs::is_regular_file(word, ignored)) roots.push_back(fs::absolute(word));
  }
  const std::deque<fs::path> named = roots;
  roots.push_back(fs::current_path());
  for (const fs::path& file : named) {
    const fs::path folder = file.lexically_normal().parent_path();
    if (folder.native().starts_with("/usr/")) continue;
    roots.push_back(folder);
    const std::string name = lowercase(folder.filename().string());
    if (contains(name, "build") || name == "bin") roots.push_back(folder.parent_path());
  }
  return roots;
}

/// The nearest first.
std::vector<SourceFile> read_sources() {
  const std::vector<std::string> extensions = split(
      ".cl .ocl .clh .cu .cuh .comp .glsl .c .cc .cpp .cxx .h .hpp .inc .py .rs .go .java .cs .jl",
      ' ');
  std::vector<SourceFile> files;
  std::deque<fs::path> open = search_roots();
  std::size_t bytes = 0;
  std::error_code ignored;
  for (std::size_t seen = 0; !open.empty() && seen < kMaxEntries && bytes < kMaxSearchedBytes;
       ++seen) {
    const fs::path path = open.front().lexically_normal();
    open.pop_front();
    for (fs::directory_iterator entry(path, ignored), end;
         entry != end && open.size() < kMaxEntries; entry.increment(ignored)) {
      if (!entry->path().filename().native().starts_with('.')) open.push_back(entry->path());
    }
    if (std::ranges::count(extensions, lowercase(path.extension().string())) == 0 ||
        !fs::is_regular_file(path, ignored))
      continue;
    try {
      std::string text = read_text(path);
      bytes += text.size();
      files.push_back({path, text, squeezed(text)});
    } catch (const InputError&) {
      continue;  // What cannot be read as text could not be quoted either.
    }
  }
  return files;
}

const std::vector<SourceFile>& sources() {
  // Never destroyed, since a program may launch kernels as it ends.
  static const auto* const files = new std::vector(read_sources());
  return *files;
}

struct Piece {
  std::string text;
  std::string bare;
  std::uint32_t line = 0;
  /// It goes on from a line that ends in a backslash, so nothing may be put before it.
  bool is_bound = false;
};

std::vector<Piece> pieces_of(const std::string& text) {
  std::vector<Piece> pieces;
  std::uint32_t number = 0;
  bool is_bound = false;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    const bool is_whole = is_bound || trim(line).starts_with('#') || line.ends_with('\\');
    char quote = 0;
    std::size_t from = 0;
    for (std::size_t i = 0; !is_whole && i < line.size(); ++i) {
      if (quote != 0) {
        if (line[i] == '\\')
          ++i;
        else if (line[i] == quote)
          quote = 0;
      } else if (line[i] == '"' || line[i] == '\'') {
        quote = line[i];
      } else if (line.compare(i, 2, "//") == 0) {
        break;
      } else if (contains(";{}", line.substr(i, 1))) {
        pieces.push_back({line.substr(from, i + 1 - from), {}, number});
        from = i + 1;
      }
    }
    pieces.push_back({line.substr(from) + '\n', {}, number, is_bound});
    is_bound = line.ends_with('\\');
  }
  for (Piece& piece : pieces) piece.bare = squeezed(piece.text);
  return pieces;
}

struct Match {
  const SourceFile* file = nullptr;
  /// Of each piece, in the file's bare text.
  std::vector<std::size_t> places;
  /// The characters that are found just where the piece before them ends.
  std::size_t score = 0;
};

Match match_from(const std::vector<Piece>& pieces, const SourceFile& file, std::size_t start) {
  Match match{&file};
  const std::string_view bare = file.bare;
  std::size_t next = start;
  for (const Piece& piece : pieces) {
    const std::size_t reach = piece.bare.size() < kTellingLength ? next + kNearby : kAbsent;
    const std::size_t at =
        piece.bare.empty() ? kAbsent : bare.substr(0, reach).find(piece.bare, next);
    match.places.push_back(at);
    if (at == kAbsent) continue;
    if (at == next) match.score += piece.bare.size();
    next = at + piece.bare.size();
  }
  return match;
}

/// A file may hold several kernels that begin alike, so each beginning is tried.
Match best_match(const std::vector<Piece>& pieces, std::size_t length) {
  Match best;
  for (const SourceFile& file : sources()) {
    std::size_t before = 0;
    std::size_t tried = 0;
    for (const Piece& piece : pieces) {
      if (best.score == length) return best;
      if (piece.bare.size() >= kTellingLength && ++tried > kMostStarts) break;
      std::size_t at = piece.bare.size() >= kTellingLength ? file.bare.find(piece.bare) : kAbsent;
      const bool is_there = at != kAbsent;
      for (std::size_t starts = 0; at != kAbsent && starts < kMostStarts;
           ++starts, at = file.bare.find(piece.bare, at + 1)) {
        Match match = match_from(pieces, file, at - std::min(at, before));
        if (match.score > best.score) best = std::move(match);
      }
      if (is_there) break;
      before += piece.bare.size();
    }
  }
  return 2 * best.score > length ? best : Match{};
}

/// Of each character of the file's bare text.
std::vector<Place> places_in(const SourceFile& file) {
  std::vector<Place> places;
  Place place{{}, 1, 1};
  std::size_t done = 0;
  for_each_counted(file.text, [&](std::size_t i) {
    for (; done < i; ++done)
      place = file.text[done] == '\n' ? Place{{}, place.line + 1, 1}
                                      : Place{{}, place.line, place.column + 1};
    places.push_back(place);
  });
  return places;
}

}  // namespace

KernelSource locate_source(const std::string& text, const std::string& name) {
  std::string plain = replace_all(text, "\r\n", "\n");
  if (plain.starts_with("\xEF\xBB\xBF")) plain.erase(0, 3);
  const std::vector<Piece> pieces = pieces_of(plain);
  const Match match = best_match(pieces, squeezed(plain).size());
  const std::vector<Place> places =
      match.file != nullptr ? places_in(*match.file) : std::vector<Place>();
  std::string copy;
  const auto place_of = [&](std::size_t i) {
    if (match.file == nullptr || match.places[i] == kAbsent) {
      if (copy.empty()) copy = keep_text(name, plain);
      return Place{copy, pieces[i].line};
    }
    return Place{match.file->path, places[match.places[i]].line, places[match.places[i]].column};
  };
  KernelSource source;
  Place last;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    const bool stays = piece.is_bound || piece.bare.empty();
    const Place place = stays ? last : place_of(i);
    if (stays ||
        (place.file == last.file && place.line == last.line && !source.text.ends_with('\n'))) {
      source.text += piece.text;
      continue;
    }
    last = place;
    source.text += fmt::format("\n#line {} {:?}\n", place.line, place.file);
    source.text += place.column == 0 ? piece.text
                                     : std::string(place.column - 1, ' ') +
                                           piece.text.substr(piece.text.find_first_not_of(" \t"));
  }
  source.file = display_path(match.file != nullptr ? match.file->path : keep_text(name, plain));
  source.more_include_folders = {fs::current_path()};
  return source;
}

std::string file_with(const std::string& text) {
  const auto found = std::ranges::find(sources(), trim(text),
                                       [](const SourceFile& each) { return trim(each.text); });
  return found != sources().end() ? display_path(found->path) : "";
}

void add_header(KernelSource& source, const std::string& name, const std::string& text) {
  const fs::path relative = fs::path("/" + name).lexically_normal().relative_path();
  const std::string kept = keep_text(relative, text);
  source.more_include_folders.push_back(kept.substr(0, kept.size() - relative.native().size()));
}

}  // namespace lockstep::foreign
