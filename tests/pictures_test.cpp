#include <stb_image_write.h>

#include "course/picture.hpp"
#include "course/random.hpp"
#include "helpers.hpp"

namespace lockstep::test::pictures {

std::string big_endian(std::uint32_t number) {
  std::string bytes;
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

/// A PNG whose one row is stored uncompressed. Its checksums are zero, which the reader ignores.
std::string png(std::uint32_t width, std::uint32_t height, char depth, char colour_type,
                const std::string& row) {
  const auto chunk = [](const std::string& name, const std::string& data) {
    return big_endian(data.size()) + name + data + big_endian(0);
  };
  const auto length = static_cast<char>(row.size() + 1);
  const std::string stored =
      std::string{'\x78', 1, 1, length, 0, static_cast<char>(~length), '\xFF', 0} + row +
      big_endian(0);
  return "\x89PNG\r\n\x1A\n" +
         chunk("IHDR",
               big_endian(width) + big_endian(height) + std::string{depth, colour_type, 0, 0, 0}) +
         chunk("IDAT", stored) + chunk("IEND", "");
}

TEST_CASE("grey, RGB, RGBA, 16-bit and JPEG pictures all come as grey", "[pictures]") {
  const Sandbox sandbox;
  const auto level = [&](const std::string& content) {
    return load_grey_picture(sandbox.write("Photo.PNG", content)).values.at(0);
  };
  CHECK(level(png(1, 1, 8, 0, "3")) == 0.2F);
  CHECK(level(png(1, 1, 8, 2, "333")) == 0.2F);
  CHECK(level(png(1, 1, 8, 6, "333\xFF")) == 0.2F);
  CHECK(level(png(1, 1, 16, 0, "\x01\x02")) == 258.0F / 65535);

  const std::vector<std::uint8_t> flat(std::size_t{3} * 8 * 8, 51);
  const fs::path jpeg = sandbox.path() / "photo.jpg";
  stbi_write_jpg(jpeg.c_str(), 8, 8, 3, flat.data(), 95);
  CHECK(std::abs(load_grey_picture(jpeg).values.at(63) - 0.2) < 0.01);
}

TEST_CASE("a broken or oversized picture is refused", "[pictures]") {
  const Sandbox sandbox;
  const auto refusal = [&](const std::string& content) {
    const CommandResult result = lockstep({"check", "image-filter", "--workspace", sandbox.path(),
                                           "--picture", sandbox.write("p.png", content)});
    CHECK(result.exit_code == 2);
    return result.errors;
  };
  CHECK_SAYS(refusal(""), "not a whole PNG or JPEG");
  CHECK_SAYS(refusal("some text"), "not a whole PNG or JPEG");
  CHECK_SAYS(refusal(png(1, 1, 8, 0, "3").substr(0, 45)), "not a whole PNG or JPEG");
  CHECK_SAYS(refusal(png(5000, 5000, 8, 0, "3")), "Scale it down");
  CHECK_SAYS(refusal(png(100000, 100000, 8, 0, "3")), "Scale it down");
}

TEST_CASE("the image lesson takes a learner's picture, and draws result, answer and difference",
          "[pictures]") {
  const Sandbox sandbox;
  const fs::path own = sandbox.path() / "own.png";
  save_png({37, 21, 1, Random(1).uniform<float>(std::size_t{37} * 21, 0, 1)}, own);
  const auto report = lockstep_json({"check", "image-filter", "--solutions", "--backend", "cuda",
                                     "--workspace", sandbox.path(), "--picture", own});
  CHECK(report["exit"] == 0);
  const std::vector<fs::path> drawn =
      sorted_entries(sandbox.path() / "12-image-filter/pictures/solution/cuda");
  std::map<std::string, std::size_t> kinds;
  for (const fs::path& file : drawn) {
    ++kinds[split(file.stem().string(), '-').back()];
    // A small picture is enlarged, so that single pixels can be seen.
    const Picture picture = load_grey_picture(file);
    CHECK(picture.width * 21 == picture.height * 37);
  }
  for (const char* kind : {"result", "expected", "difference"})
    CHECK(kinds[kind] == report["results"][0]["steps"].size());
}

}  // namespace lockstep::test::pictures
