// The common part of <cooperative_groups.h>: the grid, blocks, tiles, coalesced groups, and
// reductions and scans over them.
#pragma once

namespace cooperative_groups {

/// A whole block if it has no mask, and otherwise some lanes of one warp.
class thread_group {
 public:
  LOCKSTEP_BUILTIN explicit thread_group(unsigned mask = 0) : mask_(mask) {}
  LOCKSTEP_BUILTIN unsigned size() const {
    return mask_ ? __popc(mask_) : blockDim.x * blockDim.y * blockDim.z;
  }
  LOCKSTEP_BUILTIN unsigned num_threads() const { return size(); }
  LOCKSTEP_BUILTIN unsigned thread_rank() const {
    return mask_ ? __popc(mask_ & ((1u << __lockstep_lane()) - 1))
                 : __lockstep_id(kLockstepLocalIndex);
  }
  LOCKSTEP_BUILTIN void sync() const { mask_ ? __syncwarp(mask_) : __syncthreads(); }
  LOCKSTEP_BUILTIN unsigned __mask() const { return mask_; }

 private:
  unsigned mask_;
};

class thread_block : public thread_group {
 public:
  LOCKSTEP_BUILTIN thread_block() {}
  static LOCKSTEP_BUILTIN void sync() { __syncthreads(); }
  static LOCKSTEP_BUILTIN unsigned thread_rank() { return __lockstep_id(kLockstepLocalIndex); }
  static LOCKSTEP_BUILTIN dim3 group_index() { return blockIdx; }
  static LOCKSTEP_BUILTIN dim3 thread_index() { return threadIdx; }
  static LOCKSTEP_BUILTIN dim3 group_dim() { return blockDim; }
  static LOCKSTEP_BUILTIN dim3 dim_threads() { return blockDim; }
};
LOCKSTEP_BUILTIN thread_block this_thread_block() { return {}; }

struct grid_group {
  static LOCKSTEP_BUILTIN unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  static LOCKSTEP_BUILTIN unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static LOCKSTEP_BUILTIN unsigned long long size() { return num_blocks() * thread_block().size(); }
  static LOCKSTEP_BUILTIN unsigned long long num_threads() { return size(); }
  static LOCKSTEP_BUILTIN unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + thread_block::thread_rank();
  }
  static LOCKSTEP_BUILTIN dim3 block_index() { return blockIdx; }
  static LOCKSTEP_BUILTIN dim3 dim_blocks() { return gridDim; }
  static LOCKSTEP_BUILTIN dim3 group_dim() { return gridDim; }
  static LOCKSTEP_BUILTIN bool is_valid() { return true; }
  static LOCKSTEP_BUILTIN void sync() {
    __lockstep_barrier(kLockstepOrdersShared | kLockstepOrdersGlobal | kLockstepWholeGrid, 0);
  }
};
LOCKSTEP_BUILTIN grid_group this_grid() { return {}; }

/// Any lanes of one warp, ranked in the order of their lanes.
class coalesced_group : public thread_group {
 public:
  LOCKSTEP_BUILTIN explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned count = 1)
      : thread_group(mask), meta_rank_(rank), meta_size_(count) {}
  LOCKSTEP_BUILTIN void sync() const { __syncwarp(__mask()); }
  LOCKSTEP_BUILTIN unsigned meta_group_rank() const { return meta_rank_; }
  LOCKSTEP_BUILTIN unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  LOCKSTEP_BUILTIN T shfl(T value, unsigned rank) const {
    unsigned lanes = __mask();
    for (rank %= size(); rank > 0; --rank) lanes &= lanes - 1;
    if constexpr (__is_arithmetic(T)) {
      return __shfl_sync(__mask(), value, __ffs(lanes) - 1);
    } else {
      unsigned words[(sizeof(T) + 3) / 4] = {};
      __builtin_memcpy(words, &value, sizeof(T));
      for (unsigned& word : words) word = __shfl_sync(__mask(), word, __ffs(lanes) - 1);
      __builtin_memcpy(&value, words, sizeof(T));
      return value;
    }
  }
  template <class T>
  LOCKSTEP_BUILTIN T shfl_up(T value, unsigned delta) const {
    return shfl_or_own(value, thread_rank() - delta);
  }
  template <class T>
  LOCKSTEP_BUILTIN T shfl_down(T value, unsigned delta) const {
    return shfl_or_own(value, thread_rank() + delta);
  }

  LOCKSTEP_BUILTIN int any(int predicate) const { return __any_sync(__mask(), predicate); }
  LOCKSTEP_BUILTIN int all(int predicate) const { return __all_sync(__mask(), predicate); }
  LOCKSTEP_BUILTIN unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(__mask(), predicate));
  }
  template <class T>
  LOCKSTEP_BUILTIN unsigned match_any(T value) const {
    return by_rank(__match_any_sync(__mask(), value));
  }
  template <class T>
  LOCKSTEP_BUILTIN unsigned match_all(T value, int& all) const {
    return by_rank(__match_all_sync(__mask(), value, &all));
  }

 protected:
  template <class T>
  LOCKSTEP_BUILTIN T shfl_or_own(T value, unsigned rank) const {
    return shfl(value, rank < size() ? rank : thread_rank());
  }

 private:
  LOCKSTEP_BUILTIN unsigned by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned left = __mask(), rank = 0; left; left &= left - 1, ++rank) {
      ranks |= (lanes >> (__ffs(left) - 1) & 1) << rank;
    }
    return ranks;
  }

  unsigned meta_rank_;
  unsigned meta_size_;
};
LOCKSTEP_BUILTIN coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

