// Lesson 30's demo: on a tiny made-up folder, and on DistilGPT2 against the transformers library.

#include "../lessons/30-language-model/problems.hpp"
#include "../lessons/30-language-model/sampling.hpp"
#include "course/npy.hpp"
#include "helpers.hpp"

namespace lockstep::test::gpt2 {

using namespace language_model;
using Json = nlohmann::json;

/// The demo of the solutions, writing to the sandbox's out/.
Words command_for(const Sandbox& sandbox, const fs::path& model, const Words& settings,
                  const std::string& backend = "cuda") {
  Words command{"demo",
                "30",
                "--solutions",
                "--backend",
                backend,
                "--seed",
                "1",
                "--timeout",
                "120",
                "--out",
                sandbox.path() / "out",
                "--set",
                "model=" + model.string(),
                "--set",
                "temperature=0"};
  for (const std::string& setting : settings) command.insert(command.end(), {"--set", setting});
  return command;
}

template <class T>
std::vector<T> written(const Sandbox& sandbox, const char* name) {
  const NumpyArray array = load_npy(sandbox.path() / "out" / name, std::size_t{1} << 20);
  std::vector<T> values(array.bytes.size() / sizeof(T));
  std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
  return values;
}

/// A random model in the hub's files. A test may damage any part before it is saved.
class TinyFolder {
 public:
  static constexpr std::uint32_t kEndOfText = 260;

  Sandbox sandbox;
  Weights weights;
  Json config{{"model_type", "gpt2"}, {"n_layer", 2},       {"n_head", 2},
              {"n_embd", 8},          {"n_inner", nullptr}, {"vocab_size", kEndOfText + 1},
              {"n_positions", 12}};
  Json header{{"__metadata__", {{"format", "pt"}}}};
  std::string data;
  Json vocabulary;
  Words merges{"h e", "Ġ t", "Ġt he", "Ã ©"};

  explicit TinyFolder(std::string prefix = "", std::string type = "F32")
      : prefix_(std::move(prefix)), type_(std::move(type)) {
    Random random(1);
    weights = random_weights(random, {.layers = 2,
                                      .heads = 2,
                                      .width = 8,
                                      .inner = 32,
                                      .vocabulary = kEndOfText + 1,
                                      .positions = 12});
    add("wpe.weight", {12, 8}, weights.places);
    std::vector<float> table(weights.tokens.halves.size());
    std::ranges::transform(weights.tokens.halves, table.begin(), from_half);
    add("wte.weight", {kEndOfText + 1, 8}, table);
    add("ln_f", weights.last);
    for (std::size_t i = 0; i < weights.layers.size(); ++i) {
      LayerWeights& layer = weights.layers[i];
      const std::string h = fmt::format("h.{}.", i);
      add(h + "ln_1", layer.before_attention);
      add(h + "attn.c_attn", layer.to_qkv);
      add(h + "attn.c_proj", layer.from_heads);
      add(h + "ln_2", layer.before_mlp);
      add(h + "mlp.c_fc", layer.widen);
      add(h + "mlp.c_proj", layer.narrow);
    }
    list_tokens();
  }

  [[nodiscard]] fs::path path() const { return sandbox.path() / "model"; }

  /// `is_split` writes vocab.json and merges.txt in place of tokenizer.json.
  void save(bool is_split = false) const {
    fs::create_directories(path());
    const std::string listed = header.dump();
    const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{listed.size()});
    sandbox.write("model/model.safetensors",
                  std::string(length.data(), length.size()) + listed + data);
    sandbox.write("model/config.json", config.dump());
    if (is_split) {
      sandbox.write("model/vocab.json", vocabulary.dump());
      sandbox.write("model/merges.txt", "#version: 0.2\n" + join(merges, "\n"));
      return;
    }
    Json pairs = Json::array();
    for (const std::string& merge : merges) pairs.push_back(split(merge, ' '));
    sandbox.write("model/tokenizer.json",
                  Json{{"model", {{"vocab", vocabulary}, {"merges", pairs}}}}.dump());
  }

