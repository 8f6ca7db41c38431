#pragma once

// GPT-2's tokenizer: byte-pair encoding. A word starts as single bytes. Of the neighbours that the
// list of merges names, the pair that it names first is joined, until no such pair is left. So
// " lower" might go through "er", " l", "ow" and " low" to the two tokens " low" and "er".
//
// The files spell each byte as one printable character, so that a space is "Ġ". Pieces keep that
// spelling here until they are decoded.

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "hub_files.hpp"
#include "support/text.hpp"
#include "words.hpp"

namespace lockstep::language_model {

using Tokens = std::vector<std::uint32_t>;

class Tokenizer {
 public:
  /// Separates documents.
  static constexpr std::string_view kEndOfText = "<|endoftext|>";

  /// Reads tokenizer.json, or else vocab.json and merges.txt. Throws InputError.
  Tokenizer(const fs::path& folder, std::size_t vocabulary) : pieces_(vocabulary) {
    spell_bytes();
    const bool is_split =
        !fs::exists(folder / "tokenizer.json") && fs::exists(folder / "vocab.json");
    file_ = file_in(folder, is_split ? "vocab.json" : "tokenizer.json");
    if (is_split) {
      from_json_file(file_, [&](const nlohmann::json& ids) { add_pieces(ids); });
      read_merges(file_in(folder, "merges.txt"));
    } else {
      from_json_file(file_, [&](const nlohmann::json& document) { read_whole(document); });
    }
    end_of_text_ = id_of(std::string(kEndOfText));
  }

  [[nodiscard]] std::uint32_t end_of_text() const { return end_of_text_; }

  [[nodiscard]] Tokens encode(std::string_view text) const {
    Tokens tokens;
    while (true) {
      const std::size_t end = text.find(kEndOfText);
      for (const std::string_view word : words_of(text.substr(0, end))) {
        for (const std::string& piece : merged(word)) tokens.push_back(id_of(piece));
      }
      if (end == std::string_view::npos) return tokens;
      tokens.push_back(end_of_text_);
      text.remove_prefix(end + kEndOfText.size());
    }
  }

  /// The token's bytes, which may be only part of a character.
  [[nodiscard]] std::string decode(std::uint32_t token) const {
    const std::string& piece = pieces_.at(token);
    std::string bytes;
    for (std::size_t at = 0; at < piece.size();) {
      const std::string letter =
          piece.substr(at, static_cast<unsigned char>(piece[at]) < 0x80 ? 1 : 2);
      const auto byte = std::ranges::find(spellings_, letter) - spellings_.begin();
      // A token that was added after training is spelt as it is.
      if (byte == std::ssize(spellings_)) return piece;
      bytes += static_cast<char>(byte);
      at += letter.size();
    }
    return bytes;
  }

 private:
  /// A byte that Latin-1 can print stands for itself. The others take U+0100 and up, in order.
  void spell_bytes() {
    unsigned spare = 0x100;
    for (unsigned byte = 0; byte < 0x100; ++byte) {
      const bool prints = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      const unsigned code = prints ? byte : spare++;
      spellings_.push_back(code < 0x80 ? std::string{static_cast<char>(code)}
                                       : std::string{static_cast<char>(0xC0U | (code >> 6U)),
                                                     static_cast<char>(0x80U | (code & 0x3FU))});
    }
  }

  void add_piece(const std::string& piece, std::uint64_t id) {
    if (id >= pieces_.size()) {
      throw InputError(
          fmt::format("{} has a token {}, and the model has only {}. Take all of the folder's "
                      "files from one GPT-2 model.",
                      display_path(file_), id, with_commas(pieces_.size())));
    }
    pieces_[id] = piece;
    ids_[piece] = static_cast<std::uint32_t>(id);
  }

  void add_pieces(const nlohmann::json& ids) {
    for (const auto& [piece, id] : ids.items()) add_piece(piece, id.get<std::uint64_t>());
  }

