#include "course/picture.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "compute/shape.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep {

Picture load_grey_picture(const fs::path& file) {
  constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;
  const std::string content = read_bytes(file, kMaxFileBytes);
  const auto* bytes = reinterpret_cast<const stbi_uc*>(content.data());
  const int length = narrow<int>(content.size());
  const auto broken = [&] {
    return InputError(fmt::format(
        "{} is not a whole PNG or JPEG picture. Export it again as PNG from a picture viewer.",
        display_path(file)));
  };

  const auto oversized = [&](const std::string& size) {
    return InputError(fmt::format(
        "{} is {}, and the limit is {} pixels and {} a side. Scale it down first.",
        display_path(file), size, with_commas(kMaxPicturePixels), with_commas(kMaxPictureSide)));
  };

  int width = 0;
  int height = 0;
  int channels = 0;
  // The library knows other formats too, and takes almost any bytes for one of them.
  const bool known = content.starts_with("\x89PNG") || content.starts_with("\xFF\xD8");
  if (!known) throw broken();
  if (stbi_info_from_memory(bytes, length, &width, &height, &channels) == 0) {
    // Only an attempt to decode says why, and it stops at the same place.
    stbi_image_free(stbi_load_from_memory(bytes, length, &width, &height, &channels, 1));
    if (std::string_view(stbi_failure_reason()) == "too large")
      throw oversized("too large to open");
    throw broken();
  }
  Picture picture{narrow<std::size_t>(width), narrow<std::size_t>(height)};
  const std::size_t count = picture.width * picture.height;
  if (count > kMaxPicturePixels || std::max(picture.width, picture.height) > kMaxPictureSide) {
    throw oversized(fmt::format("{} x {} pixels", width, height));
  }

  const std::unique_ptr<stbi_us, void (*)(void*)> grey(
      stbi_load_16_from_memory(bytes, length, &width, &height, &channels, 1), stbi_image_free);
  if (!grey) throw broken();
  picture.values.resize(count);
  std::transform(grey.get(), grey.get() + count, picture.values.begin(),
                 [](stbi_us level) { return static_cast<float>(level) / 65535; });
  return picture;
}

std::string encode_png(const Picture& picture) {
  const std::size_t count = picture.width * picture.height;
  std::vector<std::uint8_t> rgb;
  rgb.reserve(3 * count);
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const float* values = &picture.values.at(pixel * picture.channels);
    if (std::any_of(values, values + picture.channels, [](float v) { return std::isnan(v); })) {
      rgb.insert(rgb.end(), {255, 0, 255});
      continue;
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const float level = std::clamp(values[channel % picture.channels], 0.0F, 1.0F);
      rgb.push_back(static_cast<std::uint8_t>(std::lround(level * 255)));
    }
  }
  std::string png;
  const auto append = [](void* out, void* data, int size) {
    static_cast<std::string*>(out)->append(static_cast<char*>(data), narrow<std::size_t>(size));
  };
  stbi_write_png_to_func(append, &png, narrow<int>(picture.width), narrow<int>(picture.height), 3,
                         rgb.data(), 0);
  return png;
}

void save_png(const Picture& picture, const fs::path& file) {
  write_atomically(file, encode_png(picture));
}

}  // namespace lockstep
