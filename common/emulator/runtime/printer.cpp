#include "emulator/runtime/printer.hpp"

#include <bit>
#include <cstdio>

#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

template <class T>
std::string formatted(const std::string& format, T value) {
  std::array<char, 512> text{};
  std::snprintf(text.data(), text.size(), format.c_str(), value);
  return text.data();
}

/// Removes from `text`, and returns, its leading characters that are among `allowed`.
std::string take_run(std::string_view& text, std::string_view allowed) {
  std::string run(text.substr(0, text.find_first_not_of(allowed)));
  text.remove_prefix(run.size());
  return run;
}

}  // namespace

std::string Printer::convert_next(const std::string& prefix, std::string_view length,
                                  char conversion) {
  if (next_ == values_.size()) return "(missing)";
  const auto [kind, bits] = values_[next_++];
  const std::string_view letter(&conversion, 1);
  if (contains("aAeEfFgG", letter)) {
    return kind == PrintKind::floating ? formatted(prefix + conversion, std::bit_cast<double>(bits))
                                       : "(not a float)";
  }
  if (conversion == 's') {
    return kind == PrintKind::pointer && bits != 0
               ? formatted(prefix + 's', std::bit_cast<const char*>(bits))
               : "(not a string)";
  }
  if (conversion == 'p') return formatted("%#llx", static_cast<unsigned long long>(bits));
  if (kind == PrintKind::floating || !contains("cdiouxX", letter)) return "(not an integer)";
  if (length.empty() || length == "hl" || conversion == 'c')
    return formatted(prefix + conversion, static_cast<unsigned>(bits));
  if (length == "h" || length == "hh")
    return formatted(prefix + std::string(length) + conversion, static_cast<unsigned>(bits));
  return formatted(prefix + "ll" + conversion, static_cast<unsigned long long>(bits));
}

void Printer::print(std::string_view format) {
  constexpr std::string_view kDigits = "0123456789";
  std::string text;
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%')) {
    text += format.substr(0, at);
    format.remove_prefix(at + 1);
    std::string prefix = '%' + take_run(format, "-+ #0123456789.*");
    for (std::size_t star = prefix.find('*'); star != std::string::npos; star = prefix.find('*')) {
      prefix.replace(
          star, 1,
          next_ < values_.size() ? std::to_string(static_cast<int>(values_[next_++].second)) : "");
    }
    const int lanes =
        take_run(format, "v").empty() ? 1 : std::stoi("0" + take_run(format, kDigits).substr(0, 2));
    const std::string length = take_run(format, "hlzjt");
    if (format.empty()) break;
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane > 0) text += backend_ == Backend::vulkan ? ", " : ",";
      text += format[0] == '%' ? "%" : convert_next(prefix, length, format[0]);
    }
    format.remove_prefix(1);
  }
  text += format;
  // A debugPrintfEXT is one message.
  if (backend_ == Backend::vulkan && !text.ends_with('\n')) text += '\n';
  std::fwrite(text.data(), 1, text.size(), output_);
  values_.clear();
  next_ = 0;
}

}  // namespace lockstep::emulator
