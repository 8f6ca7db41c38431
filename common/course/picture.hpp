#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

/// At most 4096 x 4096, or any other shape of that area.
inline constexpr std::size_t kMaxPicturePixels = std::size_t{1} << 24;
inline constexpr std::size_t kMaxPictureSide = 16384;

/// Pixels row by row from the top, each with `channels` values from 0 to 1.
struct Picture {
  std::size_t width = 0;
  std::size_t height = 0;
  /// 1 for grey, 3 for red, green and blue.
  std::size_t channels = 1;
  std::vector<float> values;
};

/// Reads a PNG (grey, RGB, RGBA; 8 or 16 bits) or a JPEG as grey, dropping any transparency.
/// Throws InputError if it is broken or too large.
Picture load_grey_picture(const std::filesystem::path& file);

/// An 8-bit PNG. Values outside 0 to 1 are clamped, and a pixel with NaN is magenta.
std::string encode_png(const Picture& picture);
void save_png(const Picture& picture, const std::filesystem::path& file);

}  // namespace lockstep
