#pragma once

// A safetensors file is 8 bytes that give a header's length, the header, and the tensors' bytes.
// The header is JSON, and gives each tensor's type, its shape, and where its bytes start and end.

#include <fmt/ranges.h>

#include <fstream>

#include "hub_files.hpp"
#include "weights.hpp"

namespace lockstep::language_model {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

class Safetensors {
 public:
  using Shape = std::vector<std::size_t>;

  /// Reads only the header. Throws InputError if the file is not whole.
  explicit Safetensors(fs::path file) : file_(std::move(file)), in_(file_, std::ios::binary) {
    if (!in_)
      throw InputError(fmt::format("cannot read {}. Check its permissions.", display_path(file_)));
    const std::uint64_t bytes = fs::file_size(file_);
    const std::string header = read_header(bytes);
    data_start_ = sizeof(std::uint64_t) + header.size();
    tensors_ = from_json_in(file_, header, list_tensors);
    std::uint64_t end = 0;
    for (const auto& [name, tensor] : tensors_) end = std::max(end, tensor.end);
    if (end > bytes - data_start_) {
      refuse_damaged(
          file_, fmt::format("is cut short: its header lists {} bytes of tensors, and it has {}",
                             with_commas(end), with_commas(bytes - data_start_)));
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return tensors_.contains(name); }

  /// Throws InputError unless the tensor is there, with this shape and numbers that a half can
  /// hold.
  std::vector<float> read(const std::string& name, const Shape& shape) {
    const Tensor& tensor = find(name, shape);
    const std::size_t count =
        std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
    const bool is_short = tensor.type != "F32";
    if (tensor.begin > tensor.end || tensor.end - tensor.begin != count * (is_short ? 2 : 4))
      refuse_damaged(file_,
                     fmt::format("is damaged: the length of {} does not fit its shape", name));

    std::vector<float> values(count);
    std::vector<std::uint16_t> shorts(is_short ? count : 0);
    read_at(data_start_ + tensor.begin, is_short ? std::as_writable_bytes(std::span(shorts))
                                                 : std::as_writable_bytes(std::span(values)));
    const ScalarType type = tensor.type == "F16" ? ScalarType::f16 : ScalarType::bf16;
    std::ranges::transform(shorts, values.begin(),
                           [&](std::uint16_t bits) { return widened(type, bits); });
    if (!std::ranges::all_of(values, [](float value) { return std::abs(value) <= kLargestHalf; }))
      refuse_damaged(file_,
                     fmt::format("has a number in {} that is NaN or too large for a half", name));
    return values;
  }

 private:
  struct Tensor {
    std::string type;
    Shape shape;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  static std::map<std::string, Tensor> list_tensors(const nlohmann::json& header) {
    std::map<std::string, Tensor> tensors;
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      const nlohmann::json& range = entry.at("data_offsets");
      tensors[name] = {entry.at("dtype").get<std::string>(), entry.at("shape").get<Shape>(),
                       range.at(0).get<std::uint64_t>(), range.at(1).get<std::uint64_t>()};
    }
    return tensors;
  }

  std::string read_header(std::uint64_t file_bytes) {
    std::array<char, sizeof(std::uint64_t)> start{};
    read_at(0, std::as_writable_bytes(std::span(start)));
    if (std::string_view(start.data(), start.size()) == "version ") {
      throw InputError(
          fmt::format("{} is only Git LFS's pointer to the weights. Install git-lfs, and run `git "
                      "lfs pull` in that folder.",
                      display_path(file_)));
    }
    const auto length = std::bit_cast<std::uint64_t>(start);
    if (length > kMaxJsonBytes) refuse_damaged(file_, "is not a safetensors file");
    std::string header(std::min(length, file_bytes), ' ');
    read_at(start.size(), std::as_writable_bytes(std::span(header)));
    return header;
  }

  void read_at(std::uint64_t offset, std::span<std::byte> to) {
    in_.seekg(static_cast<std::streamoff>(offset));
    in_.read(reinterpret_cast<char*>(to.data()), static_cast<std::streamsize>(to.size()));
    if (!in_)
      refuse_damaged(file_, fmt::format("is cut short: it has only {}",
                                        counted(fs::file_size(file_), "byte")));
  }

  [[nodiscard]] const Tensor& find(const std::string& name, const Shape& shape) const {
    const auto refuse = [&](const std::string& fault) {
      throw InputError(fmt::format("{} {}. Take all of the folder's files from one GPT-2 model.",
                                   display_path(file_), fault));
    };
    if (!has(name)) refuse(fmt::format("has no tensor {}", name));
    const Tensor& tensor = tensors_.at(name);
    if (tensor.shape != shape)
      refuse(fmt::format("gives {} the shape {}, and config.json makes it {}", name, tensor.shape,
                         shape));
    if (tensor.type != "F32" && tensor.type != "F16" && tensor.type != "BF16") {
      throw InputError(
          fmt::format("{} stores {} as {}. Use a model that is not quantised: F32, F16 or BF16.",
                      display_path(file_), name, tensor.type));
    }
    return tensor;
  }

  fs::path file_;
  std::ifstream in_;
  std::uint64_t data_start_ = 0;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace lockstep::language_model
