#include "launch/launch_spec.hpp"

#include <algorithm>
#include <regex>

#include "course/random.hpp"
#include "spirv/binary.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t kMaxSpecLength = 4096;
constexpr std::uint64_t kDefaultSeed = 0;

ScalarType type_named(const std::string& name, const std::string& where) {
  for (const ScalarType type : kScalarTypes) {
    if (name_of(type) == lowercase(name)) return type;
  }
  throw InputError(
      fmt::format("in {}, \"{}\" is not a type. The types are f32, f64, i32, u32, i64, u64, f16, "
                  "bf16, i16, u16, i8 and u8.",
                  where, name));
}

Scalar parse_scalar(const std::string& text, const std::string& where) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format(
        "cannot read {}. Write a buffer as f32[1000], f32[1000]:iota or @data.npy, a number as "
        "u32=1000, and shared memory as shared[1024].",
        where));
  }
  const ScalarType type = type_named(std::string(trim(text.substr(0, equals))), where);
  const std::string_view number = trim(std::string_view(text).substr(equals + 1));
  if (is_short_float(type)) return Scalar::short_float(type, parse_number<float>(number, where));
  return visit_type(type, [&]<class T>(T) { return Scalar::of(parse_number<T>(number, where)); });
}

/// Makes the number that OpenCL C's constants would.
Scalar parse_sampler(const std::string& text, const std::string& where) {
  constexpr std::uint32_t kNormalised = 1;
  constexpr std::uint32_t kAddressing = 0xE;
  constexpr std::uint32_t kFilter = 0x30;
  // Each word's bits, and the bits that it replaces.
  static const std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> kWords{
      {"normalized", {kNormalised, 0}},    {"none", {0, kAddressing}},
      {"clamp_to_edge", {2, kAddressing}}, {"clamp", {4, kAddressing}},
      {"repeat", {6, kAddressing}},        {"mirrored_repeat", {8, kAddressing}},
      {"nearest", {0x10, kFilter}},        {"linear", {0x20, kFilter}}};
  std::uint32_t bits = kWords.at("nearest").first | kWords.at("clamp_to_edge").first;
  for (const std::string& word : split(lowercase(text), ',')) {
    const auto found = kWords.find(std::string(trim(word)));
    if (found == kWords.end()) {
      throw InputError(
          fmt::format("in {}, \"{}\" is not known. A sampler takes nearest or linear; none, "
                      "clamp_to_edge, clamp, "
                      "repeat or mirrored_repeat; and normalized.",
                      where, word));
    }
    bits = (bits & ~found->second.second) | found->second.first;
  }
  return Scalar::of(bits);
}

Extent parse_extent(const std::string& text, const std::string& option) {
  if (text.empty()) {
    throw InputError(fmt::format(
        "the launch needs {}. Give it on the command line, or in a comment in the file such as: "
        "// launch: --groups 4 --group-size 64 --arg f32[256]:iota --arg u32=256",
        option));
  }
  const std::string where = fmt::format("{} {}", option, text);
  const std::vector<std::string> parts = split(text, ',');
  std::array<std::uint32_t, 3> axes{1, 1, 1};
  if (parts.size() > axes.size())
    throw InputError(fmt::format("{} has more than three axes.", where));
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    axes.at(axis) = parse_number<std::uint32_t>(trim(parts[axis]), where);
    if (axes.at(axis) == 0)
      throw InputError(fmt::format("in {}, each axis needs at least 1.", where));
  }
  return {axes[0], axes[1], axes[2]};
}

Pattern::Kind fill_named(const std::string& fill, const std::string& where) {
  constexpr std::array<std::string_view, 4> kFills{"zeros", "ones", "iota", "random"};
  const auto* found = std::ranges::find(kFills, lowercase(fill));
  if (found != kFills.end()) return static_cast<Pattern::Kind>(found - kFills.begin());
  throw InputError(
      fmt::format("in {}, \"{}\" is not a fill. Choose iota, zeros, ones or random.", where, fill));
}

template <class T>
std::vector<T> filled(Pattern::Kind fill, std::size_t count, Random& random) {
  if (fill < Pattern::Kind::iota) return std::vector<T>(count, fill == Pattern::Kind::ones ? 1 : 0);
  if (fill == Pattern::Kind::random) {
    // Small enough to serve as keys and to add without overflow.
    constexpr auto kLargest = static_cast<T>(
        std::is_floating_point_v<T> ? 1 : std::min<double>(255, std::numeric_limits<T>::max()));
    return random.uniform<T>(count, 0, kLargest);
  }
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(i);
  return values;
}

