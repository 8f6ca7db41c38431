#include "cudart/runtime/sobol.hpp"

#include <algorithm>
#include <bit>
#include <random>

namespace lockstep::cudart::random_numbers {
namespace {

/// Over the field of two elements, with a bit for each coefficient.
using Polynomial = std::uint32_t;

unsigned degree_of(Polynomial polynomial) { return std::bit_width(polynomial) - 1; }

Polynomial product_modulo(Polynomial a, Polynomial b, Polynomial modulus) {
  Polynomial product = 0;
  for (; b != 0; b >>= 1, a <<= 1) {
    a = std::min(a, a ^ modulus);
    product ^= (b & 1) * a;
  }
  return product;
}

Polynomial power_of_x(std::uint32_t exponent, Polynomial modulus) {
  Polynomial power = 1;
  for (Polynomial square = 2; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) power = product_modulo(square, power, modulus);
    square = product_modulo(square, square, modulus);
  }
  return power;
}

/// Whether the powers of x go through every remainder but 0.
bool is_primitive(Polynomial polynomial) {
  const std::uint32_t period = (1U << degree_of(polynomial)) - 1;
  if (power_of_x(period, polynomial) != 1) return false;
  for (std::uint32_t divisor = 3; divisor * divisor <= period; divisor += 2) {
    if (period % divisor == 0 &&
        (power_of_x(divisor, polynomial) == 1 || power_of_x(period / divisor, polynomial) == 1))
      return false;
  }
  return true;
}

constexpr std::uint64_t kHalf = std::uint64_t{1} << 63;

/// The polynomial 1 gives the first dimension, which only reverses the bits of its index.
SobolDimension dimension_of(Polynomial polynomial) {
  std::mt19937_64 random(polynomial);
  SobolDimension dimension{.scramble = random()};
  auto& directions = dimension.directions;
  const unsigned degree = degree_of(polynomial);
  for (unsigned bit = 0; bit < directions.size(); ++bit) {
    const std::uint64_t lowest = kHalf >> bit;
    if (degree == 0 || bit < degree) {
      directions[bit] = degree == 0 ? lowest : (random() & ~(lowest - 1)) | lowest;
      continue;
    }
    directions[bit] = directions[bit - degree] >> degree;
    for (unsigned back = 1; back <= degree; ++back)
      directions[bit] ^= ((polynomial >> (degree - back)) & 1) * directions[bit - back];
  }
  return dimension;
}

}  // namespace

std::uint64_t SobolDimension::point(std::uint64_t index) const {
  std::uint64_t sum = 0;
  for (std::uint64_t code = index ^ (index >> 1); code != 0; code &= code - 1)
    sum ^= directions[std::countr_zero(code)];
  return sum;
}

std::vector<SobolDimension> sobol_dimensions(std::size_t count) {
  std::vector<SobolDimension> dimensions;
  for (Polynomial each = 1; dimensions.size() < count; each += 2) {
    if (each == 1 || is_primitive(each)) dimensions.push_back(dimension_of(each));
  }
  return dimensions;
}

}  // namespace lockstep::cudart::random_numbers
