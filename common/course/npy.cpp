#include "course/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>
#include <utility>
#if __has_include(<xtensor/io/xnpy.hpp>)
#include <xtensor/io/xnpy.hpp>
#else
#include <xtensor/xnpy.hpp>
#endif

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string dtype_of(ScalarType type) {
  return fmt::format("{}{}{}", size_of(type) == 1 ? '|' : '<', name_of(type)[0], size_of(type));
}

/// A .npy file with its header read.
class NpyFile {
 public:
  NpyFile(const fs::path& file, std::size_t max_bytes)
      : file_(file), content_(read_bytes(file, max_bytes + kMaxHeaderBytes)) {
    if (!content_.starts_with("\x93NUMPY")) {
      throw refusal(
          "is not a .npy file. Write one array with numpy.save(), not savez() or tofile().");
    }
    std::istringstream header(content_.substr(0, kMaxHeaderBytes));
    header.exceptions(std::ios::failbit);
    try {
      unsigned char major = 0;
      unsigned char minor = 0;
      xt::detail::read_magic(header, &major, &minor);
      const std::string text =
          major == 1 ? xt::detail::read_header_1_0(header) : xt::detail::read_header_2_0(header);
      // The leading space keeps the parser from looking into an empty string.
      xt::detail::parse_header(' ' + text, dtype, &by_columns, shape);
    } catch (const std::exception&) {
      throw refusal(
          "has a header that is cut off, or describes objects or records. Save an array of plain "
          "numbers with numpy.save().");
    }
    header_bytes_ = static_cast<std::size_t>(header.tellg());
  }

  [[nodiscard]] InputError refusal(const std::string& why) const {
    return InputError(fmt::format("{} {}", display_path(file_), why));
  }

  /// The elements' bytes, of which there is at least one.
  [[nodiscard]] std::span<const std::byte> data(std::size_t element_bytes) const {
    const auto rest = std::as_bytes(std::span(content_)).subspan(header_bytes_);
    std::size_t bytes = element_bytes;
    bool overflowed = false;
    for (const std::size_t length : shape)
      overflowed |= __builtin_mul_overflow(bytes, length, &bytes);
    if (overflowed || bytes > rest.size()) {
      throw refusal(fmt::format(
          "is cut off: its header promises more than the {} that follow. Save or copy it again.",
          in_bytes(rest.size())));
    }
    if (bytes == 0) throw refusal("holds an empty array. A buffer needs at least one element.");
    return rest.first(bytes);
  }

  std::string dtype;
  bool by_columns = false;
  std::vector<std::size_t> shape;

 private:
  static constexpr std::size_t kMaxHeaderBytes = 65536;

  fs::path file_;
  std::string content_;
  std::size_t header_bytes_ = 0;
};

/// The same elements in C order, from Fortran's, in which the first index moves fastest.
std::vector<std::byte> by_rows(std::span<const std::byte> stored,
                               const std::vector<std::size_t>& shape, std::size_t element_bytes) {
  std::vector<std::byte> rows(stored.size());
  for (std::size_t from = 0; from < stored.size() / element_bytes; ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::size_t length : shape) {
      to = (to * length) + (rest % length);
      rest /= length;
    }
    std::memcpy(&rows[to * element_bytes], &stored[from * element_bytes], element_bytes);
  }
  return rows;
}

/// Puts `convert` of each element in its place.
template <class From, class Convert>
void convert_each(NumpyArray& array, ScalarType to, Convert convert) {
  const std::vector<std::byte> old = std::exchange(array.bytes, {});
  array.type = to;
  array.bytes.resize(old.size() / sizeof(From) * size_of(to));
  for (std::size_t i = 0; i < old.size() / sizeof(From); ++i) {
    From value{};
    std::memcpy(&value, &old[i * sizeof(From)], sizeof value);
    const Scalar converted = convert(value);
    std::memcpy(&array.bytes[i * size_of(to)], &converted.bits, size_of(to));
  }
}