  /// What the demo says of the folder as it now is on the disk.
  [[nodiscard]] std::string refusal(const Words& settings = {"prompt=a"}) const {
    const CommandResult result = lockstep(command_for(sandbox, path(), settings));
    CHECK(result.exit_code == 2);
    return result.errors;
  }

 private:
  /// Rounds `values` to what the file then holds.
  void add(const std::string& name, const std::vector<std::size_t>& shape,
           std::vector<float>& values) {
    const std::size_t begin = data.size();
    for (float& value : values) {
      const Scalar stored =
          type_ == "F32"
              ? Scalar::of(value)
              : Scalar::short_float(type_ == "F16" ? ScalarType::f16 : ScalarType::bf16, value);
      data.append(reinterpret_cast<const char*>(&stored.bits), size_of(stored.type));
      value = std::bit_cast<float>(static_cast<std::uint32_t>(stored.widened().bits));
    }
    header[prefix_ + name] = {
        {"dtype", type_}, {"shape", shape}, {"data_offsets", {begin, data.size()}}};
  }

  void add(const std::string& name, NormWeights& norm) {
    add(name + ".weight", {norm.gains.size()}, norm.gains);
    add(name + ".bias", {norm.biases.size()}, norm.biases);
  }

  void add(const std::string& name, LinearWeights& linear) {
    std::vector<float> transposed;
    transposed.reserve(linear.halves.size());
    for (std::size_t i = 0; i < linear.halves.size(); ++i)
      transposed.push_back(
          from_half(linear.halves[(i % linear.rows() * linear.columns()) + (i / linear.rows())]));
    add(name + ".weight", {linear.columns(), linear.rows()}, transposed);
    add(name + ".bias", {linear.rows()}, linear.biases);
  }

  /// Each byte's token is its own value. Then come the merges' tokens.
  void list_tokens() {
    unsigned spare = 256;
    for (unsigned byte = 0; byte < 256; ++byte) {
      const bool is_hidden = byte <= 32 || (byte >= 127 && byte <= 160) || byte == 173;
      const Json letter = Json::parse(fmt::format("\"\\u{:04x}\"", is_hidden ? spare++ : byte));
      vocabulary[letter.get<std::string>()] = byte;
    }
    for (std::size_t i = 0; i < merges.size(); ++i)
      vocabulary[replace_all(merges[i], " ", "")] = 256 + i;
    vocabulary["<|endoftext|>"] = kEndOfText;
  }

  std::string prefix_;
  std::string type_;
};

TEST_CASE("a folder's model gives the CPU's logits, however it was saved", "[language-model]") {
  const bool is_old = GENERATE(false, true);
  const TinyFolder folder(is_old ? "transformer." : "", is_old ? "F32" : "F16");
  folder.save(is_old);
  const Json report = lockstep_json(
      command_for(folder.sandbox, folder.path(),
                  {"prompt=he thé the🙂", "tokens=9", is_old ? "kernels=plain" : "kernels=tuned"}));

  const std::vector<std::uint32_t> prompt{256, 257, 'h', 259, 258, 0xF0, 0x9F, 0x99, 0x82};
  std::vector<std::uint32_t> expected = prompt;
  // The model has 12 positions, and the token after the last is chosen too.
  while (expected.size() < 13) {
    const Vector all = all_logits(folder.weights, expected);
    const auto last = std::span(all).last(folder.weights.size.vocabulary);
    if (expected == prompt) {
      const auto logits = written<float>(folder.sandbox, "logits.npy");
      CHECK(std::ranges::equal(
          logits, last, [](float got, double wanted) { return std::abs(got - wanted) < 1e-4; }));
    }
    expected.push_back(static_cast<std::uint32_t>(std::ranges::max_element(last) - last.begin()));
  }
  CHECK(written<std::uint32_t>(folder.sandbox, "tokens.npy") == expected);
  CHECK(report["text"].get<std::string>().starts_with("he thé the🙂"));
  CHECK_SAYS(report["remarks"].dump(), "it can read only 12 positions");
  CHECK(report["figures"]["tokens_per_second"] > 0);
  double shares = 0;
  for (const char* kernel : {"normalise", is_old ? "project" : "project_gpu", "remember", "attend"})
    shares += report["figures"].at(fmt::format("estimated_share_{}", kernel)).get<double>();
  CHECK(std::abs(shares - 1) < 1e-9);
}

