// Causal attention shaped for a processor. Each lane of a vector is one query, with a running
// softmax of its own, so nothing is ever added across a vector. A work-item takes 32 queries, in
// two vectors, and goes through the keys in tiles of 32 that stay in the cache. Both products keep
// BLOCK x 2 sums in registers, as lesson 13's does.
//
// The host defines HEAD_SIZE and BLOCK, which divides it and 32. Launch work-groups of one
// work-item: x counts the tiles of queries, and y the heads.
#define TILE 32

// exp(x) for x <= 0, as a power of two times the series of what is left. The built-in function
// is a call for each vector on some drivers.
float16 exp_of_negative(float16 x) {
  const float16 bounded = x < -88.0f ? -88.0f : x;
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the lowest bits. The 127 makes
  // those bits a float's exponent. At -88 they are zero, and so is the result.
  const float16 shifted = fma(bounded, M_LOG2E_F, 12583039.0f);
  const float16 rest = fma(shifted - 12583039.0f, -M_LN2_F, bounded);
  float16 series = fma(rest, 1.0f / 720, 1.0f / 120);
  series = fma(series, rest, 1.0f / 24);
  series = fma(series, rest, 1.0f / 6);
  series = fma(series, rest, 0.5f);
  series = fma(series, rest, 1.0f);
  return fma(series, rest, 1.0f) * as_float16(as_uint16(shifted) << 23);
}

// sums[i] += the sum over n of factors[i][n * stride] * vectors[n], for both halves of the tile.
__attribute__((always_inline)) void add_products(float16 sums[][2], __global const float** factors,
                                                 size_t stride, float16 vectors[][2],
                                                 size_t count) {
  float16 held[BLOCK][2];
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) held[i][0] = sums[i][0], held[i][1] = sums[i][1];
  for (size_t n = 0; n < count; ++n) {
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
      const float16 factor = factors[i][n * stride];
      held[i][0] = fma(factor, vectors[n][0], held[i][0]);
      held[i][1] = fma(factor, vectors[n][1], held[i][1]);
    }
  }
#pragma unroll
  for (int i = 0; i < BLOCK; ++i) sums[i][0] = held[i][0], sums[i][1] = held[i][1];
}

__kernel void attend_cpu(__global const float* restrict q, __global const float* restrict k,
                         __global const float* restrict v, __global float* restrict o, uint tokens,
                         float scale) {
  const size_t first = get_global_id(0) * TILE;
  const size_t head = get_global_id(1) * tokens * HEAD_SIZE;
  const size_t last = tokens - 1;
  const int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

  // The queries and their results are transposed. Spare lanes repeat the last query.
  float16 own[HEAD_SIZE][2], blended[HEAD_SIZE][2], scores[TILE][2];
  for (size_t i = 0; i < TILE; ++i) {
    __global const float* row = q + head + min(first + i, last) * HEAD_SIZE;
    for (size_t d = 0; d < HEAD_SIZE; ++d) ((float*)own)[d * TILE + i] = row[d] * scale;
  }
  for (size_t d = 0; d < HEAD_SIZE; ++d) blended[d][0] = blended[d][1] = 0.0f;
  float16 largest[2] = {(float16)(-FLT_MAX), (float16)(-FLT_MAX)};
  float16 sum[2] = {(float16)(0.0f), (float16)(0.0f)};

  for (size_t start = 0; start <= first; start += TILE) {
    const size_t keys = min((size_t)TILE, tokens - start);
    __global const float* factors[BLOCK];
    for (size_t j = 0; j < keys; j += BLOCK) {
#pragma unroll
      for (int i = 0; i < BLOCK; ++i) {
        factors[i] = k + head + min(start + j + i, last) * HEAD_SIZE;
        scores[j + i][0] = scores[j + i][1] = 0.0f;
      }
      add_products(scores + j, factors, 1, own, HEAD_SIZE);
    }

    for (int h = 0; h < 2; ++h) {
      // Only the tile on the diagonal has anything to mask.
      if (start == first) {
        for (int j = 0; j < (int)keys; ++j)
          scores[j][h] = lanes + 16 * h < j ? -INFINITY : scores[j][h];
      }
      float16 raised = largest[h];
      for (size_t j = 0; j < keys; ++j) raised = scores[j][h] > raised ? scores[j][h] : raised;
      const float16 shrink = exp_of_negative(largest[h] - raised);
      largest[h] = raised;
      float16 total = sum[h] * shrink;
      for (size_t j = 0; j < keys; ++j)
        total += scores[j][h] = exp_of_negative(scores[j][h] - raised);
      sum[h] = total;
      for (size_t d = 0; d < HEAD_SIZE; ++d) blended[d][h] *= shrink;
    }

    for (size_t d = 0; d < HEAD_SIZE; d += BLOCK) {
#pragma unroll
      for (int i = 0; i < BLOCK; ++i) factors[i] = v + head + start * HEAD_SIZE + d + i;
      add_products(blended + d, factors, HEAD_SIZE, scores, keys);
    }
  }

  for (size_t d = 0; d < HEAD_SIZE; ++d) blended[d][0] /= sum[0], blended[d][1] /= sum[1];
  for (size_t i = 0; i < min((size_t)TILE, tokens - first); ++i) {
    __global float* row = o + head + (first + i) * HEAD_SIZE;
    for (size_t d = 0; d < HEAD_SIZE; ++d) row[d] = ((float*)blended)[d * TILE + i];
  }
}
