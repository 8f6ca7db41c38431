#include "compute/build_options.hpp"

#include <fmt/core.h>

#include <regex>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxOptionLength = 256;

struct KnownOptions {
  /// Those that go on to the compiler.
  std::regex passed;
  /// Those that ask only for speed, for debugging or about warnings.
  std::regex dropped;
  std::string_view examples;
};

const KnownOptions& known_options(Backend backend) {
  static const KnownOptions kOpenCl{
      std::regex(R"(-cl-std=(CL|cl)(1\.[012]|2\.0|3\.0)|-cl-single-precision-constant)"),
      std::regex(R"(-cl-(?!std=|ext=)[\w=.-]+|-w|-W[\w=-]+|-g|-O[0-3]?|-f(no-)?bin-\w+)"),
      "-cl-std=CL3.0 and the other -cl- options"};
  static const KnownOptions kCuda{
      std::regex(R"(--?use_fast_math)"),
      std::regex(
          R"(--?std=c\+\+(11|14|17|20)|(-arch|--gpu-architecture)=\w+|-w|-[gG]|-O[0-3]|-lineinfo)"),
      "--use_fast_math, -std and -arch"};
  static const KnownOptions kGlsl{
      std::regex(R"(--target-env=vulkan1\.[0-3]|--target-spv=spv1\.[0-6])"),
      std::regex(R"(-w|-Werror|-g|-O[0s]?|-fshader-stage=comp(ute)?)"),
      "--target-env=vulkan1.2 and --target-spv"};
  if (backend == Backend::opencl) return kOpenCl;
  return backend == Backend::cuda ? kCuda : kGlsl;
}

/// Splits at white space that is not between double quotes.
std::vector<std::string> option_words(const std::string& options) {
  std::vector<std::string> all(1);
  bool is_quoted = false;
  for (const char letter : options) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || std::isspace(static_cast<unsigned char>(letter)) == 0) {
      all.back() += letter;
    } else {
      all.emplace_back();
    }
  }
  std::erase(all, "");
  return all;
}

}  // namespace

std::pair<std::string, std::string> parse_define(const std::string& define) {
  static const std::regex kName(R"([A-Za-z_]\w{0,255}(\([\w, .]{0,255}\))?)");
  const std::size_t equals = define.find('=');
  if (!std::regex_match(define.substr(0, equals), kName) || contains(define, "\n")) {
    throw InputError(fmt::format("cannot read -D {}. Write it as -D NAME=VALUE.", define));
  }
  return {define.substr(0, equals), equals == std::string::npos ? "1" : define.substr(equals + 1)};
}

void add_build_options(KernelSource& source, Backend backend, const std::string& options,
                       const std::filesystem::path& folder) {
  const KnownOptions& known = known_options(backend);
  const std::vector<std::string> given = option_words(options);
  for (std::size_t i = 0; i < given.size(); ++i) {
    std::string word = given[i];
    if ((word == "-D" || word == "-I") && i + 1 < given.size()) word += given[++i];
    const bool is_short = word.size() <= kMaxOptionLength;
    if (word.starts_with("-D")) {
      const auto [name, value] = parse_define(word.substr(2));
      source.defines[name] = value;
    } else if (word.starts_with("-I")) {
      source.more_include_folders.push_back(std::filesystem::absolute(folder / word.substr(2)));
    } else if (is_short && std::regex_match(word, known.passed)) {
      source.options.push_back(replace_all(word, "=cl", "=CL"));
    } else if (!is_short || !std::regex_match(word, known.dropped)) {
      throw InputError(fmt::format("the build option {} is not known. For {} there are -D, -I, {}.",
                                   word, words(backend).title, known.examples));
    }
  }
}

}  // namespace lockstep
