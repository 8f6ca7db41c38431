#pragma once

// The files of a model's folder, as the Hugging Face hub serves them.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace lockstep::language_model {

inline constexpr const char* kHowToGetOne =
    "These commands fetch DistilGPT2 (350 MB) from the Hugging Face hub, and run it:\n\n"
    "  curl -fL --create-dirs -o 'distilgpt2/#1' \\\n"
    "    "
    "'https://huggingface.co/distilbert/distilgpt2/resolve/main/"
    "{config.json,model.safetensors,tokenizer.json}'\n"
    "  lockstep demo 30 --set model=distilgpt2\n\n"
    "openai-community/gpt2 (550 MB) works too.";

inline constexpr std::size_t kMaxJsonBytes = std::size_t{64} << 20;

/// Throws InputError. `fault` completes a sentence about the file.
[[noreturn]] inline void refuse_damaged(const fs::path& file, const std::string& fault) {
  throw InputError(fmt::format("{} {}. Download it again.", display_path(file), fault));
}

/// Throws InputError if the folder lacks the file.
inline fs::path file_in(const fs::path& folder, const char* name) {
  if (fs::is_regular_file(folder / name)) return folder / name;
  if (fs::is_directory(folder))
    throw InputError(fmt::format("{} has no {}. {}", display_path(folder), name, kHowToGetOne));
  throw InputError(
      fmt::format("{} is not a folder. The model is the folder that holds config.json. {}",
                  display_path(folder), kHowToGetOne));
}

/// Returns what `take` makes of the JSON object in `text`, which came from `file`. Bad syntax, a
/// missing key and a value of the wrong type all become an InputError.
template <class Take>
auto from_json_in(const fs::path& file, const std::string& text, Take take) {
  const auto document = nlohmann::json::parse(text, nullptr, false);
  if (!document.is_object())
    refuse_damaged(file, "is cut short or damaged: its JSON cannot be read");
  try {
    return take(document);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view why = error.what();
    refuse_damaged(file,
                   fmt::format("is not laid out as expected ({})", why.substr(why.find(' ') + 1)));
  }
}

template <class Take>
auto from_json_file(const fs::path& file, Take take) {
  return from_json_in(file, read_bytes(file, kMaxJsonBytes), take);
}

}  // namespace lockstep::language_model
