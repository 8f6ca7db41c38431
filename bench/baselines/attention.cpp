// Causal attention. Each array is heads x tokens x kHeadSize.

#include <cblas.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "baselines/baseline.hpp"
#include "baselines/softmax.hpp"

namespace lockstep::bench::attention {

constexpr std::size_t kHeadSize = 32;

struct Head {
  std::size_t tokens;
  const float* q;
  const float* k;
  const float* v;
  float* o;
  float scale = 1 / std::sqrt(float{kHeadSize});

  Head(const HostData& data, std::size_t index)
      : tokens(data.problem().size.x),
        q(part(data, "q", index)),
        k(part(data, "k", index)),
        v(part(data, "v", index)),
        o(part(data, "o", index)) {}

 private:
  static float* part(const HostData& data, std::string_view name, std::size_t index) {
    return &data.array<float>(name)[index * data.problem().size.x * kHeadSize];
  }
};

/// A running softmax for two vectors of queries, one in each lane. Both products keep kBlock x 2
/// sums in registers.
template <class Vector, std::size_t kBlock>
class Queries {
 public:
  static constexpr std::size_t kLanes = sizeof(Vector) / sizeof(float);
  /// The queries, and the keys in a tile.
  static constexpr std::size_t kCount = 2 * kLanes;

  [[gnu::always_inline]] Queries(const Head& head, std::size_t first) : head_(head), first_(first) {
    for (std::size_t i = 0; i < kCount; ++i) {
      for (std::size_t d = 0; d < kHeadSize; ++d)
        own_[d][i / kLanes][i % kLanes] = row(head.q, first + i)[d] * head.scale;
    }
    largest_[0] = largest_[1] = sum_[0] + softmax::kLowest;
  }

  [[gnu::always_inline]] void attend() {
    for (std::size_t start = 0; start <= first_; start += kCount) {
      const std::size_t keys = std::min(kCount, head_.tokens - start);
      std::array<const float*, kBlock> factors{};
      for (std::size_t j = 0; j < keys; j += kBlock) {
        for (std::size_t i = 0; i < kBlock; ++i) factors[i] = row(head_.k, start + j + i);
        multiply<false>(scores_ + j, factors, 1, own_, kHeadSize);
      }
      for (std::size_t half = 0; half < 2; ++half) weigh(half, keys, start == first_);
      for (std::size_t d = 0; d < kHeadSize; d += kBlock) {
        for (std::size_t i = 0; i < kBlock; ++i) factors[i] = row(head_.v, start) + d + i;
        multiply<true>(blended_ + d, factors, kHeadSize, scores_, keys);
      }
    }
    for (Pair& pair : blended_) {
      for (std::size_t half = 0; half < 2; ++half) pair[half] /= sum_[half];
    }
    for (std::size_t i = 0; i < std::min(kCount, head_.tokens - first_); ++i) {
      for (std::size_t d = 0; d < kHeadSize; ++d)
        head_.o[((first_ + i) * kHeadSize) + d] = blended_[d][i / kLanes][i % kLanes];
    }
  }

 private:
  using Pair = Vector[2];

  /// Tokens past the end repeat the last one.
  [[nodiscard]] const float* row(const float* array, std::size_t token) const {
    return array + (std::min(token, head_.tokens - 1) * kHeadSize);
  }

  /// sums[i] becomes, or gains, the sum over n of factors[i][n * stride] * vectors[n].
  template <bool kAdds>
  [[gnu::always_inline]] static void multiply(Pair* sums,
                                              const std::array<const float*, kBlock>& factors,
                                              std::size_t stride, const Pair* vectors,
                                              std::size_t count) {
    Pair held[kBlock];
    for (std::size_t i = 0; i < kBlock; ++i) {
      for (std::size_t half = 0; half < 2; ++half) held[i][half] = kAdds ? sums[i][half] : Vector{};
    }
    for (std::size_t n = 0; n < count; ++n) {
      for (std::size_t i = 0; i < kBlock; ++i) {
        for (std::size_t half = 0; half < 2; ++half)
          held[i][half] += factors[i][n * stride] * vectors[n][half];
      }
    }
    for (std::size_t i = 0; i < kBlock; ++i) {
      for (std::size_t half = 0; half < 2; ++half) sums[i][half] = held[i][half];
    }
  }

