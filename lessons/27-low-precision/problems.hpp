#pragma once

#include "../26-softmax/hard_case.hpp"
#include "formats.hpp"
#include "plan.hpp"

namespace lockstep::low_precision {

inline constexpr const char* kSmallWhole = "small whole numbers";
inline constexpr const char* kLargeSums = "whole numbers with large sums";
/// Benchmarks have so many weights that they are made narrow from the start.
inline constexpr const char* kRandomBits = "random bits";

/// Multiplies matrices of one shape by one vector, on the CPU.
struct Multiplier {
  std::size_t rows;
  std::vector<float> x;

  /// `weight` gives the matrix's elements by their index.
  template <class Weight>
  [[nodiscard]] std::vector<double> operator()(Weight weight) const {
    std::vector<double> sums(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (std::size_t c = 0; c < x.size(); ++c) sum += weight((row * x.size()) + c) * double{x[c]};
      sums[row] = sum;
    }
    return sums;
  }

  /// For a sum of floats that is shared between at least eight threads or lanes.
  template <class Weight>
  [[nodiscard]] std::vector<double> bounds(Weight weight) const {
    Multiplier absolute = *this;
    for (float& value : absolute.x) value = std::abs(value);
    std::vector<double> all = absolute([&](std::size_t i) { return std::abs(weight(i)); });
    const double roundings = (static_cast<double>(x.size()) / 8) + kGroupSize;
    for (double& bound : all) bound = rounding_bound<float>(roundings, bound);
    return all;
  }
};

/// Weights in a bell curve, as a trained model's roughly are. Its width changes from block to
/// block.
inline std::vector<float> float_weights(Random& random, std::size_t count) {
  std::vector<float> weights(count);
  for (std::size_t first = 0; first < count; first += kBlock) {
    const float width = random.between(0.02F, 0.2F);
    const auto draw = [&] { return random.between(-width, width); };
    for (float& weight : std::span(weights).subspan(first, kBlock))
      weight = draw() + draw() + draw();
  }
  return weights;
}

/// Has a pass say what the narrow weights saved, and what they cost in accuracy.
inline void remark_on_error(Problem& problem, Array<float> y, const Multiplier& times,
                            const std::vector<float>& original, double bytes_each) {
  problem.remark([y, bytes_each, exact = times([&](std::size_t i) { return original[i]; })](
                     const Results& results) {
    double error = 0;
    double size = 0;
    for (std::size_t row = 0; row < exact.size(); ++row) {
      error += std::pow(results[y][row] - exact[row], 2);
      size += std::pow(exact[row], 2);
    }
    return fmt::format("{:g} bytes a weight, and `y` is {:.2g}% from what float weights give",
                       bytes_each, 100 * std::sqrt(error / size));
  });
}

struct HalfProblem : HalfData {
  explicit HalfProblem(Problem& problem)
      : HalfData{.rows = problem.size.x, .columns = round_up(problem.size.y, kBlock)} {
    const std::string& flavour = problem.size.flavour;
    const bool is_whole = flavour == kSmallWhole || flavour == kLargeSums;
    const int most = flavour == kLargeSums ? 99 : 9;
    Random& random = problem.random;
    const Multiplier times{rows, is_whole ? random.whole<float>(columns, 1, most)
                                          : random.uniform<float>(columns, -1, 1)};
    std::vector<float> original;
    if (is_whole) original = random.whole<float>(rows * columns, -9, most);
    if (flavour.empty()) original = float_weights(random, rows * columns);
    std::vector<std::uint16_t> halves(rows * columns);
    for (std::size_t i = 0; i < halves.size(); ++i) {
      // Any sign and digits, from 1/8 up to 2.
      halves[i] = flavour == kRandomBits
                      ? static_cast<std::uint16_t>((random.bits() & 0x8FFFU) | 0x3000U)
                      : to_half(original[i]);
    }
    weights = problem.input("weights", halves);
    x = problem.input("x", times.x);
    y = problem.output<float>("y", rows);
    problem.flops = 2.0 * static_cast<double>(halves.size());
    problem.bytes_moved = static_cast<double>((2 * halves.size()) + (4 * (rows + columns)));

    const auto weight = [&](std::size_t i) { return from_half(halves[i]); };
    // Whole numbers add up exactly in floats, in any order.
    const std::vector<double> bounds = is_whole ? std::vector{0.0} : times.bounds(weight);
    if (flavour == kLargeSums) {
      softmax::expect_or_blame(
          problem, y, times(weight), bounds,
          "Floats add these whole numbers exactly. A half cannot: it skips whole numbers above "
          "2,048, and ends at 65,504. Widen each weight as it is loaded, and keep the products and "
          "the sum in floats.");
      return;
    }
    Expectation& wanted = problem.expect(y, times(weight), bounds);
    if (flavour.empty()) remark_on_error(problem, y, times, original, 2);
    if (!problem.is_small()) return;
    wanted
        .suspect(times([&](std::size_t i) { return weight(i ^ 1U); }),
                 "The two weights of each pair are swapped. The first, `.x`, belongs to the even "
                 "column.")
        .suspect(times([&](std::size_t i) { return i % 2 == 0 ? weight(i) : 0; }),
                 "Only the first weight of each pair was used. Pair p holds columns 2 * p and "
                 "2 * p + 1.")
        .suspect(times([&](std::size_t i) { return weight(i % columns); }),
                 "Every group used the weights of row 0. A row starts at pair row * pairs.");
  }
};

struct ByteProblem : ByteData {
  explicit ByteProblem(Problem& problem)
      : ByteData{.rows = problem.size.x, .columns = round_up(problem.size.y, kBlock)} {
    const std::size_t count = rows * columns;
    const Multiplier times{rows, problem.random.uniform<float>(columns, -1, 1)};
    std::vector<float> original;
    Quantised bytes;
    if (problem.size.flavour == kRandomBits) {
      bytes = {problem.random.uniform<std::uint32_t>(count / 4, 0, UINT32_MAX),
               problem.random.uniform<float>(count / kBlock, 0.001F, 0.01F)};
    } else {
      original = float_weights(problem.random, count);
      bytes.add(original);
    }
    weights = problem.input("weights", bytes.words);
    scales = problem.input("scales", bytes.scales);
    x = problem.input("x", times.x);
    y = problem.output<float>("y", rows);
    problem.flops = 2.0 * static_cast<double>(count);
    problem.bytes_moved = 4.0 * static_cast<double>(weights.size + scales.size + rows + columns);

    const auto weight = [&](std::size_t i) { return bytes.level(i) * bytes.scales[i / kBlock]; };
    Expectation& wanted = problem.expect(y, times(weight), times.bounds(weight));
    if (!original.empty()) remark_on_error(problem, y, times, original, 1 + (4.0 / kBlock));
    if (problem.is_small()) name_suspects(wanted, times, bytes);
  }