TEST_CASE("with no model, the demo says how to get one", "[language-model]") {
  const CommandResult result = lockstep({"demo", "30", "--solutions", "--backend", "cuda"});
  CHECK(result.exit_code == 2);
  CHECK_SAYS(result.errors, "https://huggingface.co/distilbert/distilgpt2");
  CHECK(lockstep_json({"demo", "30", "--settings"})["settings"][0]["name"] == "model");

  const TinyFolder folder;
  CHECK_SAYS(folder.refusal(), "is not a folder");
  for (const char* name : {"config.json", "model.safetensors", "tokenizer.json"}) {
    folder.save();
    fs::remove(folder.path() / name);
    CHECK_SAYS(folder.refusal(), fmt::format("has no {}. These commands fetch", name));
  }
}

TEST_CASE("a file that is cut short, or is something else, is named", "[language-model]") {
  TinyFolder folder;
  const auto cut = [&](const char* name, std::size_t bytes) {
    folder.save();
    fs::resize_file(folder.path() / name, bytes);
    CHECK_SAYS(folder.refusal(), fmt::format("{} is cut short", name));
  };
  for (const std::size_t bytes :
       {std::size_t{0}, std::size_t{5}, std::size_t{100}, folder.data.size()})
    cut("model.safetensors", bytes);
  cut("config.json", 20);
  cut("tokenizer.json", 900);

  folder.sandbox.write("model/model.safetensors", "version https://git-lfs.github.com/spec/v1\n");
  CHECK_SAYS(folder.refusal(), "git lfs pull");
  folder.sandbox.write("model/model.safetensors", "<!doctype html><title>Not found</title>");
  CHECK_SAYS(folder.refusal(), "is not a safetensors file");

  fs::remove(folder.path() / "tokenizer.json");
  folder.merges.pop_back();
  folder.save(true);
  CHECK_SAYS(folder.refusal(), "merges.txt is cut short");
}

TEST_CASE("another architecture, and files that do not agree, are refused", "[language-model]") {
  const auto refusal_after = [](const std::function<void(TinyFolder&)>& damage) {
    TinyFolder folder;
    damage(folder);
    folder.save();
    return folder.refusal();
  };
  const auto with_config = [&](const char* key, const Json& value) {
    return refusal_after([&](TinyFolder& folder) { folder.config[key] = value; });
  };
  CHECK_SAYS(with_config("model_type", "llama"), "another architecture, \"llama\"");
  CHECK_SAYS(with_config("activation_function", "relu"), "whose activation_function is \"relu\"");
  CHECK_SAYS(with_config("n_head", 0), "n_head is 0");
  CHECK_SAYS(with_config("n_head", 3), "heads are equal");
  CHECK_SAYS(with_config("n_embd", "wide"), "a multiple of 8");
  CHECK_SAYS(with_config("n_embd", 16), "the shape [12, 8], and config.json makes it [12, 16]");
  CHECK_SAYS(with_config("n_layer", 3), "has no tensor h.2.ln_1.weight");
  CHECK_SAYS(with_config("vocab_size", 260), "has a token 260");
  CHECK_SAYS(with_config("layer_norm_epsilon", -1), "layer_norm_epsilon is -1");

  const auto with_tensor = [&](const char* key, const Json& value) {
    return refusal_after([&](TinyFolder& folder) { folder.header["wpe.weight"][key] = value; });
  };
  CHECK_SAYS(with_tensor("dtype", "I8"), "not quantised");
  CHECK_SAYS(with_tensor("data_offsets", {8, 4}), "does not fit its shape");
  CHECK_SAYS(with_tensor("shape", "square"), "is not laid out as expected");
  CHECK_SAYS(refusal_after([](TinyFolder& folder) { folder.data.replace(0, 4, 4, '\xFF'); }),
             "NaN");
}

