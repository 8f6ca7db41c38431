#pragma once

#include <clocale>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace lockstep::grading {

/// While it lives, this thread's libraries take text for UTF-8, whatever the user's locale is.
class Utf8Locale {
 public:
  Utf8Locale();
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale();

 private:
  locale_t own_;
  locale_t before_;
};

/// Like read_text(), but it also takes the UTF-16 and Windows-1252 that Notepad and Excel write.
std::string read_saved_text(const fs::path& file, std::size_t max_bytes = kMaxTextBytes);

/// The runs of letters and of digits, in lower case and without accents: "Zoë_hw2" has "zoe", "hw"
/// and "2".
std::vector<std::string> plain_words(std::string_view text);

/// Those words with nothing between them, so that two spellings of a name are equal.
std::string squeezed(std::string_view text);

}  // namespace lockstep::grading