  /// `pair` is two pieces with a space between them.
  void add_merge(std::string pair) { ranks_.emplace(std::move(pair), ranks_.size()); }

  void read_whole(const nlohmann::json& document) {
    const nlohmann::json& model = document.at("model");
    add_pieces(model.at("vocab"));
    for (const nlohmann::json& token : document.value("added_tokens", nlohmann::json::array()))
      add_piece(token.at("content").get<std::string>(), token.at("id").get<std::uint64_t>());
    // Newer files list a merge as two strings.
    for (const nlohmann::json& merge : model.at("merges"))
      add_merge(merge.is_string() ? merge.get<std::string>()
                                  : join(merge.get<std::vector<std::string>>(), " "));
  }

  void read_merges(const fs::path& file) {
    for (const std::string& line : split(read_bytes(file, kMaxJsonBytes), '\n')) {
      if (!line.empty() && !line.starts_with("#version")) add_merge(std::string(trim(line)));
    }
    // This file has no end mark. But each merge makes one token, so a short list shows.
    const auto end = ids_.find(std::string(kEndOfText));
    const bool is_in_order = end != ids_.end() && end->second >= spellings_.size();
    // Tokens that were added after training follow the end of text, which follows the merges' own.
    const std::size_t needed = is_in_order ? end->second - spellings_.size() : 0;
    if (ranks_.size() < needed)
      refuse_damaged(file, fmt::format("is cut short: it has {}, and vocab.json needs {}",
                                       counted(ranks_.size(), "merge"), with_commas(needed)));
  }

  [[nodiscard]] std::uint32_t id_of(const std::string& piece) const {
    const auto found = ids_.find(piece);
    if (found == ids_.end())
      refuse_damaged(file_, fmt::format("is not GPT-2's: it has no token \"{}\"", piece));
    return found->second;
  }

  [[nodiscard]] std::vector<std::string> merged(std::string_view word) const {
    std::vector<std::string> parts;
    for (const char byte : word) parts.push_back(spellings_[static_cast<unsigned char>(byte)]);
    const auto rank_at = [&](std::size_t left) {
      const auto found =
          left + 1 < parts.size() ? ranks_.find(parts[left] + ' ' + parts[left + 1]) : ranks_.end();
      return found == ranks_.end() ? ranks_.size() : found->second;
    };
    // The rank of each part with the next. A merge changes only the two that it touches.
    std::vector<std::size_t> ranks(parts.size());
    for (std::size_t left = 0; left < parts.size(); ++left) ranks[left] = rank_at(left);
    while (true) {
      const auto best = std::ranges::min_element(ranks);
      if (*best == ranks_.size()) return parts;
      const auto left = static_cast<std::size_t>(best - ranks.begin());
      parts[left] += parts[left + 1];
      parts.erase(parts.begin() + (best - ranks.begin()) + 1);
      ranks.erase(best + 1);
      ranks[left] = rank_at(left);
      if (left > 0) ranks[left - 1] = rank_at(left - 1);
    }
  }

  fs::path file_;
  /// By byte.
  std::vector<std::string> spellings_;
  /// By token.
  std::vector<std::string> pieces_;
  std::unordered_map<std::string, std::uint32_t> ids_;
  std::unordered_map<std::string, std::size_t> ranks_;
  std::uint32_t end_of_text_ = 0;
};

/// Removes from `bytes` and returns all but a last character whose other bytes are still to come.
inline std::string take_whole_characters(std::string& bytes) {
  std::size_t whole = bytes.size();
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, bytes.size()); ++back) {
    // A character's first byte starts with as many ones as it has bytes, and the others with one.
    const auto ones = static_cast<std::size_t>(
        std::countl_one(static_cast<unsigned char>(bytes[bytes.size() - back])));
    if (ones == 1) continue;
    if (ones > back) whole -= back;
    break;
  }
  std::string text = valid_utf8(std::string_view(bytes).substr(0, whole));
  bytes.erase(0, whole);
  return text;
}

}  // namespace lockstep::language_model
