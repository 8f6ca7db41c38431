#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/scalar.hpp"

namespace lockstep {

/// A NumPy array in C order.
struct NumpyArray {
  ScalarType type = ScalarType::f32;
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;
};

/// Throws InputError for a file that is cut off, too large, or of a kind that no kernel can take.
NumpyArray load_npy(const std::filesystem::path& file, std::size_t max_bytes);

/// A NumPy array's values in C order, whatever they were stored as.
struct NumpyNumbers {
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

/// For data that the host converts: also takes booleans, short integers, big-endian numbers and
/// tables in Fortran order. Throws InputError, as for more than `max_count` values.
NumpyNumbers load_npy_numbers(const std::filesystem::path& file, std::size_t max_count);

/// "(150, 4)", as NumPy prints it.
std::string numpy_shape(const std::vector<std::size_t>& shape);

/// The bytes of a .npy file.
std::string encode_npy(const NumpyArray& array);
void save_npy(const std::filesystem::path& file, const NumpyArray& array);

}  // namespace lockstep