NumpyArray array_in(const NpyFile& npy) {
  static const std::map<std::string, std::string> kPartOf{
      {"b1", "u1"}, {"c8", "f4"}, {"c16", "f8"}, {"c32", "f16"}};
  const std::string element = npy.dtype.empty() ? "" : npy.dtype.substr(1);
  const std::string part = kPartOf.contains(element) ? kPartOf.at(element) : element;
  // NumPy counts bytes, so its "f16" is a long double.
  const bool is_long = part == "f16";
  const auto* type = std::ranges::find(kScalarTypes, is_long ? "f8" : part,
                                       [](ScalarType each) { return dtype_of(each).substr(1); });
  if (type == kScalarTypes.end() || *type == ScalarType::bf16) {
    throw npy.refusal(
        fmt::format("holds {}, but must hold numbers. Convert it, as with a.astype(numpy.float32).",
                    npy.dtype));
  }
  const std::size_t part_bytes = is_long ? sizeof(long double) : size_of(*type);
  const std::size_t parts = element.starts_with('c') ? 2 : 1;
  const auto data = npy.data(part_bytes * parts);

  NumpyArray array{*type, npy.shape,
                   npy.by_columns ? by_rows(data, npy.shape, part_bytes * parts)
                                  : std::vector(data.begin(), data.end())};
  if (parts == 2) array.shape.push_back(2);
  for (std::size_t at = 0; npy.dtype.starts_with('>') && at < data.size(); at += part_bytes)
    std::ranges::reverse(std::span(array.bytes).subspan(at, part_bytes));
  if (is_long)
    convert_each<long double>(array, ScalarType::f64, [](long double value) {
      return Scalar::of(static_cast<double>(value));
    });
  return array;
}

}  // namespace

NumpyArray load_npy(const fs::path& file, std::size_t max_bytes) {
  return array_in(NpyFile(file, max_bytes));
}

NumpyArray widened(NumpyArray array) {
  if (const ScalarType type = array.type; is_short_float(type))
    convert_each<std::uint16_t>(array, ScalarType::f32,
                                [&](std::uint16_t bits) { return Scalar{type, bits}.widened(); });
  return array;
}

NumpyNumbers load_npy_numbers(const fs::path& file, std::size_t max_count) {
  const NpyFile npy(file, max_count * sizeof(double));
  const NumpyArray array = array_in(npy);
  if (array.shape != npy.shape)
    throw npy.refusal("holds complex numbers, but must hold real ones. Save a.real or abs(a).");
  const std::size_t each = size_of(array.type);
  const std::size_t count = array.bytes.size() / each;
  if (count > max_count) {
    throw npy.refusal(fmt::format("holds {} values, and the limit is {}. Save a sample of it.",
                                  with_commas(count), with_commas(max_count)));
  }
  NumpyNumbers numbers{array.shape, std::vector<double>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    Scalar value{array.type};
    std::memcpy(&value.bits, &array.bytes[i * each], each);
    numbers.values[i] = value.visit([](auto number) { return static_cast<double>(number); });
  }
  return numbers;
}

std::string numpy_shape(const std::vector<std::size_t>& shape) {
  std::vector<std::string> lengths;
  lengths.reserve(shape.size());
  for (const std::size_t length : shape) lengths.push_back(std::to_string(length));
  return fmt::format("({}{})", join(lengths, ", "), shape.size() == 1 ? "," : "");
}

std::string encode_npy(const NumpyArray& array) {
  if (array.type == ScalarType::bf16) return encode_npy(widened(array));
  std::ostringstream out;
  xt::detail::write_header(out, dtype_of(array.type), false, array.shape);
  out.write(reinterpret_cast<const char*>(array.bytes.data()), std::ssize(array.bytes));
  return std::move(out).str();
}

void save_npy(const fs::path& file, const NumpyArray& array) {
  write_atomically(file, encode_npy(array));
}

}  // namespace lockstep
