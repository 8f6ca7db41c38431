// The warp matrix functions of <mma.h>.
//
// CUDA leaves open which lane holds which element of a fragment. Here each lane holds a small block
// of the accumulator, and all the rows of `a` and columns of `b` that the block needs. A product
// then needs no exchange between lanes. Each function still waits for the whole warp, so one that
// only some lanes reach is reported.
//
// For the virtual GPU, 16-bit fragments have a second body, which costs what a card's does and
// computes nothing: a lane loads 16 bytes of a row, as for `ldmatrix`, and a tensor core
// multiplies.
#pragma once
#pragma clang system_header
#include "cuda_bf16.h"

__device__ bool __lockstep_is_modelled() __asm__("lockstep.is_modelled");
extern "C" __device__ float __lockstep_tensor(float sum, unsigned a, unsigned b);

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class T>
struct __stored {
  using type = T;
};
template <>
struct __stored<precision::tf32> {
  using type = float;
};

template <int Bytes>
struct __card_pair {
  using type = unsigned;
};
template <>
struct __card_pair<4> {
  typedef float type __attribute__((vector_size(8)));
};

LOCKSTEP_BUILTIN float __float_to_tf32(float x) {
  return isnan(x) ? x : __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1FFFu);
}

template <class Use, int M, int N, int K, class T, class Layout = void>
struct fragment {
  static_assert(M * N == 256 || M * N == 64, "tensor cores have no tile of this shape");
  using element_type = T;
  using storage_element_type = typename __stored<T>::type;
  static constexpr int __block_rows = M * N == 256 ? 2 : 1;
  static constexpr int __block_columns = 2 * __block_rows;
  static constexpr int __rows = __is_same(Use, matrix_b) ? K : __block_rows;
  static constexpr int __columns = __is_same(Use, matrix_a) ? K : __block_columns;
  static constexpr int num_elements = __rows * __columns;
  static constexpr int num_storage_elements = num_elements;

  /// Where x[i] lies in a tile in memory.
  static LOCKSTEP_BUILTIN size_t __offset(int i, unsigned stride, bool is_row_major) {
    constexpr int kAcross = N / __block_columns;
    size_t row = i / __columns;
    size_t column = i % __columns;
    if (!__is_same(Use, matrix_b)) row += __lockstep_lane() / kAcross * __block_rows;
    if (!__is_same(Use, matrix_a)) column += __lockstep_lane() % kAcross * __block_columns;
    return is_row_major ? (row * stride) + column : (column * stride) + row;
  }

  storage_element_type x[num_elements];
  /// A lane's share on a card.
  static constexpr int __card_words = (__is_same(Use, matrix_a) ? M : N) / 4;
  unsigned __card_share[__card_words];
};

LOCKSTEP_BUILTIN void __require_whole_warp() {
  if (__activemask() != ~0u)
    __lockstep_trap("rule: all 32 lanes of a warp make each wmma call together");
}

template <class T>
LOCKSTEP_BUILTIN void __check_tile(const T* tile, unsigned stride) {
  if ((size_t)tile % 16 != 0) __lockstep_trap("rule: a wmma tile starts at an aligned address");
  if (stride * sizeof(T) % 16 != 0)
    __lockstep_trap("rule: a wmma tile's leading dimension is a multiple of 16 bytes");
  __require_whole_warp();
  __syncwarp();
}

template <class Fragment>
LOCKSTEP_BUILTIN void fill_fragment(Fragment& to, typename Fragment::storage_element_type value) {
  for (int i = 0; i < Fragment::num_elements; ++i) to.x[i] = value;
}

template <class Fragment>
LOCKSTEP_BUILTIN void load_matrix_sync(Fragment& to,
                                       const typename Fragment::storage_element_type* tile,
                                       unsigned stride, layout_t layout) {
  __check_tile(tile, stride);
  for (int i = 0; i < Fragment::num_elements; ++i)
    to.x[i] = tile[Fragment::__offset(i, stride, layout == mem_row_major)];
  __syncwarp();
}

template <class Use, int M, int N, int K, class T, class Layout>
  requires(!__is_same(Use, accumulator))
LOCKSTEP_BUILTIN void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& to,
                                       const typename __stored<T>::type* tile, unsigned stride) {
  if constexpr (sizeof(*tile) == 2) {
    if (__lockstep_is_modelled()) {
      typedef unsigned Piece __attribute__((vector_size(16)));
      constexpr int kOuter = __is_same(Use, matrix_a) ? M : N;
      constexpr int kRows = __is_same(Use, matrix_a) == __is_same(Layout, row_major) ? kOuter : K;
      for (int i = 0; i < to.__card_words; ++i) {
        const unsigned piece = (__lockstep_lane() + 32 * (i / 4)) % (kOuter * K / 8);
        to.__card_share[i] =
            (*(const Piece*)&tile[piece % kRows * stride + piece / kRows * 8])[i % 4];
      }
      return;
    }
  }
  load_matrix_sync(to, tile, stride, __is_same(Layout, row_major) ? mem_row_major : mem_col_major);
}

template <int M, int N, int K, class T>
LOCKSTEP_BUILTIN void store_matrix_sync(T* tile, const fragment<accumulator, M, N, K, T>& from,
                                        unsigned stride, layout_t layout) {
  if constexpr (M == 16 && N == 16) {
    if (__lockstep_is_modelled()) {
      // On a card a lane holds pairs of neighbours, and four lanes share a row.
      typedef typename __card_pair<sizeof(T)>::type Pair;
      for (int i = 0; i < 4; ++i) {
        const T pair[2] = {from.x[2 * i], from.x[2 * i + 1]};
        *(Pair*)&tile[(__lockstep_lane() / 4 + i % 2 * 8) * stride + __lockstep_lane() % 4 * 2 +
                      i / 2 * 8] = __builtin_bit_cast(Pair, pair);
      }
      return;
    }
  }
  __check_tile(tile, stride);
  for (int i = 0; i < from.num_elements; ++i)
    tile[from.__offset(i, stride, layout == mem_row_major)] = from.x[i];
  __syncwarp();
}

template <class T, class Stored>
LOCKSTEP_BUILTIN auto __factor(Stored x) {
  if constexpr (__is_same(T, precision::tf32)) {
    return __uint_as_float(__float_as_uint(x) & ~0x1FFFu);
  } else if constexpr (__is_class(T)) {
    return (float)x;
  } else {
    return +x;
  }
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
LOCKSTEP_BUILTIN void mma_sync(fragment<accumulator, M, N, K, D>& d,
                               const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                               const fragment<matrix_b, M, N, K, T, LayoutB>& b,
                               const fragment<accumulator, M, N, K, C>& c) {
  if constexpr (sizeof(a.x[0]) == 2) {
    if (__lockstep_is_modelled()) {
      for (int i = 0; i < d.num_elements; ++i)
        d.x[i] = __lockstep_tensor(c.x[i], a.__card_share[i % a.__card_words],
                                   b.__card_share[i % b.__card_words]);
      return;
    }
  }
  __require_whole_warp();
  for (int i = 0; i < d.num_elements; ++i) {
    auto sum = __factor<C>(c.x[i]);
    for (int k = 0; k < K; ++k) {
      sum += __factor<T>(a.x[(i / d.__columns * K) + k]) *
             __factor<T>(b.x[(k * d.__columns) + (i % d.__columns)]);
    }
    d.x[i] = sum;
  }
}

}  // namespace nvcuda::wmma
