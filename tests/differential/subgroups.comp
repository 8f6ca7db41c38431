#version 450
// GLSL's subgroup functions, for subgroups of 8.
// launch: --groups 2 --group-size 32 --arg u32[128]:random --arg f64[56320]:zeros
// tolerance: 0
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Results { dvec4 results[]; };

const uint kSlots = 220;
uint next = gl_GlobalInvocationID.x * kSlots;
dvec4 widen(double x) { return dvec4(x, 0, 0, 0); }
dvec4 widen(dvec2 x) { return dvec4(x, 0, 0); }
dvec4 widen(dvec3 x) { return dvec4(x, 0); }
dvec4 widen(dvec4 x) { return x; }
#define PUT(x) results[next++] = widen(x)

#define SCANS(name, x) \
  PUT(subgroup##name(x)); PUT(subgroupInclusive##name(x)); PUT(subgroupExclusive##name(x));

#define NUMBERS(T)                                                               \
  {                                                                              \
    T x = T(numbers);                                                            \
    SCANS(Add, x) SCANS(Mul, T((numbers & 3) + 1)) SCANS(Min, x) SCANS(Max, x)   \
    PUT(subgroupBroadcast(x, 3));                                                \
    PUT(int(subgroupAllEqual(x))); PUT(int(subgroupAllEqual(T(gl_SubgroupID)))); \
  }

// Only integers: with floats, subgroupBroadcastFirst can crash lavapipe 22.3.
#define SHUFFLES(T)                                                                   \
  {                                                                                   \
    T x = T(numbers), up = subgroupShuffleUp(x, 2), down = subgroupShuffleDown(x, 3); \
    PUT(lane >= 2 ? up : x); PUT(lane < 5 ? down : x);                                \
    PUT(subgroupShuffle(x, inputs[id] % 8)); PUT(subgroupShuffleXor(x, 5));           \
    PUT(subgroupBroadcastFirst(x));                                                   \
  }

#define BITWISE(T) \
  SCANS(And, T(numbers)) SCANS(Or, T(numbers)) SCANS(Xor, T(numbers))

void main() {
  uint id = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
  ivec3 numbers = ivec3(inputs[id], inputs[id + 9], inputs[id + 17]) - 128;
  bool odd = inputs[id] % 2 == 1;
  NUMBERS(int) NUMBERS(uvec2) NUMBERS(float) NUMBERS(vec3) NUMBERS(double)
  BITWISE(ivec3) BITWISE(uint) SHUFFLES(int) SHUFFLES(uvec3)
  PUT(ivec3(subgroupAnd(odd), subgroupOr(odd), subgroupXor(odd)));
  PUT(ivec3(subgroupInclusiveAnd(odd), subgroupInclusiveOr(odd), subgroupInclusiveXor(odd)));
  PUT(ivec3(subgroupExclusiveAnd(odd), subgroupExclusiveOr(odd), subgroupExclusiveXor(odd)));
  PUT(ivec4(subgroupAll(odd), subgroupAny(odd), subgroupElect(), subgroupShuffleXor(odd, 1)));
  PUT(uvec4(gl_SubgroupSize, gl_NumSubgroups, gl_SubgroupID, lane));
  PUT(gl_SubgroupEqMask); PUT(gl_SubgroupLtMask); PUT(gl_SubgroupLeMask);
  PUT(gl_SubgroupGeMask); PUT(gl_SubgroupGtMask);
  uvec4 votes = subgroupBallot(odd || lane == 4);
  PUT(votes); PUT(int(subgroupInverseBallot(votes)));
  PUT(int(subgroupBallotBitExtract(votes, 7 - lane)));
  PUT(subgroupBallotBitCount(votes)); PUT(subgroupBallotInclusiveBitCount(votes));
  PUT(subgroupBallotExclusiveBitCount(votes)); PUT(subgroupBallotFindLSB(votes));
  PUT(subgroupBallotFindMSB(votes));
  subgroupMemoryBarrier();
  subgroupBarrier();
  if (odd) {
    SCANS(Add, numbers) PUT(subgroupBallot(true)); PUT(int(subgroupElect()));
  } else {
    SCANS(Max, numbers) PUT(subgroupBallot(true)); PUT(subgroupBroadcastFirst(numbers));
  }
  int total = 0;
  for (uint turn = 0; turn < inputs[id] % 5; ++turn) total += subgroupAdd(numbers.x);
  PUT(total);
}