LOCKSTEP_BUILTIN coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  unsigned mask = 0xFFFFFFFF >> (32 - size) << (__lockstep_lane() & ~(size - 1));
  if (parent.__mask() != 0) {
    // The parent's lanes need not be neighbours.
    mask = 0;
    for (unsigned left = parent.__mask(), rank = 0; left; left &= left - 1, ++rank) {
      if (rank / size == parent.thread_rank() / size) mask |= left & -left;
    }
  }
  return coalesced_group(mask, parent.thread_rank() / size, (parent.size() + size - 1) / size);
}
template <class Label>
LOCKSTEP_BUILTIN coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__mask(), label));
}
LOCKSTEP_BUILTIN coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return labeled_partition(parent, side);
}

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert((Size & (Size - 1)) == 0, "a tile's size is a power of two");

 public:
  LOCKSTEP_BUILTIN thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
  static LOCKSTEP_BUILTIN constexpr unsigned size() { return Size; }
  static LOCKSTEP_BUILTIN constexpr unsigned num_threads() { return Size; }
  template <class T>
  LOCKSTEP_BUILTIN T shfl_xor(T value, unsigned bits) const {
    return shfl_or_own(value, thread_rank() ^ bits);
  }
};

/// Several warps, which meet in shared memory. The whole block makes its tiles together.
template <unsigned Size, class Parent>
  requires(Size > 32)
class thread_block_tile<Size, Parent> {
  struct Meeting {
    unsigned arrivals;
    unsigned long long values[Size / 32][4];
  };
  static LOCKSTEP_BUILTIN Meeting& meeting() {
    __shared__ Meeting tile_meetings[1024 / Size];
    return tile_meetings[meta_group_rank()];
  }

