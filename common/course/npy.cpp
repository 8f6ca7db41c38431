#include "course/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <sstream>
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

  [[nodiscard]] InputError order_refusal() const {
    return refusal(
        "is in Fortran order, column by column. Save numpy.ascontiguousarray(a) instead.");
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

template <class T>
NumpyNumbers numbers_of(const NpyFile& npy, std::size_t max_count) {
  const auto data = npy.data(sizeof(T));
  const std::size_t count = data.size() / sizeof(T);
  if (count > max_count) {
    throw npy.refusal(fmt::format("holds {} values, and the limit is {}. Save a sample of it.",
                                  with_commas(count), with_commas(max_count)));
  }
  if (npy.by_columns && npy.shape.size() > 2) throw npy.order_refusal();
  const std::size_t rows = npy.by_columns && npy.shape.size() == 2 ? npy.shape[0] : 1;

  NumpyNumbers numbers{npy.shape, std::vector<double>(count)};
  for (std::size_t stored = 0; stored < count; ++stored) {
    std::array<std::byte, sizeof(T)> bytes{};
    std::ranges::copy(data.subspan(stored * sizeof(T), sizeof(T)), bytes.begin());
    if (npy.dtype.starts_with('>')) std::ranges::reverse(bytes);
    numbers.values[(stored % rows * (count / rows)) + (stored / rows)] =
        static_cast<double>(std::bit_cast<T>(bytes));
  }
  return numbers;
}

}  // namespace

NumpyArray load_npy(const fs::path& file, std::size_t max_bytes) {
  const NpyFile npy(file, max_bytes);
  const auto* type = std::find_if(kScalarTypes.begin(), kScalarTypes.end(),
                                  [&](ScalarType each) { return dtype_of(each) == npy.dtype; });
  if (type == kScalarTypes.end()) {
    throw npy.refusal(fmt::format(
        "holds {}, but a buffer is little-endian float32, float64, int32, uint32, int64, uint64 or "
        "uint8. Convert it, as with a.astype(numpy.float32).",
        npy.dtype));
  }
  if (npy.by_columns && npy.shape.size() > 1) throw npy.order_refusal();
  const auto data = npy.data(size_of(*type));
  return {*type, npy.shape, {data.begin(), data.end()}};
}

NumpyNumbers load_npy_numbers(const fs::path& file, std::size_t max_count) {
  static const std::map<std::string, NumpyNumbers (*)(const NpyFile&, std::size_t)> kReaders{
      {"f4", numbers_of<float>},        {"f8", numbers_of<double>},
      {"i1", numbers_of<std::int8_t>},  {"u1", numbers_of<std::uint8_t>},
      {"i2", numbers_of<std::int16_t>}, {"u2", numbers_of<std::uint16_t>},
      {"i4", numbers_of<std::int32_t>}, {"u4", numbers_of<std::uint32_t>},
      {"i8", numbers_of<std::int64_t>}, {"u8", numbers_of<std::uint64_t>},
      {"b1", numbers_of<std::uint8_t>}};
  const NpyFile npy(file, max_count * sizeof(double));
  const auto reader = kReaders.find(npy.dtype.empty() ? "" : npy.dtype.substr(1));
  if (reader == kReaders.end()) {
    throw npy.refusal(fmt::format(
        "holds {}, but must hold float32, float64, integers or booleans. Convert it, as with "
        "a.astype(numpy.float32).",
        npy.dtype));
  }
  return reader->second(npy, max_count);
}

std::string numpy_shape(const std::vector<std::size_t>& shape) {
  std::vector<std::string> lengths;
  lengths.reserve(shape.size());
  for (const std::size_t length : shape) lengths.push_back(std::to_string(length));
  return fmt::format("({}{})", join(lengths, ", "), shape.size() == 1 ? "," : "");
}

std::string encode_npy(const NumpyArray& array) {
  std::ostringstream out;
  xt::detail::write_header(out, dtype_of(array.type), false, array.shape);
  out.write(reinterpret_cast<const char*>(array.bytes.data()), std::ssize(array.bytes));
  return std::move(out).str();
}

void save_npy(const fs::path& file, const NumpyArray& array) {
  write_atomically(file, encode_npy(array));
}

}  // namespace lockstep
