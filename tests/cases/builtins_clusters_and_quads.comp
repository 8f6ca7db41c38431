#version 450
// GLSL's clustered and quad functions, and shuffles of floats.
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Report { int report[]; };

// report[0] counts the checks that failed, and report[1] is the line of the first.
#define CHECK(condition) \
  if (!(condition) && atomicAdd(report[0], 1) == 0) report[1] = __LINE__
#define VALUE(T, k) T(ivec3((k) * 7 % 5, (k) % 3, (k) % 4) - ivec3(2, -1, 5))

#define CLUSTER(T, name, size, combined)                         \
  {                                                              \
    T whole = VALUE(T, id / size * size);                        \
    for (uint k = 1; k < size; ++k) {                            \
      T x = VALUE(T, id / size * size + k);                      \
      whole = combined;                                          \
    }                                                            \
    CHECK(subgroupClustered##name(VALUE(T, id), size) == whole); \
  }

#define NUMBERS(T, size)                                            \
  CLUSTER(T, Add, size, whole + x) CLUSTER(T, Mul, size, whole * x) \
  CLUSTER(T, Min, size, min(whole, x)) CLUSTER(T, Max, size, max(whole, x))

#define BITWISE(T, size)                                           \
  CLUSTER(T, And, size, whole & x) CLUSTER(T, Or, size, whole | x) \
  CLUSTER(T, Xor, size, whole ^ x)

#define MOVES(T)                                                                              \
  {                                                                                           \
    T own = VALUE(T, id), up = subgroupShuffleUp(own, 1), down = subgroupShuffleDown(own, 1); \
    CHECK(subgroupQuadBroadcast(own, 2) == VALUE(T, id / 4 * 4 + 2));                         \
    CHECK(subgroupQuadSwapHorizontal(own) == VALUE(T, id ^ 1));                               \
    CHECK(subgroupQuadSwapVertical(own) == VALUE(T, id ^ 2));                                 \
    CHECK(subgroupQuadSwapDiagonal(own) == VALUE(T, id ^ 3));                                 \
    CHECK(subgroupShuffle(own, gl_SubgroupInvocationID ^ 6) == VALUE(T, id ^ 6));             \
    CHECK(subgroupShuffleXor(own, 5) == VALUE(T, id ^ 5));                                    \
    CHECK(subgroupBroadcastFirst(own) == VALUE(T, id - gl_SubgroupInvocationID));             \
    CHECK(id % 8 == 0 || up == VALUE(T, id - 1));                                             \
    CHECK(id % 8 == 7 || down == VALUE(T, id + 1));                                           \
  }

void main() {
  uint id = gl_LocalInvocationIndex;
  NUMBERS(int, 1)
  NUMBERS(ivec3, 4)
  NUMBERS(uvec2, 8)
  NUMBERS(vec3, 2)
  NUMBERS(dvec2, 8)
  BITWISE(ivec3, 2)
  BITWISE(uint, 8)
  CLUSTER(bool, And, 4, whole && x)
  CLUSTER(bool, Or, 2, whole || x)
  CLUSTER(bool, Xor, 8, whole != x)
  MOVES(int)
  MOVES(vec3)
  MOVES(dvec2)
  MOVES(bool)
  if (id % 2 == 1) {
    CHECK(subgroupClusteredAdd(id, 4) == id / 4 * 8 + 4);
  }
}
// launch: --groups 2 --group-size 64 --arg i32[2]:zeros
// expect: clean
// result: 0 0 0