 public:
  LOCKSTEP_BUILTIN explicit thread_block_tile(const thread_group&) {
    __syncthreads();
    if (thread_rank() == 0) meeting().arrivals = 0;
    __syncthreads();
  }
  static LOCKSTEP_BUILTIN constexpr unsigned size() { return Size; }
  static LOCKSTEP_BUILTIN constexpr unsigned num_threads() { return Size; }
  static LOCKSTEP_BUILTIN unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static LOCKSTEP_BUILTIN unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  static LOCKSTEP_BUILTIN unsigned meta_group_size() { return thread_block().size() / Size; }
  static LOCKSTEP_BUILTIN void sync() {
    __syncwarp();
    if (__lockstep_lane() == 0) {
      __threadfence_block();
      const unsigned all = (atomicAdd(&meeting().arrivals, 1u) / (Size / 32) + 1) * (Size / 32);
      while (atomicAdd(&meeting().arrivals, 0u) < all) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }
  /// Takes `value` from one lane of each warp, and combines those of the warps in a range.
  template <class T, class Operator>
  static LOCKSTEP_BUILTIN T __across_warps(T value, unsigned lane, unsigned first, unsigned end,
                                           Operator combine) {
    static_assert(sizeof(T) <= sizeof meeting().values[0], "a tile passes up to 32 bytes");
    if (__lockstep_lane() == lane) *(T*)meeting().values[thread_rank() / 32] = value;
    sync();
    value = *(T*)meeting().values[first];
    for (unsigned warp = first + 1; warp < end; ++warp)
      value = combine(value, *(T*)meeting().values[warp]);
    sync();
    return value;
  }
  template <class T>
  static LOCKSTEP_BUILTIN T shfl(T value, unsigned rank) {
    return __across_warps(value, rank % 32, rank % Size / 32, 0, [](T a, T) { return a; });
  }
  static LOCKSTEP_BUILTIN int any(int predicate) {
    return __across_warps(__any_sync(~0u, predicate), 0, 0, Size / 32,
                          [](int a, int b) { return a | b; });
  }
  static LOCKSTEP_BUILTIN int all(int predicate) { return !any(!predicate); }
};

template <unsigned Size>
LOCKSTEP_BUILTIN thread_block_tile<Size> tiled_partition(const thread_group& parent) {
  if constexpr (Size > 32) {
    return thread_block_tile<Size>(parent);
  } else {
    return tiled_partition(parent, Size);
  }
}
/// The emulator's tiles bring their own.
template <unsigned... Sizes>
struct block_tile_memory {};
template <unsigned... Sizes>
LOCKSTEP_BUILTIN thread_block this_thread_block(block_tile_memory<Sizes...>&) {
  return {};
}
LOCKSTEP_BUILTIN thread_block_tile<1> this_thread() { return tiled_partition<1>(thread_block()); }

template <class Group>
LOCKSTEP_BUILTIN void sync(const Group& group) {
  group.sync();
}

#define LOCKSTEP_OPERATOR(name, result)                              \
  template <class T>                                                 \
  struct name {                                                      \
    LOCKSTEP_BUILTIN T operator()(T a, T b) const { return result; } \
  };
LOCKSTEP_OPERATOR(plus, a + b)
LOCKSTEP_OPERATOR(less, b < a ? b : a)
LOCKSTEP_OPERATOR(greater, a < b ? b : a)
LOCKSTEP_OPERATOR(bit_and, a& b)
LOCKSTEP_OPERATOR(bit_or, a | b)
LOCKSTEP_OPERATOR(bit_xor, a ^ b)

template <class T, class Operator = plus<T>>
LOCKSTEP_BUILTIN T inclusive_scan(const coalesced_group& group, T value, Operator combine = {}) {
  for (unsigned reach = 1; reach < group.size(); reach *= 2) {
    const T before = group.shfl_up(value, reach);
    if (group.thread_rank() >= reach) value = combine(before, value);
  }
  return value;
}
template <class T, class Operator = plus<T>>
LOCKSTEP_BUILTIN T exclusive_scan(const coalesced_group& group, T value, Operator combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : before;
}
template <class T, class Operator>
LOCKSTEP_BUILTIN T reduce(const coalesced_group& group, T value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned Size, class Parent, class T, class Operator>
  requires(Size > 32)
LOCKSTEP_BUILTIN T reduce(const thread_block_tile<Size, Parent>& tile, T value, Operator combine) {
  return tile.__across_warps(reduce(coalesced_group(~0u), value, combine), 0, 0, Size / 32,
                             combine);
}
template <unsigned Size, class Parent, class T, class Operator = plus<T>>
  requires(Size > 32)
LOCKSTEP_BUILTIN T inclusive_scan(const thread_block_tile<Size, Parent>& tile, T value,
                                  Operator combine = {}) {
  const unsigned warp = tile.thread_rank() / 32;
  value = inclusive_scan(coalesced_group(~0u), value, combine);
  const T before = tile.__across_warps(value, 31, 0, warp, combine);
  return warp == 0 ? value : combine(before, value);
}

/// The group shares the copy out and makes it at once. wait() then orders it for them all.
template <class Group, class T>
LOCKSTEP_BUILTIN void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes / sizeof(T); i += group.size()) to[i] = from[i];
}
template <class Group>
LOCKSTEP_BUILTIN void wait(const Group& group) {
  group.sync();
}
template <unsigned Stage, class Group>
LOCKSTEP_BUILTIN void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
