#include "cli/npy.hpp"

#include <fmt/core.h>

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

namespace lockstep::cli {
namespace {

constexpr std::size_t kMaxHeaderBytes = 65536;

std::string dtype_of(ScalarType type) {
  return fmt::format("{}{}{}", size_of(type) == 1 ? '|' : '<', name_of(type)[0], size_of(type));
}

}  // namespace

NumpyArray load_npy(const fs::path& file, std::size_t max_bytes) {
  const auto refuse = [&](const std::string& why) {
    return InputError(fmt::format("{} {}", display_path(file), why));
  };
  const std::string content = read_bytes(file, max_bytes + kMaxHeaderBytes);
  if (!content.starts_with("\x93NUMPY")) {
    throw refuse("is not a .npy file. Write one array with numpy.save(), not savez() or tofile().");
  }

  std::istringstream header(content.substr(0, kMaxHeaderBytes));
  header.exceptions(std::ios::failbit);
  NumpyArray array;
  std::string dtype;
  bool by_columns = false;
  try {
    unsigned char major = 0;
    unsigned char minor = 0;
    xt::detail::read_magic(header, &major, &minor);
    const std::string text =
        major == 1 ? xt::detail::read_header_1_0(header) : xt::detail::read_header_2_0(header);
    // The leading space keeps the parser from looking into an empty string.
    xt::detail::parse_header(' ' + text, dtype, &by_columns, array.shape);
  } catch (const std::exception&) {
    throw refuse(
        "has a header that is cut off, or describes objects or records. Save an array of plain "
        "numbers with numpy.save().");
  }

  const auto* type = std::find_if(kScalarTypes.begin(), kScalarTypes.end(),
                                  [&](ScalarType each) { return dtype_of(each) == dtype; });
  if (type == kScalarTypes.end()) {
    throw refuse(fmt::format(
        "holds {}, but a buffer is little-endian float32, float64, int32, uint32, int64, uint64 or "
        "uint8. Convert it, as with a.astype(numpy.float32).",
        dtype));
  }
  if (by_columns && array.shape.size() > 1) {
    throw refuse("is in Fortran order, column by column. Save numpy.ascontiguousarray(a) instead.");
  }
  array.type = *type;

  const auto data =
      std::as_bytes(std::span(content)).subspan(static_cast<std::size_t>(header.tellg()));
  std::size_t bytes = size_of(array.type);
  bool overflowed = false;
  for (const std::size_t length : array.shape)
    overflowed |= __builtin_mul_overflow(bytes, length, &bytes);
  if (overflowed || bytes > data.size()) {
    throw refuse(
        fmt::format("is cut off: its header promises more than the {} that follow. Save or "
                    "copy it again.",
                    in_bytes(data.size())));
  }
  if (bytes == 0) throw refuse("holds an empty array. A buffer needs at least one element.");
  array.bytes.assign(data.begin(), data.begin() + static_cast<std::ptrdiff_t>(bytes));
  return array;
}

void save_npy(const fs::path& file, const NumpyArray& array) {
  std::ostringstream out;
  xt::detail::write_header(out, dtype_of(array.type), false, array.shape);
  out.write(reinterpret_cast<const char*>(array.bytes.data()), std::ssize(array.bytes));
  write_atomically(file, out.view());
}

}  // namespace lockstep::cli