TEST_CASE("a prompt that the model cannot read is refused", "[language-model]") {
  const TinyFolder folder;
  folder.save();
  CHECK_SAYS(folder.refusal({"prompt=abcdabcdabcda"}), "has 13 tokens, and this model can read 12");
  CHECK_SAYS(folder.refusal({"prompt=caf\xE9"}), "must be text in UTF-8");
}

TEST_CASE("the short cut to a half agrees with the general conversion", "[language-model]") {
  std::size_t differing = 0;
  // Every half, and the floats at and beside each tie.
  for (std::uint32_t upper = 0; upper < 1U << 19U; ++upper) {
    for (const std::uint32_t lower : {0U, 0xFFFU, 0x1000U, 0x1001U}) {
      const auto value = std::bit_cast<float>((upper << 13U) | lower);
      if (to_half(value) != Scalar::short_float(ScalarType::f16, value).bits) ++differing;
    }
  }
  CHECK(differing == 0);
}

TEST_CASE("tokens are drawn by the softmax of the highest logits", "[language-model]") {
  Random random(1);
  const std::vector<float> logits{-100, -100 + (2 * std::log(3.0F)), -100.1F};
  std::array<int, 3> drawn{};
  for (int i = 0; i < 4000; ++i)
    ++drawn.at(Sampling{.temperature = 2, .top = 2}.choose(logits, random));
  // Five standard deviations.
  CHECK(std::abs(drawn[1] - 3000) < 137);
  CHECK(drawn[2] == 0);
  CHECK(Sampling{.temperature = 0, .top = 9}.choose(logits, random) == 1);
}

/// Runs one of the reference's prompts, and compares all that came of it.
void compare_with_transformers(const fs::path& model, std::size_t index, const std::string& backend,
                               const std::string& kernels) {
  const Json reference =
      Json::parse(read_text(source_folder() / "tests/language_model/distilgpt2.json"));
  const Json& wanted = reference["cases"].at(index);
  INFO(wanted["prompt"] << ", " << backend << ", " << kernels);
  const Sandbox sandbox;
  const Json report =
      lockstep_json(command_for(sandbox, model,
                                {"prompt=" + wanted["prompt"].get<std::string>(),
                                 "tokens=" + reference["new_tokens"].dump(), "kernels=" + kernels},
                                backend));
  CHECK(report["figures"]["prompt_tokens"] == wanted["prompt_tokens"]);
  CHECK(Json(written<std::uint32_t>(sandbox, "tokens.npy")) == wanted["tokens"]);
  CHECK(report["text"] == wanted["text"]);
  const auto logits = written<float>(sandbox, "logits.npy");
  for (std::size_t i = 0; i < wanted["places"].size(); ++i) {
    const double logit = logits.at(wanted["places"][i].get<std::size_t>());
    CHECK(std::abs(logit - wanted["logits_from_halves"][i].get<double>()) < 0.002);
    // In transformers too, rounding the weights to halves moves these by up to 0.063.
    CHECK(std::abs(logit - wanted["logits"][i].get<double>()) < 0.1);
  }
}

// with_distilgpt2.sh fetches the model, and runs this.
TEST_CASE("DistilGPT2 gives the tokens and logits that transformers does", "[.][distilgpt2]") {
  const char* named = std::getenv("LOCKSTEP_DISTILGPT2");
  const fs::path model = named != nullptr ? named : "";
  REQUIRE(fs::is_directory(model));
  for (const char* backend : {"opencl", "cuda", "vulkan"})
    compare_with_transformers(model, 0, backend, "plain");
  for (std::size_t index = 1; index < 5; ++index)
    compare_with_transformers(model, index, "opencl", "tuned");

  // The same with the tokenizer's older files.
  const Sandbox older;
  for (const char* name : {"config.json", "model.safetensors", "vocab.json", "merges.txt"})
    fs::create_symlink(model / name, older.path() / name);
  compare_with_transformers(older.path(), 3, "opencl", "tuned");
}

}  // namespace lockstep::test::gpt2
