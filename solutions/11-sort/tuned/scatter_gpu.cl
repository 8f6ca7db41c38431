// The last launch in a pass of a radix sort shaped for a GPU, after count_gpu.cl and places_gpu.cl.
// It differs from the lesson's scatter in two ways:
//
// - Digits have 8 bits, so there are four passes. Counters for each work-item would not fit, so a
//   team of 16 shares them. A team is only a way of numbering: it needs no sub-group.
// - A work-group sorts its tile in local memory before it writes, so that neighbouring work-items
//   write keys of one digit to neighbouring places.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 16  // Keys for each work-item: a multiple of 4.
#endif

#define RADIX 256
#define TILE (GROUP_SIZE * ITEMS)
#define TEAM 16
#define TEAMS (GROUP_SIZE / TEAM)

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void scatter_gpu(
    __global const uint* restrict keys, __global const uint* restrict spans,
    __global const uint* restrict places, __global uint* restrict sorted, uint n, uint shift) {
  // First a counter for each team and digit, and then the sorted tile. Using the space twice lets
  // twice as many work-groups run at once.
  __local uint table[TILE < TEAMS * RADIX ? TEAMS * RADIX : TILE];
  // From a key's place in the sorted tile to its place in `sorted`, for each digit.
  __local uint moves[RADIX];
  const uint t = get_local_id(0);
  const uint member = t % TEAM;
  const uint counters = t / TEAM * RADIX;
  const uint tile = get_group_id(0);
  const uint left = n - tile * TILE;

  // A team takes ITEMS neighbouring rows of 16 keys. That coalesces, and the keys' order is still
  // easy to follow: by team, then by row, then by member. The last tile is filled up with the
  // largest key, which stays at the end.
  uint own[ITEMS];
#pragma unroll
  for (uint row = 0; row < ITEMS; ++row) {
    const uint i = (t / TEAM * ITEMS + row) * TEAM + member;
    own[row] = i < left ? keys[tile * TILE + i] : 0xffffffff;
  }
  for (uint i = t; i < TEAMS * RADIX; i += GROUP_SIZE) table[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A key's rank is how many keys with its digit come before it in its team. What an atomic returns
  // would not be stable, since members arrive in any order. So the count is the counter's high
  // half, and each member also signs the low half with a bit of its own. When all have signed, it
  // takes away from the count itself and the later members who did. Then it rubs out its bit.
  uint ranks[ITEMS];
#pragma unroll
  for (uint row = 0; row < ITEMS; ++row) {
    const uint counter = counters + (own[row] >> shift) % RADIX;
    atomic_add(&table[counter], 1u << TEAM | 1u << member);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint seen = table[counter];
    ranks[row] = (seen >> TEAM) - popcount((seen & 0xffff) >> member);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row != ITEMS - 1) atomic_sub(&table[counter], 1u << member);
  }

  // A scan over the teams turns each count into the place where those keys start in the tile.
  for (uint digit = t; digit < RADIX; digit += GROUP_SIZE) {
    uint place = spans[tile * RADIX + digit] >> 16;
    moves[digit] = places[tile * RADIX + digit] - place;
#pragma unroll
    for (uint team = 0; team < TEAMS; ++team) {
      const uint count = table[team * RADIX + digit] >> TEAM;
      table[team * RADIX + digit] = place;
      place += count;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint row = 0; row < ITEMS; ++row) {
    ranks[row] += table[counters + (own[row] >> shift) % RADIX];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint row = 0; row < ITEMS; ++row) table[ranks[row]] = own[row];
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (uint row = 0; row < ITEMS; ++row) {
    const uint i = row * GROUP_SIZE + t;
    const uint key = table[i];
    const uint place = i + moves[(key >> shift) % RADIX];
    if (i < left) sorted[place] = key;
  }
}
