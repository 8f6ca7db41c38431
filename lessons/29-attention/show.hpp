#pragma once

// `lockstep demo 29`: where four heads look, in a line of text.

#include <array>
#include <numbers>
#include <numeric>

#include "course/demo.hpp"
#include "course/field.hpp"
#include "plan.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace lockstep::attention {

/// Each character is a token. The queries and keys are made by rule, not learned, to imitate kinds
/// of head that trained models have.
class Show {
 public:
  explicit Show(DemoSettings& set)
      : file_(set.file("text", "a file whose bytes are the tokens, in place of a rhyme")),
        tokens_(set.whole("tokens", 128, 2, 256, "the most characters to take")),
        sharpness_(set.real("sharpness", 12, 0, 100, "the score of a key that matches exactly")) {}

  void run(Demo& demo) const {
    const std::string text = chosen_text();
    const std::size_t n = text.size();
    const std::vector<float> weights = weights_for(demo, text);
    demo.write_png("attention", map_of(weights, n).picture());
    demo.write_npy("weights", {kHeads, n, n}, weights);

    double worst_sum = 0;
    double on_the_future = 0;
    for (std::size_t row = 0; row < kHeads * n; ++row) {
      const auto own = std::span(weights).subspan(row * n, n);
      const auto later = own.subspan((row % n) + 1);
      worst_sum = std::max(worst_sum, std::abs(std::accumulate(own.begin(), own.end(), 0.0) - 1));
      on_the_future = std::accumulate(later.begin(), later.end(), on_the_future);
    }
    demo.figure("worst_row_sum_error", worst_sum);
    demo.figure("weight_on_later_keys", on_the_future);
    demo.say(
        "attention.png has a square for each head, with queries down and keys across. The upper "
        "two look at the previous character, and at recent ones. The lower two look at the same "
        "character, and at whatever followed the last two characters before.");
    demo.say(fmt::format("Each row of weights adds up to 1, to within {:.1g}.", worst_sum));
    report_guesses(demo, text, std::span(weights).last(n * n));
  }

 private:
  static constexpr std::size_t kHeads = 4;
  static constexpr std::size_t kHalf = kHeadSize / 2;
  /// Of length 1, so that a dot product of two is 1 if they are the same.
  using Code = std::array<float, kHeadSize>;

  [[nodiscard]] std::string chosen_text() const {
    // A traditional rhyme.
    std::string text =
        "this is the malt that lay in the house that jack built. this is the rat that ate the malt "
        "that lay in the house that jack built. this is the cat that killed the rat that ate the "
        "malt that lay in the house that jack built.";
    if (!file_.empty()) text = read_text(file_);
    if (text.size() < 2) {
      throw InputError(fmt::format("{} has fewer than two characters. Give `text` a longer file.",
                                   display_path(file_)));
    }
    return text.substr(0, tokens_);
  }

  /// Hands of clocks that turn at different rates, the fastest by `rate` radians a token. Two
  /// codes' dot product depends only on the distance between their positions.
  static Code of_position(double position, double rate) {
    Code code{};
    for (std::size_t hand = 0; hand < kHalf; ++hand) {
      const double angle = position * rate * std::pow(0.8, hand);
      code[2 * hand] = static_cast<float>(std::cos(angle) / std::sqrt(kHalf));
      code[(2 * hand) + 1] = static_cast<float>(std::sin(angle) / std::sqrt(kHalf));
    }
    return code;
  }

  /// Random signs that depend only on the characters, so that other words' codes are far from it.
  static Code of_word(std::string_view word) {
    std::uint64_t seed = 1;
    for (const char character : word) seed = (seed << 8U) | static_cast<unsigned char>(character);
    Random random(seed);
    Code code{};
    for (float& element : code) element = random.bits() % 2 == 0 ? scale() : -scale();
    return code;
  }

