#pragma once

// The first stage of GPT-2's tokenizer, which cuts text into words. No token spans two of them.

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>
#include <string_view>
#include <vector>

#include "support/errors.hpp"

namespace lockstep::language_model {

/// "I'll pay 20!" becomes "I", "'ll", " pay", " 20" and "!". `text` must be UTF-8.
inline std::vector<std::string_view> words_of(std::string_view text) {
  // The pattern is part of the model: it was trained on text that was cut in just this way.
  constexpr std::string_view kPattern =
      R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
  int error = 0;
  PCRE2_SIZE where = 0;
  const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(kPattern.data()), kPattern.size(),
                    PCRE2_UTF | PCRE2_UCP, &error, &where, nullptr),
      pcre2_code_free);
  if (!code)
    throw MachineError("the PCRE2 library lacks Unicode. Install your system's own, libpcre2-8-0.");
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(code.get(), nullptr), pcre2_match_data_free);

  std::vector<std::string_view> found;
  for (std::size_t at = 0; at < text.size(); at += found.back().size()) {
    // The first match checks the whole text.
    const std::uint32_t options = PCRE2_ANCHORED | (at == 0 ? 0 : PCRE2_NO_UTF_CHECK);
    if (pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), at, options,
                    match.get(), nullptr) < 0)
      throw InputError("the prompt is not UTF-8. Convert it with iconv.");
    found.push_back(text.substr(at, pcre2_get_ovector_pointer(match.get())[1] - at));
  }
  return found;
}

}  // namespace lockstep::language_model
