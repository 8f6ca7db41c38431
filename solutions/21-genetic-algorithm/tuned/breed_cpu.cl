// A whole generation in one launch, shaped for a processor. Each work-item breeds `each` children,
// and its inner loops run across them, not along one chromosome. The compiler can then give each
// child a lane of a vector, and the parents' row of genes stays in the cache while it is wanted.
// Every child draws the same numbers as in the lesson's kernels.
//
// The host defines MOST_EACH, which `each` does not exceed.

#define EACH_CHILD(k) _Pragma("clang loop vectorize_width(16)") for (size_t k = 0; k < count; ++k)

// The children's generators, as a struct of arrays. The padding keeps the arrays from being a
// multiple of 4 KiB apart, which would make them compete for the same places in the cache.
typedef struct {
  uint x[MOST_EACH + 16], y[MOST_EACH + 16], z[MOST_EACH + 16], w[MOST_EACH + 16];
} Generators;

uint tausworthe(uint z, int s1, int s2, int s3, uint mask) {
  return ((z & mask) << s3) ^ (((z << s1) ^ z) >> s2);
}

__attribute__((always_inline)) uint draw(Generators* all, size_t k) {
  all->x[k] = tausworthe(all->x[k], 13, 19, 12, 0xFFFFFFFEu);
  all->y[k] = tausworthe(all->y[k], 2, 25, 4, 0xFFFFFFF8u);
  all->z[k] = tausworthe(all->z[k], 3, 11, 17, 0xFFFFFFF0u);
  all->w[k] = 1664525u * all->w[k] + 1013904223u;
  return all->x[k] ^ all->y[k] ^ all->z[k] ^ all->w[k];
}

float fraction(uint word) { return (int)(word >> 8) * (1.0f / 16777216); }

// The census of the adults.
void record(__global const float* costs, uint n, __global float* best, __global float* mean) {
  float16 lows = costs[0], sums = 0.0f;
  for (size_t v = 0; v < n / 16; ++v) {
    lows = fmin(lows, vload16(v, costs));
    sums += vload16(v, costs);
  }
  float low = costs[0], sum = 0.0f;
  for (int lane = 0; lane < 16; ++lane) {
    low = fmin(low, ((float*)&lows)[lane]);
    sum += ((float*)&sums)[lane];
  }
  for (size_t i = n / 16 * 16; i < n; ++i) {
    low = fmin(low, costs[i]);
    sum += costs[i];
  }
  *best = low;
  *mean = sum / n;
}

__kernel void breed_cpu(__global const float* restrict genes, __global const float* restrict costs,
                        __global uint* restrict states, __global float* restrict children,
                        __global float* restrict child_costs, __global float* best,
                        __global float* mean, uint n, uint gene_count, uint each, uint generation,
                        uint rivals, float rate, float reach, float ripple) {
  const size_t first = get_global_id(0) * each;
  const size_t count = min((size_t)each, n - first);
  if (first == 0) record(costs, n, best + generation, mean + generation);

  Generators all;
  __global uint* words = states + 4 * first;
  EACH_CHILD(k) {
    all.x[k] = words[4 * k];
    all.y[k] = words[4 * k + 1];
    all.z[k] = words[4 * k + 2];
    all.w[k] = words[4 * k + 3];
  }

  int parents[2][MOST_EACH + 16];
  for (uint parent = 0; parent < 2; ++parent) {
    EACH_CHILD(k) parents[parent][k] = (ulong)draw(&all, k) * n >> 32;
    for (uint round = 1; round < rivals; ++round) {
      EACH_CHILD(k) {
        const int winner = parents[parent][k];
        const int rival = (ulong)draw(&all, k) * n >> 32;
        parents[parent][k] = costs[rival] < costs[winner] ? rival : winner;
      }
    }
  }

  int givers[MOST_EACH + 16];
  for (size_t g = 0; g < gene_count; ++g) {
    __global const float* row = genes + g * n;
    __global float* child_row = children + g * n + first;
    EACH_CHILD(k) {
      const int mother = parents[0][k], father = parents[1][k];
      givers[k] = draw(&all, k) < 0x80000000u ? mother : father;
    }
    // The loads are scattered, and a vector gather is seldom faster than plain ones.
#pragma clang loop vectorize(disable) unroll_count(8)
    for (size_t k = 0; k < count; ++k) child_row[k] = row[givers[k]];
  }

  // Mutation and evaluation share one pass.
  EACH_CHILD(k) child_costs[first + k] = 0.0f;
  for (size_t g = 0; g < gene_count; ++g) {
    __global float* child_row = children + g * n + first;
    EACH_CHILD(k) {
      const float chance = fraction(draw(&all, k));
      const float shift = reach * (2 * fraction(draw(&all, k)) - 1);
      const float x = child_row[k] + (chance < rate ? shift : 0.0f);
      // Adding and removing 1.5 * 2^23 rounds to a whole number.
      const float off = x - ((x + 12582912.0f) - 12582912.0f);
      child_row[k] = x;
      child_costs[first + k] += x * x + ripple * off * off;
    }
  }

  EACH_CHILD(k) {
    words[4 * k] = all.x[k];
    words[4 * k + 1] = all.y[k];
    words[4 * k + 2] = all.z[k];
    words[4 * k + 3] = all.w[k];
  }
}