  /// Turns a tile's scores into weights, and rescales what came before them.
  [[gnu::always_inline]] void weigh(std::size_t half, std::size_t keys, bool is_diagonal) {
    if (is_diagonal) {
      Vector query{};
      for (std::size_t i = 0; i < kLanes; ++i) query[i] = static_cast<float>((half * kLanes) + i);
      for (std::size_t j = 0; j < keys; ++j)
        scores_[j][half] = query < static_cast<float>(j) ? softmax::kLowest : scores_[j][half];
    }
    Vector raised = largest_[half];
    for (std::size_t j = 0; j < keys; ++j)
      raised = scores_[j][half] > raised ? scores_[j][half] : raised;
    Vector shrink = largest_[half] - raised;
    softmax::exponentiate(shrink);
    Vector total = sum_[half] * shrink;
    for (std::size_t j = 0; j < keys; ++j) {
      scores_[j][half] -= raised;
      softmax::exponentiate(scores_[j][half]);
      total += scores_[j][half];
    }
    largest_[half] = raised;
    sum_[half] = total;
    for (Pair& pair : blended_) pair[half] *= shrink;
  }

  alignas(64) Pair own_[kHeadSize] = {};
  Pair blended_[kHeadSize] = {};
  Pair scores_[kCount] = {};
  Pair largest_ = {};
  Pair sum_ = {};
  Head head_;
  std::size_t first_;
};

template <class Tile>
[[gnu::always_inline]] inline void attend_by(const Head& head) {
  for (std::size_t first = 0; first < head.tokens; first += Tile::kCount)
    Tile(head, first).attend();
}

LOCKSTEP_NATIVE_VECTORS void attend_in_tiles(const Head& head) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f")) {
    attend_by<Queries<softmax::Sixteen, 8>>(head);
  } else {
    attend_by<Queries<softmax::Eight, 4>>(head);
  }
#else
  attend_by<Queries<softmax::Four, 8>>(head);
#endif
}

/// Two products and a softmax for each band of queries, on only the keys that the band may see.
void attend_by_openblas(const Head& head) {
  constexpr std::size_t kBand = 64;
  constexpr auto kSize = static_cast<blasint>(kHeadSize);
  std::vector<float> scores(kBand * head.tokens);
  for (std::size_t top = 0; top < head.tokens; top += kBand) {
    const std::size_t seen = std::min(top + kBand, head.tokens);
    const auto queries = static_cast<blasint>(seen - top);
    const auto keys = static_cast<blasint>(seen);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, queries, keys, kSize, head.scale,
                head.q + (top * kHeadSize), kSize, head.k, kSize, 0, scores.data(), keys);
    for (std::size_t query = top; query < seen; ++query) {
      float* row = &scores[(query - top) * seen];
      std::fill(row + query + 1, row + seen, softmax::kLowest);
      softmax::of_row(row, row, seen);
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, queries, kSize, keys, 1, scores.data(),
                keys, head.v, kSize, 0, head.o + (top * kHeadSize), kSize);
  }
}

void on_one_core(const HostData& data) {
  for (std::size_t head = 0; head < data.problem().size.z; ++head) attend_in_tiles({data, head});
}

template <void (*attend)(const Head&)>
void on_all_cores(const HostData& data) {
  const std::size_t heads = data.problem().size.z;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t head = 0; head < heads; ++head) attend({data, head});
}

/// The products are too small to share out, so the heads are shared out instead.
void with_openblas(const HostData& data) {
  const int threads = openblas_get_num_threads();
  openblas_set_num_threads(1);
  on_all_cores<attend_by_openblas>(data);
  openblas_set_num_threads(threads);
}

const BaselineRegistration kRegistration{{"attention", "serial", on_one_core},
                                         {"attention", "OpenMP", on_all_cores<attend_in_tiles>},
                                         {"attention", kOpenBlas, with_openblas}};

}  // namespace lockstep::bench::attention
