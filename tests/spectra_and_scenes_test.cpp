// The references and the demos of lessons 31 and 32.

#include "../lessons/31-fft/reference.hpp"
#include "../lessons/32-ray-marching/divergence.hpp"
#include "helpers.hpp"

namespace lockstep::test::spectra_and_scenes {

Words demo_of_lesson(const std::string& lesson, const Sandbox& sandbox,
                     const std::string& setting) {
  return {"demo",      lesson,         "--solutions",
          "--backend", "cuda",         "--seed",
          "1",         "--workspace",  sandbox.path() / "workspace",
          "--out",     sandbox.path(), "--set",
          setting};
}

TEST_CASE("the reference transform is the sum that defines it", "[demo]") {
  constexpr std::size_t kLength = 32;
  const fft::Values values = Random(1).uniform<double>(2 * kLength, -1, 1);
  const fft::Values spectrum = fft::transformed(values, fft::rows_of(kLength, 1), fft::kForward);
  for (std::size_t f = 0; f < kLength; ++f) {
    fft::Complex sum;
    for (std::size_t i = 0; i < kLength; ++i) {
      sum += fft::Complex(values[2 * i], values[(2 * i) + 1]) *
             std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(f * i) / kLength);
    }
    CHECK(std::abs(sum - fft::Complex(spectrum[2 * f], spectrum[(2 * f) + 1])) < 1e-12);
  }
}

TEST_CASE("the FFT's demo takes the stripes out, and wants a power of two", "[demo]") {
  const Sandbox sandbox;
  const nlohmann::json figures =
      lockstep_json(demo_of_lesson("31", sandbox, "size=128")).at("figures");
  CHECK(figures.at("error_after").get<double>() < figures.at("error_before").get<double>() / 2);
  CHECK(fs::exists(sandbox.path() / "spectrum.png"));
  CHECK_SAYS(lockstep(demo_of_lesson("31", sandbox, "size=100")).errors, "Try 64 or 128.");
}

TEST_CASE("one slow ray holds up its own warp and no other", "[demo]") {
  const marching::View view{.width = 16, .height = 4};
  std::vector<std::uint32_t> steps(view.width * view.height, 1);
  steps[0] = 9;
  const marching::Divergence found = marching::divergence_of(steps, view, 8);
  CHECK(found.busy == 72.0 / 320);
  CHECK(std::ranges::count(found.waits.values, 8.0F) == 31);
}

TEST_CASE("in the marching demo, patches of pixels diverge less than strips", "[demo]") {
  const Sandbox sandbox;
  const nlohmann::json figures =
      lockstep_json(demo_of_lesson("32", sandbox, "width=160")).at("figures");
  CHECK(figures.at("busy_32x1").get<double>() < figures.at("busy_8x4").get<double>());
  CHECK(figures.at("misled_cells").get<double>() < 160);
  CHECK(fs::exists(sandbox.path() / "scene.png"));
}

}  // namespace lockstep::test::spectra_and_scenes