  static std::pair<Code, Code> query_and_key(std::size_t head, std::string_view text,
                                             std::size_t at) {
    const auto position = static_cast<double>(at);
    const auto two_before = [&](std::size_t end) {
      return end < 2 ? Code{} : of_word(text.substr(end - 2, 2));
    };
    switch (head) {
      case 0:
        return {of_position(position - 1, std::numbers::pi),
                of_position(position, std::numbers::pi)};
      case 1: return {of_position(position, 0.2), of_position(position, 0.2)};
      case 2: return {of_word(text.substr(at, 1)), of_word(text.substr(at, 1))};
      default: return {two_before(at + 1), two_before(at)};
    }
  }

  /// The kernel never stores its weights. But if key j's value is 1 in element d and every other
  /// value is 0 there, element d of a result is the weight of key j. So each head is run once for
  /// every kHeadSize keys. Returns heads x queries x keys.
  [[nodiscard]] std::vector<float> weights_for(Demo& demo, const std::string& text) const {
    const std::size_t n = text.size();
    const std::size_t runs = ceil_div(n, kHeadSize);
    const auto place = [&](std::size_t head, std::size_t run, std::size_t token) {
      return ((((head * runs) + run) * n) + token) * kHeadSize;
    };
    std::vector<float> q(kHeads * runs * n * kHeadSize);
    std::vector<float> k(q.size());
    std::vector<float> v(q.size());
    for (std::size_t row = 0; row < kHeads * n; ++row) {
      const std::size_t head = row / n;
      const std::size_t token = row % n;
      auto [query, key] = query_and_key(head, text, token);
      for (float& element : query) element *= static_cast<float>(sharpness_) / scale();
      for (std::size_t run = 0; run < runs; ++run) {
        std::ranges::copy(query, &q[place(head, run, token)]);
        std::ranges::copy(key, &k[place(head, run, token)]);
      }
      v[place(head, token / kHeadSize, token) + (token % kHeadSize)] = 1;
    }

    Problem problem({}, demo.seed());
    const AttentionData data{kHeads * runs,         n,
                             problem.input("q", q), problem.input("k", k),
                             problem.input("v", v), problem.output<float>("o", q.size())};
    Plan plan = demo.plan(problem);
    in_tiles(plan, data);
    plan.reset();
    plan.run();
    const std::vector<float> o = fetch(plan, data.o);

    std::vector<float> weights;
    for (std::size_t row = 0; row < kHeads * n; ++row) {
      for (std::size_t key = 0; key < n; ++key)
        weights.push_back(o[place(row / n, key / kHeadSize, row % n) + (key % kHeadSize)]);
    }
    return weights;
  }

  /// Two heads by two, with bright lines between them. The square root lets small weights be seen.
  static Field map_of(const std::vector<float>& weights, std::size_t n) {
    constexpr std::size_t kGap = 4;
    const std::size_t zoom = std::max<std::size_t>(1, 512 / n);
    const std::size_t pitch = (n * zoom) + kGap;
    const std::size_t side = (2 * pitch) - kGap;
    Field field{.width = side, .height = side, .values = std::vector<float>(side * side, 1)};
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < side; ++x) {
        const std::size_t head = (2 * (y / pitch)) + (x / pitch);
        const std::size_t query = y % pitch / zoom;
        const std::size_t key = x % pitch / zoom;
        if (query < n && key < n)
          field.values[(y * side) + x] = std::sqrt(weights[(((head * n) + query) * n) + key]);
      }
    }
    return field;
  }

  /// The last head points at what came next before, which makes it a small language model.
  static void report_guesses(Demo& demo, const std::string& text, std::span<const float> weights) {
    const std::size_t n = text.size();
    std::size_t right = 0;
    for (std::size_t query = 0; query + 1 < n; ++query) {
      std::map<char, float> votes;
      for (std::size_t key = 0; key < n; ++key) votes[text[key]] += weights[(query * n) + key];
      const auto best =
          std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
      if (best->first == text[query + 1]) ++right;
    }
    demo.figure("share_guessed", static_cast<double>(right) / static_cast<double>(n - 1));
    demo.say(fmt::format(
        "Taking the character that it weighs most as a guess at the next, the last head gets {} of "
        "{} right.",
        right, n - 1));
  }

  fs::path file_;
  std::uint32_t tokens_;
  double sharpness_;
};

}  // namespace lockstep::attention