class ArgumentReader {
 public:
  ArgumentReader(const LaunchLimits& limits, std::uint64_t seed)
      : limit_(limits.buffer_bytes),
        least_generated_(limits.least_generated_bytes),
        blank_limit_(limits.blank_bytes),
        random_(seed) {}

  /// `folder` is where a relative .npy path starts.
  ArgumentSpec read(const std::string& text, const fs::path& folder) {
    static const std::regex kArray(R"((\w+)\[([^\]]*)\](?::(.*))?)");
    if (text.size() > kMaxSpecLength) throw InputError("an --arg is longer than 4096 characters.");
    const std::string where = fmt::format("--arg {}", text);
    if (text.starts_with('@')) return from_file(folder / text.substr(1));
    if (text.starts_with('{') && text.ends_with('}')) {
      Record record;
      for (const std::string& field : split(text.substr(1, text.size() - 2), ',')) {
        record.fields.push_back(parse_scalar(field, where));
      }
      return record;
    }
    if (constexpr std::string_view kSampler = "sampler="; lowercase(text).starts_with(kSampler))
      return parse_sampler(text.substr(kSampler.size()), where);
    std::smatch match;
    if (!std::regex_match(text, match, kArray)) return parse_scalar(text, where);

    std::vector<std::size_t> shape;
    std::size_t count = 1;
    for (const std::string& length : split(match.str(2), ',')) {
      shape.push_back(parse_number<std::size_t>(trim(length), where));
      if (__builtin_mul_overflow(count, shape.back(), &count)) count = SIZE_MAX;
    }
    if (count == 0) throw InputError(fmt::format("{} needs at least one element.", where));
    if (lowercase(match.str(1)) == "shared" && !match[3].matched) {
      return SharedBytes{parse_number<std::uint32_t>(match.str(2), where)};
    }
    BufferSpec buffer{{type_named(match.str(1), where), shape}, count};
    const Pattern::Kind fill =
        match[3].matched ? fill_named(match.str(3), where) : Pattern::Kind::zeros;
    if (const std::size_t each = size_of(buffer.array.type);
        fill == Pattern::Kind::zeros && count > limit_ / each && count <= blank_limit_ / each) {
      if (match[3].matched) buffer.pattern = {fill, buffer.array.type};
      return buffer;
    }
    take(buffer);
    // filled() has no C++ type for a short float.
    const bool fills_short_floats = match[3].matched && is_short_float(buffer.array.type);
    if (fills_short_floats || count * size_of(buffer.array.type) >= least_generated_)
      buffer.pattern = {fill, buffer.array.type, random_.bits()};
    if (!match[3].matched || buffer.pattern) return buffer;
    visit_type(buffer.array.type, [&]<class T>(T) {
      const std::vector<T> values = filled<T>(fill, count, random_);
      const auto bytes = std::as_bytes(std::span(values));
      buffer.array.bytes.assign(bytes.begin(), bytes.end());
    });
    return buffer;
  }

 private:
  BufferSpec from_file(const fs::path& file) {
    BufferSpec buffer{load_npy(file, std::min(limit_, kEmulatedCard.memory_bytes))};
    buffer.count = buffer.array.bytes.size() / size_of(buffer.array.type);
    take(buffer);
    return buffer;
  }

  void take(const BufferSpec& buffer) {
    if (buffer.count > (limit_ - used_) / size_of(buffer.array.type)) {
      throw InputError(fmt::format(
          "the buffers are past the limit of {} in all. Use smaller ones: faults show at small "
          "sizes too.",
          in_bytes(limit_)));
    }
    used_ += buffer.count * size_of(buffer.array.type);
  }

  std::size_t limit_;
  std::size_t least_generated_;
  std::size_t blank_limit_;
  std::size_t used_ = 0;
  Random random_;
};

/// `folder` is where a relative -I starts.
void add_definitions(LaunchSpec& spec, const LaunchWords& words, const fs::path& folder) {
  KernelSource& source = spec.source;
  for (const std::string& options : words.options)
    add_build_options(source, spec.backend, options, folder);
  for (const std::string& each : words.include_folders) {
    if (!fs::is_directory(folder / each))
      throw InputError(fmt::format("-I {} names no folder.", each));
    source.more_include_folders.push_back(fs::absolute(folder / each));
  }
  for (const std::string& define : words.defines) {
    const auto [name, value] = parse_define(define);
    source.defines[name] = value;
  }
  for (const std::string& constant : words.constants) {
    const std::string where = fmt::format("--constant {}", constant);
    const std::size_t equals = constant.find('=');
    if (equals == constant.rfind('=')) {
      throw InputError(fmt::format("cannot read {}. Write it as --constant 1=i32=5.", where));
    }
    source.constants[parse_number<std::uint32_t>(constant.substr(0, equals), where)] =
        parse_scalar(constant.substr(equals + 1), where).bits;
  }
}

