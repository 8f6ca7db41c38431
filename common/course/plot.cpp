#include "course/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// Colours that stay apart for colour-blind readers.
constexpr std::array kInks{"#0061a8", "#d55e00", "#222222", "#009e73", "#b8569a", "#c79400"};

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i)
      bits |= std::uint32_t{static_cast<std::uint8_t>(bytes[first + i])} << (16 - (8 * i));
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? kDigits[(bits >> (18 - (6 * i))) & 63U] : '=';
  }
  return text;
}

/// Turns the values along one axis into pixels, from `start` to `end`.
class PlotScale {
 public:
  PlotScale(const Axis& axis, const std::vector<double>& data, double start, double end)
      : logarithmic_(axis.logarithmic), start_(start), end_(end) {
    for (const double value : data) {
      if (!shows(value)) continue;
      low_ = std::min(low_, warped(value));
      high_ = std::max(high_, warped(value));
    }
    if (low_ > high_) low_ = high_ = 0;
    if (axis.low) low_ = warped(*axis.low);
    if (axis.high) high_ = warped(*axis.high);
    const double room = std::max(std::abs(low_), std::abs(high_));
    if (high_ - low_ <= 1e-9 * room) high_ = low_ + (room > 0 ? 0.1 * room : 1);

    // Ticks are 1, 2 or 5 times a power of ten apart, and ends that are free move out to one.
    const double rough = (high_ - low_) / 8;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * power >= rough * 0.999) step_ = factor * power;
    }
    if (logarithmic_) step_ = std::max(step_, 1.0);
    if (!axis.low) low_ = std::floor((low_ / step_) + 1e-9) * step_;
    if (!axis.high) high_ = std::ceil((high_ / step_) - 1e-9) * step_;
  }

  [[nodiscard]] bool shows(double value) const { return std::isfinite(warped(value)); }
  [[nodiscard]] double pixel(double value) const { return warped_pixel(warped(value)); }

  /// Each tick's pixel and label.
  [[nodiscard]] std::vector<std::pair<double, std::string>> ticks() const {
    std::vector<std::pair<double, std::string>> all;
    const auto last = static_cast<std::int64_t>(std::floor((high_ / step_) + 1e-9));
    for (auto n = static_cast<std::int64_t>(std::ceil((low_ / step_) - 1e-9)); n <= last; ++n) {
      const double place = static_cast<double>(n) * step_;
      std::string label = fmt::format("{:.7g}", logarithmic_ ? std::pow(10, place) : place);
      if (logarithmic_ && std::abs(place) > 3) label = fmt::format("1e{}", place);
      all.emplace_back(warped_pixel(place), std::move(label));
    }
    return all;
  }

 private:
  [[nodiscard]] double warped(double value) const {
    return logarithmic_ ? std::log10(value) : value;
  }

  [[nodiscard]] double warped_pixel(double place) const {
    return std::lerp(start_, end_, (place - low_) / (high_ - low_));
  }

  bool logarithmic_;
  double start_;
  double end_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
  double step_ = 1;
};

double x_of(const Series& series, std::size_t i) {
  return series.x.empty() ? static_cast<double>(i) : series.x.at(i);
}

class PlotPainter {
 public:
  explicit PlotPainter(const Plot& plot)
      : plot_(plot),
        right_(kLeft + (plot.backdrop ? 520 : 660)),
        bottom_(kTop + (plot.backdrop ? 520 : 400)),
        x_(plot.x, extent(false), kLeft, right_),
        y_(plot.y, extent(true), bottom_, kTop) {}