 private:
  void name_suspects(Expectation& wanted, const Multiplier& times, const Quantised& bytes) const {
    const auto scale = [&](std::size_t i) { return double{bytes.scales[i / kBlock]}; };
    // The product if weight i takes the scale that belongs to weight `place(i)`.
    const auto scaled_as = [&](auto place) {
      return times([&](std::size_t i) { return bytes.level(i) * scale(place(i)); });
    };
    const auto row_start = [&](std::size_t i) { return i / columns * columns; };
    wanted
        .suspect(times([&](std::size_t i) { return bytes.byte(i) * scale(i); }),
                 "The bytes were read as 0 to 255, so every negative weight has lost its sign. A "
                 "byte of 128 or more stands for that number less 256.")
        .suspect(times([&](std::size_t i) { return bytes.level(i ^ 3U) * scale(i); }),
                 "The bytes of each word were taken in reverse. The first column is in the lowest.")
        .suspect(times([&](std::size_t i) { return bytes.level(i); }),
                 "The levels were added with no scale. A weight is its level times its block's "
                 "scale.")
        .suspect(
            scaled_as([&](std::size_t i) { return i % columns; }),
            "Every row used the scales of row 0. Each row has `blocks` scales of its own, from "
            "scales[row * blocks].")
        .suspect(
            scaled_as([&](std::size_t i) { return row_start(i) + (i % columns / 4); }),
            "These are the wrong blocks' scales: a word's number was divided by 32. A block is "
            "32 weights, which is 8 words.")
        .suspect(scaled_as(row_start),
                 "The whole row used its first block's scale. The scale changes every 32 weights.")
        .suspect(scaled_as([&](std::size_t i) {
                   return row_start(i) + (i % columns % (std::size_t{4} * kGroupSize));
                 }),
                 "Each thread used the scale of its first word for all its words. They lie in "
                 "different blocks, so look up the scale inside the loop.");
  }
};

}  // namespace lockstep::low_precision
