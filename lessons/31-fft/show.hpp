#pragma once

// `lockstep demo 31`: stripes are taken out of a picture by way of its spectrum.

#include <bit>

#include "course/demo.hpp"
#include "plan.hpp"
#include "support/errors.hpp"

namespace lockstep::fft {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : size_(set.whole("size", set.emulated() ? 256 : 512, 32, kMaxLength,
                        "the pixels along each side, a power of two")),
        cutoff_(set.real("cutoff", size_ / 8.0, 1, kMaxLength,
                         "the cycles across the picture at which a wave is halved")),
        stripes_(set.real("stripes", 0.25, 0, 1, "the strength of the stripes that are added")),
        file_(set.file("picture", "a PNG or JPEG, whose middle square replaces the test card")) {
    if (!std::has_single_bit(size_)) {
      throw InputError(fmt::format("size must be a power of two, and {} is not. Try {} or {}.",
                                   size_, std::bit_floor(size_), std::bit_ceil(size_)));
    }
  }

  void run(Demo& demo) const {
    const std::vector<float> clean =
        file_.empty() ? test_card() : middle_square(load_grey_picture(file_));
    const std::vector<float> striped = with_stripes(clean);
    std::vector<float> numbers(2 * pixels());
    for (std::size_t i = 0; i < pixels(); ++i) numbers[2 * i] = striped[i];

    Problem problem({size_, size_}, demo.seed());
    const Filter data{size_,
                      size_,
                      static_cast<float>(cutoff_),
                      problem.input("picture", numbers),
                      problem.input("twiddles", twiddles_for(size_)),
                      problem.output<float>("spectrum", numbers.size()),
                      problem.output<float>("filtered", numbers.size())};
    const Array<float> whole = problem.output<float>("whole", numbers.size());
    Plan plan = demo.plan(problem);
    both_ways(plan, data, data.picture, whole, kForward);
    filter_picture(plan, data);
    plan.reset();
    plan.run();
    const Results results = plan.download();

    std::vector<float> filtered(pixels());
    for (std::size_t i = 0; i < pixels(); ++i) filtered[i] = results[data.filtered][2 * i];
    demo.write_png("picture", {size_, size_, 1, striped});
    demo.write_png("spectrum", centred(results[whole]).picture());
    demo.write_png("spectrum-filtered", centred(results[data.spectrum]).picture());
    demo.write_png("filtered", {size_, size_, 1, filtered});
    demo.write_npy("spectrum", {size_, size_, 2}, fetch(plan, whole));
    demo.write_npy("filtered", {size_, size_}, filtered);

    const double before = rms_difference(striped, clean);
    const double after = rms_difference(filtered, clean);
    demo.figure("error_before", before);
    demo.figure("error_after", after);
    demo.say(
        fmt::format("The stripes have {:.0f} cycles, and the cutoff is {:g}. The root mean square "
                    "difference from the clean picture was {:.3f}, and is {:.3f} after the filter.",
                    std::hypot(cycles_across(), cycles_down()), cutoff_, before, after));
  }

 private:
  [[nodiscard]] std::size_t pixels() const { return std::size_t{size_} * size_; }
  // Whole numbers, so that the stripes are just two points of the spectrum.
  [[nodiscard]] double cycles_across() const { return size_ * 3 / 16.0; }
  [[nodiscard]] double cycles_down() const { return size_ / 8.0; }

  /// Pixel (x, y) is `shade(x, y)`, where both run from 0 to 1.
  template <class Shade>
  [[nodiscard]] std::vector<float> paint(Shade shade) const {
    std::vector<float> values;
    values.reserve(pixels());
    for (std::uint32_t y = 0; y < size_; ++y) {
      for (std::uint32_t x = 0; x < size_; ++x)
        values.push_back(static_cast<float>(shade((x + 0.5) / size_, (y + 0.5) / size_)));
    }
    return values;
  }

  /// A disc, a tilted square and a fan, whose spokes get finer towards its centre.
  [[nodiscard]] std::vector<float> test_card() const {
    return paint([](double x, double y) {
      if (std::hypot(x - 0.25, y - 0.25) < 0.15) return 0.8;
      const double along = (0.94 * (x - 0.72)) + (0.34 * (y - 0.26));
      const double across = (0.94 * (y - 0.26)) - (0.34 * (x - 0.72));
      if (std::max(std::abs(along), std::abs(across)) < 0.12) return 0.2;
      if (std::hypot(x - 0.5, y - 0.69) < 0.25)
        return std::sin(18 * std::atan2(y - 0.69, x - 0.5)) > 0 ? 0.75 : 0.25;
      return 0.5;
    });
  }

  /// Each pixel is the mean of those that it covers, or the nearest if it covers less than one.
  [[nodiscard]] std::vector<float> middle_square(const Picture& picture) const {
    const std::size_t side = std::min(picture.width, picture.height);
    const std::size_t corner =
        ((picture.height - side) / 2 * picture.width) + ((picture.width - side) / 2);
    const std::size_t box = std::max<std::size_t>(side / size_, 1);
    std::vector<float> values(pixels());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t first =
          corner + (i / size_ * side / size_ * picture.width) + (i % size_ * side / size_);
      for (std::size_t k = 0; k < box * box; ++k)
        values[i] += picture.values[first + (k / box * picture.width) + (k % box)];
      values[i] /= static_cast<float>(box * box);
    }
    return values;
  }

  [[nodiscard]] std::vector<float> with_stripes(const std::vector<float>& clean) const {
    std::vector<float> values = paint([&](double x, double y) {
      return stripes_ *
             std::sin(2 * std::numbers::pi * ((cycles_across() * x) + (cycles_down() * y)));
    });
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += clean[i];
    return values;
  }

  /// The logarithm of each wave's strength, with frequency zero moved to the middle.
  [[nodiscard]] Field centred(std::span<const float> spectrum) const {
    Field field{.width = size_, .height = size_, .low = -5.5, .high = -2};
    const auto shifted = [&](std::size_t i) { return (i + (size_ / 2)) % size_; };
    const auto strength = [&](std::size_t x, std::size_t y) {
      const std::size_t at = 2 * ((shifted(y) * size_) + shifted(x));
      return std::hypot(spectrum[at], spectrum[at + 1]) / static_cast<float>(pixels());
    };
    for (std::size_t i = 0; i < pixels(); ++i) {
      const std::size_t x = i % size_;
      const std::size_t y = i / size_;
      float shown = strength(x, y);
      // A single pixel is easy to miss, so a very strong wave is drawn as a square of 5 x 5.
      for (std::size_t k = 0; k < 25; ++k) {
        const float near = strength(x + size_ + (k % 5) - 2, y + size_ + (k / 5) - 2);
        if (near > 0.05F) shown = std::max(shown, near);
      }
      field.values.push_back(std::log10(shown + 1e-9F));
    }
    return field;
  }

  static double rms_difference(const std::vector<float>& a, const std::vector<float>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return std::sqrt(sum / static_cast<double>(a.size()));
  }

  std::uint32_t size_;
  double cutoff_;
  double stripes_;
  fs::path file_;
};

}  // namespace lockstep::fft