KernelSource load_binary(const FileRequest& request) {
  const std::string bytes = read_bytes(request.file, spirv::kMaxBinaryBytes);
  KernelSource source = spirv::source_of_binary(bytes, request.file);
  if (spirv::is_listing(source.file) && request.notify)
    request.notify(std::string(spirv::kHowToGetLines));
  return source;
}

void add_save(LaunchSpec& spec, const std::string& save) {
  const std::string where = fmt::format("--save {}", save);
  const std::size_t equals = save.find('=');
  if (equals == std::string::npos || equals + 1 == save.size()) {
    throw InputError(fmt::format("cannot read {}. Write it as --save 1=out.npy.", where));
  }
  const auto index = parse_number<std::size_t>(save.substr(0, equals), where);
  if (index >= spec.arguments.size() ||
      !std::holds_alternative<BufferSpec>(spec.arguments[index])) {
    throw InputError(fmt::format("in {}, argument {} is not a buffer. Count every --arg, from 0.",
                                 where, index));
  }
  spec.saves.emplace_back(index, save.substr(equals + 1));
}

}  // namespace

std::string launch_comment(const std::string& text) {
  constexpr std::string_view kMarker = "launch:";
  std::string words;
  for (const std::string& line : split(text, '\n')) {
    if (!trim(line).starts_with("//")) continue;
    const std::string_view comment = trim(trim(line).substr(2));
    if (lowercase(comment).starts_with(kMarker))
      words.append(" ").append(comment.substr(kMarker.size()));
  }
  return words;
}

LaunchSpec read_launch(const FileRequest& request, const LaunchLimits& limits) {
  const fs::path file = request.file;
  const bool is_compiled = lowercase(file.extension().string()) == ".spv";
  const std::optional<Backend> backend =
      is_compiled ? Backend::vulkan : backend_of_extension(file.extension().string());
  if (!backend && request.backends.size() != 1) {
    throw InputError(fmt::format(
        "cannot tell the language of {}. Name it .cl, .cu, .comp or .spv, or give --backend.",
        request.file));
  }
  LaunchSpec spec{backend ? *backend : request.backends.front(),
                  is_compiled ? load_binary(request) : KernelSource::load(file)};
  if (!request.backends.empty() && request.backends != std::vector{spec.backend}) {
    throw InputError(
        fmt::format("{} is for {}. Leave out --backend.", request.file, words(spec.backend).title));
  }

  const LaunchWords& typed = request.launch;
  const LaunchWords stored = request.parse_comment(launch_comment(spec.source.text));
  const auto choose = [&](auto LaunchWords::* field) {
    return (typed.*field).empty() ? stored.*field : typed.*field;
  };
  spec.source.entry = choose(&LaunchWords::kernel);
  add_definitions(spec, stored, file.parent_path());
  add_definitions(spec, typed, {});
  spec.shape = {parse_extent(choose(&LaunchWords::groups), "--groups"),
                parse_extent(choose(&LaunchWords::group_size), "--group-size")};
  if (const std::string lanes = choose(&LaunchWords::subgroup_size); !lanes.empty()) {
    spec.subgroup_size = parse_number<std::uint32_t>(lanes, "--subgroup-size");
    spec.has_subgroup_size = true;
  }
  double threads = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    threads *= static_cast<double>(spec.shape.groups[axis]) * spec.shape.group_size[axis];
  }
  if (threads > static_cast<double>(limits.threads)) {
    throw InputError(
        fmt::format("the launch has {:.0f} threads, and the limit is {}. Use fewer groups.",
                    threads, with_commas(limits.threads)));
  }

  ArgumentReader reader(limits, request.seed.value_or(kDefaultSeed));
  const fs::path folder = typed.arguments.empty() ? file.parent_path() : fs::path();
  for (const std::string& argument : choose(&LaunchWords::arguments)) {
    spec.arguments.push_back(reader.read(argument, folder));
  }
  for (const std::string& save : request.saves) add_save(spec, save);
  return spec;
}

}  // namespace lockstep
