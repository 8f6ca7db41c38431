#include "backends/cuda/ptx.hpp"

#include <fmt/core.h>

#include <regex>

#include "support/text.hpp"

namespace lockstep::cuda {

std::vector<PtxEntry> entries_of(const std::string& ptx) {
  static const std::regex kEntry(R"(\.entry\s+([\w$]+))");
  static const std::regex kParameter(R"(\.param\b.*?\.([busf])(\d+)\b[^\[]*(?:\[(\d+)\])?)");

  std::vector<PtxEntry> entries;
  bool in_parameters = false;
  std::smatch match;
  for (const std::string& line : split(ptx, '\n')) {
    if (contains(line, ".entry") && std::regex_search(line, match, kEntry)) {
      entries.push_back({match.str(1), {.name = unmangled(match.str(1))}});
      in_parameters = true;
    } else if (in_parameters && std::regex_search(line, match, kParameter)) {
      std::vector<Parameter>& parameters = entries.back().signature.parameters;
      const int count = match[3].matched ? std::stoi(match.str(3)) : 1;
      parameters.push_back({.name = fmt::format("parameter {}", parameters.size() + 1),
                            .bytes = narrow<std::uint32_t>(count * std::stoi(match.str(2)) / 8)});
      // `.b` is any type: a struct, or from Blackwell on, a number too.
      Parameter& added = parameters.back();
      if (match.str(1) != "b") added.number = NumberType{added.bytes, match.str(1) == "f"};
    }
    if (contains(line, ")")) in_parameters = false;
  }
  for (PtxEntry& entry : entries)
    entry.signature.needs_dynamic_shared = entries.size() == 1 && contains(ptx, ".extern .shared");
  return entries;
}

}  // namespace lockstep::cuda
