#version 450
#extension GL_EXT_control_flow_attributes : require
// The last launch in a pass of a radix sort shaped for a GPU, after count_gpu.comp and
// places_gpu.comp. It differs from the lesson's scatter in two ways:
//
// - Digits have 8 bits, so there are four passes. Counters for each invocation would not fit, so a
//   team of 16 shares them. A team is only a way of numbering: subgroups may have any size.
// - A workgroup sorts its tile in shared memory before it writes, so that neighbouring invocations
//   write keys of one digit to neighbouring places.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 16  // Keys for each invocation: a multiple of 4.
#endif

const uint kRadix = 256;
const uint kTile = GROUP_SIZE * ITEMS;
const uint kTeam = 16;
const uint kTeams = GROUP_SIZE / kTeam;

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 1) readonly buffer Spans { uint spans[]; };
layout(std430, binding = 2) readonly buffer Places { uint places[]; };
layout(std430, binding = 3) writeonly buffer Sorted { uint sorted[]; };
layout(push_constant) uniform Arguments { uint n; uint shift; };

// First a counter for each team and digit, and then the sorted tile. Using the space twice lets
// twice as many workgroups run at once.
shared uint table[max(kTeams * kRadix, kTile)];
// From a key's place in the sorted tile to its place in `sorted`, for each digit.
shared uint moves[kRadix];

uint digit_of(uint key) { return (key >> shift) % kRadix; }

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint member = t % kTeam;
  const uint counters = t / kTeam * kRadix;
  const uint tile = gl_WorkGroupID.x;
  const uint left = n - tile * kTile;

  // A team takes ITEMS neighbouring rows of 16 keys. That coalesces, and the keys' order is still
  // easy to follow: by team, then by row, then by member. The last tile is filled up with the
  // largest key, which stays at the end.
  uint own[ITEMS];
  [[unroll]] for (uint row = 0; row < ITEMS; ++row) {
    const uint i = (t / kTeam * ITEMS + row) * kTeam + member;
    own[row] = i < left ? keys[tile * kTile + i] : 0xffffffffu;
  }
  for (uint i = t; i < kTeams * kRadix; i += GROUP_SIZE) table[i] = 0;
  barrier();

  // A key's rank is how many keys with its digit come before it in its team. What an atomic returns
  // would not be stable, since members arrive in any order. So the count is the counter's high
  // half, and each member also signs the low half with a bit of its own. When all have signed, it
  // takes away from the count itself and the later members who did. Then it rubs out its bit.
  uint ranks[ITEMS];
  [[unroll]] for (uint row = 0; row < ITEMS; ++row) {
    const uint counter = counters + digit_of(own[row]);
    atomicAdd(table[counter], 1u << kTeam | 1u << member);
    barrier();
    const uint seen = table[counter];
    ranks[row] = (seen >> kTeam) - bitCount((seen & 0xffff) >> member);
    barrier();
    if (row != ITEMS - 1) atomicAnd(table[counter], ~(1u << member));
  }

  // A scan over the teams turns each count into the place where those keys start in the tile.
  for (uint digit = t; digit < kRadix; digit += GROUP_SIZE) {
    uint place = spans[tile * kRadix + digit] >> 16;
    moves[digit] = places[tile * kRadix + digit] - place;
    [[unroll]] for (uint team = 0; team < kTeams; ++team) {
      const uint count = table[team * kRadix + digit] >> kTeam;
      table[team * kRadix + digit] = place;
      place += count;
    }
  }
  barrier();

  [[unroll]] for (uint row = 0; row < ITEMS; ++row) {
    ranks[row] += table[counters + digit_of(own[row])];
  }
  barrier();

  [[unroll]] for (uint row = 0; row < ITEMS; ++row) table[ranks[row]] = own[row];
  barrier();

  [[unroll]] for (uint row = 0; row < ITEMS; ++row) {
    const uint i = row * GROUP_SIZE + t;
    const uint key = table[i];
    const uint place = i + moves[digit_of(key)];
    if (i < left) sorted[place] = key;
  }
}
