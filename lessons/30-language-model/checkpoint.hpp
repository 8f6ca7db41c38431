#pragma once

// Reads a GPT-2 model from its config.json and model.safetensors.

#include "safetensors.hpp"

namespace lockstep::language_model {

/// With more, `attend` would come near the 65,535 loop iterations after which lavapipe stops a
/// thread. It takes three for each position.
inline constexpr std::size_t kMaxPositions = 8192;

/// Throws InputError for a model that the lesson's kernels would compute wrongly.
inline void require_gpt2(const fs::path& file, const nlohmann::json& config) {
  const auto refuse = [&](const std::string& fault) {
    throw InputError(
        fmt::format("{} {}. Use distilbert/distilgpt2, openai-community/gpt2, or a model trained "
                    "from one of them.",
                    display_path(file), fault));
  };
  const std::string type = config.value("model_type", "unknown");
  if (type != "gpt2")
    refuse(fmt::format(
        "describes another architecture, \"{}\", and these kernels run only \"gpt2\"", type));
  const nlohmann::json usual{{"activation_function", "gelu_new"},
                             {"scale_attn_weights", true},
                             {"scale_attn_by_inverse_layer_idx", false},
                             {"add_cross_attention", false},
                             {"tie_word_embeddings", true}};
  for (const auto& [key, wanted] : usual.items()) {
    const nlohmann::json given = config.value(key, wanted);
    // This is another name for the same formula.
    if (given == wanted || given == "gelu_pytorch_tanh") continue;
    refuse(fmt::format("describes a variant of GPT-2 whose {} is {}, and these kernels need {}",
                       key, given.dump(), wanted.dump()));
  }
}

inline Dimensions read_dimensions(const fs::path& file) {
  return from_json_file(file, [&](const nlohmann::json& config) {
    require_gpt2(file, config);
    const auto whole = [&](const char* key, std::size_t most, std::size_t unit = 1) {
      const nlohmann::json& given = config.at(key);
      const std::size_t value = given.is_number_unsigned() ? given.get<std::size_t>() : 0;
      if (value >= 1 && value <= most && value % unit == 0) return value;
      throw InputError(fmt::format(
          "in {}, {} is {}. Use a model in which it is {} from {} to {}.", display_path(file), key,
          given.dump(), unit == 1 ? "a whole number" : fmt::format("a multiple of {}", unit), unit,
          with_commas(most)));
    };
    // The tuned kernels load eight weights at a time.
    const std::size_t width = whole("n_embd", kMaxWidth, 8);
    const bool has_inner = !config.value("n_inner", nlohmann::json()).is_null();
    const Dimensions size{.layers = whole("n_layer", 256),
                          .heads = whole("n_head", width),
                          .width = width,
                          .inner = has_inner ? whole("n_inner", 4 * kMaxWidth, 8) : 4 * width,
                          .vocabulary = whole("vocab_size", std::size_t{1} << 20),
                          .positions = whole("n_positions", kMaxPositions),
                          .epsilon = config.value("layer_norm_epsilon", Dimensions{}.epsilon)};
    if (size.epsilon <= 0 || size.epsilon > 1) {
      throw InputError(fmt::format("in {}, layer_norm_epsilon is {}. It is usually 1e-05.",
                                   display_path(file), size.epsilon));
    }
    if (width % size.heads == 0 && width / size.heads <= kGroupSize) return size;
    throw InputError(
        fmt::format("in {}, n_embd is {} and n_head is {}. Use a model whose heads are equal, and "
                    "at most {} wide.",
                    display_path(file), width, size.heads, kGroupSize));
  });
}

class Checkpoint {
 public:
  /// Checks the folder, and reads no weights yet. Throws InputError.
  explicit Checkpoint(const fs::path& folder)
      : size_(read_dimensions(file_in(folder, "config.json"))),
        tensors_(file_in(folder, "model.safetensors")),
        // A file that was saved with the output layer around the model has this before each name.
        prefix_(tensors_.has("transformer.wte.weight") ? "transformer." : "") {}

  [[nodiscard]] const Dimensions& size() const { return size_; }

  /// `progress` is told how many layers have been read.
  Weights read(const std::function<void(std::size_t)>& progress) {
    Weights weights{.size = size_,
                    .places = tensor("wpe.weight", {size_.positions, size_.width}),
                    .last = norm("ln_f")};
    const std::vector<float> table = tensor("wte.weight", {size_.vocabulary, size_.width});
    weights.tokens = {std::vector<std::uint16_t>(table.size()),
                      std::vector<float>(size_.vocabulary)};
    std::ranges::transform(table, weights.tokens.halves.begin(),
                           [](float value) { return to_half(value); });
    for (std::size_t layer = 0; layer < size_.layers; ++layer) {
      const std::string h = fmt::format("h.{}.", layer);
      weights.layers.push_back({norm(h + "ln_1"), norm(h + "ln_2"),
                                linear(h + "attn.c_attn", 3 * size_.width, size_.width),
                                linear(h + "attn.c_proj", size_.width, size_.width),
                                linear(h + "mlp.c_fc", size_.inner, size_.width),
                                linear(h + "mlp.c_proj", size_.width, size_.inner)});
      progress(layer + 1);
    }
    return weights;
  }

 private:
  std::vector<float> tensor(const std::string& name, const Safetensors::Shape& shape) {
    return tensors_.read(prefix_ + name, shape);
  }

  NormWeights norm(const std::string& name) {
    return {tensor(name + ".weight", {size_.width}), tensor(name + ".bias", {size_.width})};
  }

  /// The file has a row for each input, and `project` wants one for each output.
  LinearWeights linear(const std::string& name, std::size_t rows, std::size_t columns) {
    const std::vector<float> stored = tensor(name + ".weight", {columns, rows});
    LinearWeights made{std::vector<std::uint16_t>(stored.size()), tensor(name + ".bias", {rows})};
    // Eight columns at a time, so that the reads stay in the cache from one row to the next.
    for (std::size_t first = 0; first < columns; first += 8) {
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = first; column < first + 8; ++column)
          made.halves[(row * columns) + column] = to_half(stored[(column * rows) + row]);
      }
    }
    return made;
  }

  Dimensions size_;
  Safetensors tensors_;
  std::string prefix_;
};

}  // namespace lockstep::language_model