  std::string paint() {
    if (plot_.backdrop) paint_backdrop(*plot_.backdrop);
    paint_axes();
    svg_ += fmt::format(R"(<clipPath id="area"><rect {}/></clipPath>)", area());
    svg_ += "\n<g clip-path=\"url(#area)\">\n";
    for (std::size_t i = 0; i < plot_.series.size(); ++i) paint_series(plot_.series[i], i);
    svg_ += "</g>\n";
    const double height = paint_legend();
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
        "{1}\" font-family=\"sans-serif\" font-size=\"13\">\n<title>{2}</title>\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{3}</svg>\n",
        kWidth, height, html_text(plot_.title), svg_);
  }

 private:
  static constexpr double kWidth = 790;
  static constexpr double kLeft = 95;
  static constexpr double kTop = 50;

  [[nodiscard]] std::vector<double> extent(bool upwards) const {
    std::vector<double> all;
    for (const Series& series : plot_.series) {
      for (std::size_t i = 0; i < series.y.size(); ++i) {
        all.push_back(upwards ? series.y[i] : x_of(series, i));
        if (!upwards || series.errors.empty()) continue;
        all.insert(all.end(), {series.y[i] - series.errors.at(i), series.y[i] + series.errors[i]});
      }
    }
    return all;
  }

  [[nodiscard]] std::string area() const {
    return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", kLeft, kTop, right_ - kLeft,
                       bottom_ - kTop);
  }

  void text(double x, double y, std::string_view anchor, std::string_view words,
            std::string_view attributes = {}) {
    svg_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" {}>{}</text>\n", x, y,
                        anchor, attributes, html_text(words));
  }

  void upright_text(double x, std::string_view words) {
    const double y = (kTop + bottom_) / 2;
    text(x, y, "middle", words, fmt::format("transform=\"rotate(-90 {} {})\"", x, y));
  }

  void stroke(std::string_view path, std::string_view ink, double width, bool dashed = false) {
    svg_ += fmt::format(
        "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"round\" "
        "stroke-linejoin=\"round\"{}/>\n",
        path, ink, width, dashed ? " stroke-dasharray=\"6 6\"" : "");
  }

  void image(const Field& field, std::string_view place) {
    svg_ += fmt::format(
        "<image {} preserveAspectRatio=\"none\" href=\"data:image/png;base64,{}\"/>\n"
        "<rect {} fill=\"none\" stroke=\"#444\"/>\n",
        place, base64(encode_png(field.picture())), place);
  }

  void paint_backdrop(const Field& field) {
    image(field, area());
    Field bar{.width = 1, .height = 256, .low = 0, .high = 255, .palette = field.palette};
    for (int level = 255; level >= 0; --level) bar.values.push_back(static_cast<float>(level));
    const double left = right_ + 24;
    image(bar, fmt::format(R"(x="{}" y="{}" width="18" height="{}")", left, kTop, bottom_ - kTop));
    const PlotScale scale({.low = field.low, .high = field.high}, {}, bottom_, kTop);
    for (const auto& [y, label] : scale.ticks()) {
      stroke(fmt::format("M{} {:.1f}h5", left + 18, y), "#444", 1);
      text(left + 27, y + 4, "start", label);
    }
    upright_text(left + 100, plot_.backdrop_label);
  }

  void paint_axes() {
    for (const auto& [x, label] : x_.ticks()) {
      if (!plot_.backdrop) stroke(fmt::format("M{:.1f} {}V{}", x, kTop, bottom_), "#e4e4e4", 1);
      stroke(fmt::format("M{:.1f} {}v5", x, bottom_), "#444", 1);
      text(x, bottom_ + 20, "middle", label);
    }
    for (const auto& [y, label] : y_.ticks()) {
      if (!plot_.backdrop) stroke(fmt::format("M{} {:.1f}H{}", kLeft, y, right_), "#e4e4e4", 1);
      stroke(fmt::format("M{} {:.1f}h-5", kLeft, y), "#444", 1);
      text(kLeft - 9, y + 4, "end", label);
    }
    svg_ += fmt::format("<rect {} fill=\"none\" stroke=\"#444\"/>\n", area());
    text(kLeft, kTop - 18, "start", plot_.title, R"(font-size="16" font-weight="bold")");
    text((kLeft + right_) / 2, bottom_ + 44, "middle", plot_.x.label);
    upright_text(22, plot_.y.label);
  }

  /// A point is a line of no length, with round ends.
  void marks(const Series& series, std::size_t index, std::string_view path, bool crowded) {
    const double point_width = crowded ? 3.5 : 6;
    stroke(path, kInks.at(index % kInks.size()),
           series.mark == Series::Mark::points ? point_width : 2,
           series.mark == Series::Mark::dashes);
  }

  void paint_series(const Series& series, std::size_t index) {
    std::string path;
    std::string bars;
    bool joined = false;
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      if (!x_.shows(x_of(series, i)) || !y_.shows(series.y[i])) {
        joined = false;
        continue;
      }
      const double x = x_.pixel(x_of(series, i));
      path += fmt::format("{}{:.1f} {:.1f}{}", joined ? 'L' : 'M', x, y_.pixel(series.y[i]),
                          joined ? "" : "h0");
      joined = series.mark != Series::Mark::points;
      if (series.errors.empty() || !y_.shows(series.y[i] + series.errors[i])) continue;
      const double foot = series.y[i] - series.errors[i];
      bars += fmt::format("M{:.1f} {:.1f}V{:.1f}", x, y_.shows(foot) ? y_.pixel(foot) : bottom_,
                          y_.pixel(series.y[i] + series.errors[i]));
    }
    if (!bars.empty()) stroke(bars, kInks.at(index % kInks.size()), 1.2);
    marks(series, index, path, series.y.size() > 200);
  }

  /// Below the plot, where it hides no data. Returns the height of the whole picture.
  double paint_legend() {
    double x = kLeft;
    double y = bottom_ + (plot_.series.empty() ? 44 : 74);
    for (std::size_t i = 0; i < plot_.series.size(); ++i) {
      const Series& series = plot_.series[i];
      if (series.name.empty()) continue;
      // SVG cannot measure text, so allow each letter a generous width.
      const double width = 56 + (7.2 * static_cast<double>(series.name.size()));
      if (x > kLeft && x + width > kWidth) {
        x = kLeft;
        y += 22;
      }
      const bool is_point = series.mark == Series::Mark::points;
      marks(series, i, fmt::format("M{} {}h{}", is_point ? x + 15 : x, y - 4, is_point ? 0 : 30),
            false);
      text(x + 37, y, "start", series.name);
      x += width;
    }
    return y + 18;
  }

  const Plot& plot_;
  double right_;
  double bottom_;
  PlotScale x_;
  PlotScale y_;
  std::string svg_;
};

}  // namespace

std::string encode_svg(const Plot& plot) { return PlotPainter(plot).paint(); }

}  // namespace lockstep
