#include "findings/compiler_log.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "support/disk.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

// Later errors mostly follow from the first few.
constexpr std::size_t kMaxErrors = 4;
constexpr std::size_t kMaxLineLength = 600;
constexpr std::size_t kMaxQuotedLines = 12;

struct KnownError {
  std::string_view symptom;
  std::string_view cure;
};

constexpr std::string_view kFlatBuffer =
    "A buffer is one flat row of elements. Compute a single index, such as "
    "`x[row * columns + column]`, instead of `x[row][column]`.";
constexpr std::string_view kNeedsDevice =
    "Put `__device__` in front of each function that a kernel calls.";

constexpr std::string_view kNoVectorOperators =
    "CUDA's vector types have no arithmetic. Work on `.x`, `.y`, `.z` and `.w` one by one.";

constexpr std::string_view kNeedsMask =
    "Since Volta, a warp function's name ends in `_sync`, and it first takes the lanes that join "
    "in: `__shfl_down_sync(0xFFFFFFFF, value, 1)`.";

constexpr std::array kKnownErrors{
    KnownError{"subscripted value is not an array", kFlatBuffer},
    KnownError{"left of '[' is not of type array", kFlatBuffer},
    KnownError{"pointer-to-object type", kFlatBuffer},
    KnownError{"__host__ function", kNeedsDevice},
    KnownError{"is ambiguous",
               "A built-in function wants arguments of one type. Cast them, and write float "
               "constants as `1.0f`."},
    KnownError{
        "cannot convert from",
        "GLSL converts few types by itself, and not even `uint` to `int`. Declare the variable "
        "with the value's type, or convert by name: `int(x)`, `uint(x)`, `float(x)`."},
    KnownError{"unexpected STAR", "GLSL has no pointers. Use the array's name and an index."},
    KnownError{"unexpected RIGHT_PAREN",
               "If this is a cast, GLSL writes it as `float(x)`, not `(float)x`."},
    KnownError{"'float4')", kNoVectorOperators},
    KnownError{"('float4' and", kNoVectorOperators},
    KnownError{"call to 'atomic",
               "An atomic takes the address of the place, as in `&bins[k]`, and a value of the "
               "same type."},
    KnownError{"undeclared identifier '__shfl", kNeedsMask},
    KnownError{"undeclared identifier '__ballot'", kNeedsMask},
    KnownError{"undeclared identifier '__any'", kNeedsMask},
    KnownError{"undeclared identifier '__all'", kNeedsMask},
    KnownError{"required extension not requested",
               "Add `#extension NAME : require` under the `#version` line."},
    KnownError{"file not found",
               "A kernel can include files from its own folder and the small C headers "
               "(docs/inspector.md lists them), but not the host's library."},
};

std::string cure_for(std::string_view message, std::string_view source_line) {
  const bool bad_operands = contains(message, "operand") || contains(message, "integral");
  if (bad_operands && (contains(message, "'^'") || contains(source_line, "^"))) {
    return "`^` is exclusive or, not a power. Write a square as `d * d`.";
  }
  for (const KnownError& known : kKnownErrors) {
    if (contains(message, known.symptom)) return std::string(known.cure);
  }
  return {};
}

std::optional<Finding> parse_error(const std::string& line, const std::string& file,
                                   std::uint32_t added_lines) {
  static const std::array kForms{
      std::regex(R"(^(.+?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*))"),    // clang, glslc
      std::regex(R"(^error: (.+?):(\d+):(\d+)(?: <[^>]*>)?: (.*))"),       // PoCL
      std::regex(R"(^(.+?)\((\d+)\)(): (?:catastrophic )?error: (.*))")};  // NVRTC
  std::smatch match;
  for (const std::regex& form : kForms) {
    if (!std::regex_match(line, match, form)) continue;
    const auto number = [&](int group) {
      return static_cast<std::uint32_t>(std::strtoul(match.str(group).c_str(), nullptr, 10));
    };
    const std::string named = match.str(1);
    Place place{named == kSourceAlias ? file : display_path(named), number(2), number(3)};
    // Such a driver has a name of its own for the source, as NVIDIA's has "<kernel>".
    std::error_code absent;
    if (added_lines > 0 && named != kSourceAlias && !fs::exists(named, absent))
      place = {file, place.line - std::min(place.line, added_lines), place.column};
    return Finding{.kind = FindingKind::compile_error,
                   .place = place,
                   .title = "compile error",
                   .label = replace_all(trim(match.str(4)), "'' :  ", "")};
  }
  return std::nullopt;
}

}  // namespace

KernelError compile_error(std::string_view log, const std::string& file,
                          std::uint32_t added_lines) {
  std::vector<std::string> lines = split(trim(log), '\n');
  for (std::string& line : lines) line.resize(std::min(line.size(), kMaxLineLength));

  std::vector<Finding> errors;
  for (std::size_t i = 0; i < lines.size() && errors.size() < kMaxErrors; ++i) {
    std::optional<Finding> error = parse_error(lines[i], file, added_lines);
    if (!error) {
      // clang gives the real cause of "no matching function" in a note.
      if (!errors.empty() && contains(lines[i], "call to __host__ function")) {
        errors.back().cure = kNeedsDevice;
      }
      if (!errors.empty() && contains(lines[i], "call to __global__ function from __global__"))
        errors.back().label = "reference to __global__ function in a kernel";
      continue;
    }
    const bool same_line = !errors.empty() && errors.back().place.line == error->place.line &&
                           errors.back().place.file == error->place.file;
    if (same_line || contains(error->label, "compilation terminated")) continue;
    error->cure = cure_for(error->label, i + 1 < lines.size() ? lines[i + 1] : "");
    if (contains(error->label, "not found") || contains(error->label, "#include") ||
        contains(error->label, "No such file") || contains(error->label, "cannot open source"))
      error->code = FindingCode::missing_header;
    errors.push_back(*error);
  }
  if (errors.empty()) {
    require_disk_room();
    for (std::string& line : lines) line = replace_all(line, kSourceAlias, file);
    lines.resize(std::min(lines.size(), kMaxQuotedLines));
    errors.push_back({.kind = FindingKind::compile_error,
                      .place = {file},
                      .title = "compile error",
                      .label = lines.front(),
                      .picture = {lines.begin() + 1, lines.end()}});
  }
  return KernelError(errors);
}

}  // namespace lockstep
