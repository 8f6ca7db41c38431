// The demo of lesson 29.

#include "course/npy.hpp"
#include "course/picture.hpp"
#include "helpers.hpp"

namespace lockstep::test::attention_demo {

Words command_for(const Sandbox& sandbox, const std::string& text, const std::string& backend) {
  const std::string file = sandbox.write("text.txt", text);
  return {"demo", "29",    "--solutions",          "--backend", backend,       "--timeout",
          "120",  "--out", sandbox.path() / "out", "--set",     "text=" + file};
}

TEST_CASE("the attention map is causal, and its last head continues a repeated phrase", "[demo]") {
  const std::string backend = GENERATE("opencl", "cuda", "vulkan");
  const Sandbox sandbox;
  // More than one tile of keys, and no whole number of them.
  const std::string letters = "abcdefghijklmnopqrstuvwxyz";
  const auto figures =
      lockstep_json(command_for(sandbox, letters + letters + letters, backend))["figures"];
  CHECK(figures["worst_row_sum_error"] < 1e-4);
  CHECK(figures["weight_on_later_keys"] == 0);
  // Nothing can be guessed until "ab" comes round again, and everything can after that.
  CHECK(figures["share_guessed"] == 50.0 / 77);
  CHECK(load_npy(sandbox.path() / "out/weights.npy", 1 << 20).shape ==
        std::vector<std::size_t>{4, 78, 78});
  CHECK(load_grey_picture(sandbox.path() / "out/attention.png").width == 940);
}

TEST_CASE("the attention map refuses a text that is too short", "[demo]") {
  const Sandbox sandbox;
  const CommandResult result = lockstep(command_for(sandbox, "a", "vulkan"));
  CHECK(result.exit_code == 2);
  CHECK_SAYS(result.errors, "fewer than two characters");
}

}  // namespace lockstep::test::attention_demo
