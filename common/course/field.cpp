#include "course/field.hpp"

#include <cgif.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "compute/shape.hpp"
#include "support/errors.hpp"

namespace lockstep {
namespace {

/// Fewer shades than GIF allows make a much smaller file. One more colour follows, for NaN.
constexpr std::uint8_t kGifShades = 63;

}  // namespace

std::array<float, 3> colour_at(Palette palette, float level) {
  using Stops = std::array<std::uint32_t, 5>;
  constexpr Stops kRising{0x14143c, 0x2f5590, 0x21968c, 0x7ccf58, 0xfdf08a};
  constexpr Stops kDiverging{0x8fbde0, 0xc6dcee, 0xfafafa, 0xfadcb9, 0xf5b97a};
  const Stops& stops = palette == Palette::rising ? kRising : kDiverging;
  if (std::isnan(level)) return {level, level, level};

  const float place = std::clamp(level, 0.0F, 1.0F) * static_cast<float>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  std::array<float, 3> colour{};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const auto of = [&](std::size_t stop) {
      return static_cast<float>((stops.at(stop) >> (16 - (8 * channel))) & 0xFFU) / 255;
    };
    colour.at(channel) = std::lerp(of(below), of(below + 1), place - static_cast<float>(below));
  }
  return colour;
}

float Field::level(float value) const {
  return std::clamp((value - low) / (high > low ? high - low : 1), 0.0F, 1.0F);
}

Picture Field::picture() const {
  Picture coloured{width, height, 3};
  coloured.values.reserve(3 * values.size());
  for (const float value : values) {
    const std::array colour = colour_at(palette, level(value));
    coloured.values.insert(coloured.values.end(), colour.begin(), colour.end());
  }
  return coloured;
}

void Animation::add(const Field& frame) {
  if (frames_.empty()) {
    width_ = frame.width;
    height_ = frame.height;
    palette_ = frame.palette;
  }
  if (frame.width != width_ || frame.values.size() != width_ * height_)
    throw std::invalid_argument("an animation's frames differ in size");
  std::vector<std::uint8_t>& shades = frames_.emplace_back(frame.values.size());
  std::ranges::transform(frame.values, shades.begin(), [&](float value) {
    if (std::isnan(value)) return kGifShades;
    return static_cast<std::uint8_t>(std::lround(frame.level(value) * (kGifShades - 1)));
  });
}

std::string Animation::encode_gif() const {
  std::vector<std::uint8_t> colours;
  for (int shade = 0; shade < kGifShades; ++shade) {
    for (const float part : colour_at(palette_, static_cast<float>(shade) / (kGifShades - 1)))
      colours.push_back(static_cast<std::uint8_t>(std::lround(part * 255)));
  }
  colours.insert(colours.end(), {255, 0, 255});

  std::string gif;
  CGIF_Config config{};
  config.pGlobalPalette = colours.data();
  config.numGlobalPaletteEntries = kGifShades + 1;
  config.attrFlags = CGIF_ATTR_IS_ANIMATED;
  config.width = narrow<std::uint16_t>(width_);
  config.height = narrow<std::uint16_t>(height_);
  config.pContext = &gif;
  config.pWriteFn = [](void* out, const std::uint8_t* data, std::size_t bytes) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(data), bytes);
    return 0;
  };
  CGIF* encoder = cgif_newgif(&config);
  if (encoder == nullptr) throw MachineError("cannot start a GIF. Use a smaller size.");
  for (const std::vector<std::uint8_t>& shades : frames_) {
    CGIF_FrameConfig frame{};
    // The library only reads the pixels, and reports a failure here when it is closed.
    frame.pImageData = const_cast<std::uint8_t*>(shades.data());
    frame.delay = &shades == &frames_.back() ? 200 : 8;  // Hundredths of a second.
    cgif_addframe(encoder, &frame);
  }
  if (cgif_close(encoder) != CGIF_OK) throw MachineError("cannot make the GIF. Use fewer frames.");
  return gif;
}

}  // namespace lockstep
