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

/// Takes any numbers, in either order of bytes and of axes. Booleans become u8, long doubles f64,
/// and complex numbers pairs along a last axis. Throws InputError for a file that is cut off, too
/// large, or holds anything else.
NumpyArray load_npy(const std::filesystem::path& file, std::size_t max_bytes);

/// With f32 in place of f16 or bf16.
NumpyArray widened(NumpyArray array);

/// A NumPy array's values in C order, whatever they were stored as.
struct NumpyNumbers {
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

/// For data that the host converts: any real numbers. Throws InputError, as for more than
/// `max_count` values.
NumpyNumbers load_npy_numbers(const std::filesystem::path& file, std::size_t max_count);

/// "(150, 4)", as NumPy prints it.
std::string numpy_shape(const std::vector<std::size_t>& shape);

/// The bytes of a .npy file. NumPy has no bf16, which is written as f32.
std::string encode_npy(const NumpyArray& array);
void save_npy(const std::filesystem::path& file, const NumpyArray& array);

}  // namespace lockstep
