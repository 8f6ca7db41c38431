#include "grading/intake/encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::grading {
namespace {

std::optional<std::string> converted(std::string text, const char* from, const char* to) {
  iconv_t opened = ::iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);
  std::string result(4 * text.size(), '\0');
  char* in = text.data();
  char* out = result.data();
  std::size_t in_left = text.size();
  std::size_t out_left = result.size();
  if (::iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1))
    return std::nullopt;
  result.resize(result.size() - out_left);
  return result;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

}  // namespace

Utf8Locale::Utf8Locale()
    : own_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(::uselocale(own_)) {}

Utf8Locale::~Utf8Locale() {
  ::uselocale(before_);
  if (own_ != nullptr) ::freelocale(own_);
}

std::string read_saved_text(const fs::path& file, std::size_t max_bytes) {
  std::string text = read_bytes(file, max_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = converted(text, "UTF-16", "UTF-8").value_or(text);
  } else if (text.starts_with("\xEF\xBB\xBF")) {
    text.erase(0, 3);
  } else if (!is_ascii(text) && valid_utf8(text) != text) {
    text = converted(text, "CP1252", "UTF-8").value_or(text);
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(
        fmt::format("{} is binary, not plain text. Save it as UTF-8 text.", display_path(file)));
  }
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::vector<std::string> plain_words(std::string_view text) {
  std::string plain(text);
  if (!is_ascii(plain)) {
    const Utf8Locale locale;
    // Other alphabets come out as question marks, and are better left as they are.
    const std::optional<std::string> latin = converted(plain, "UTF-8", "ASCII//TRANSLIT");
    if (latin && !contains(*latin, "?")) plain = *latin;
  }
  std::vector<std::string> found;
  bool in_word = false;
  bool in_number = false;
  for (const char letter : lowercase(plain)) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_digit = std::isdigit(byte) != 0;
    const bool is_letter = byte >= 0x80 || std::isalpha(byte) != 0;
    if ((is_digit && !in_number) || (is_letter && !in_word)) found.emplace_back();
    if (is_digit || is_letter) found.back() += letter;
    in_word = is_letter;
    in_number = is_digit;
  }
  return found;
}

std::string squeezed(std::string_view text) { return join(plain_words(text), ""); }

}  // namespace lockstep::grading
