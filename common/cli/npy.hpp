#pragma once

#include <filesystem>
#include <vector>

#include "compute/scalar.hpp"

namespace lockstep::cli {

/// A NumPy array in C order.
struct NumpyArray {
  ScalarType type = ScalarType::f32;
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;
};

/// Throws InputError for a file that is cut off, too large, or of a kind that no kernel can take.
NumpyArray load_npy(const std::filesystem::path& file, std::size_t max_bytes);

void save_npy(const std::filesystem::path& file, const NumpyArray& array);

}  // namespace lockstep::cli
