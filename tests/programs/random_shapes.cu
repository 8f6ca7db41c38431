// cuRAND's Sobol sequences are evenly spread, and its distributions have their moments.
// expect: clean
// prints: all right
#include <curand.h>
#include <curand_kernel.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <set>

constexpr int kPoints = 1024, kDimensions = 6;

template <class T>
T* managed(int count) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  return memory;
}

template <class T>
bool has_moments(const T* values, double mean, double variance, double tolerance) {
  cudaDeviceSynchronize();
  double sum = 0, squares = 0;
  for (int i = 0; i < kPoints; ++i) sum += values[i] - mean, squares += pow(values[i] - mean, 2);
  return fabs(sum / kPoints) < tolerance * sqrt(variance) && fabs(squares / kPoints / variance - 1) < 2 * tolerance;
}

__global__ void draw(unsigned* directions, unsigned scramble, unsigned* points, double* normals, unsigned* counts) {
  const int first = threadIdx.x * 32;
  curandStateScrambledSobol32 quasi, again;
  curand_init(directions, scramble, first, &quasi);
  again = quasi;
  curandState pseudo;
  curand_init(1, threadIdx.x, 0, &pseudo);
  for (int i = first; i < first + 32; ++i)
    points[i] = curand(&quasi), normals[i] = curand_normal_double(&again), counts[i] = curand_poisson(&pseudo, 3.5);
}

int main(int count, char** arguments) {
  const char* slip = count > 1 ? arguments[1] : "";
  unsigned *points = managed<unsigned>(kPoints * kDimensions), *counts = managed<unsigned>(kPoints);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
  curandSetQuasiRandomGeneratorDimensions(generator, kDimensions);
  if (!strcmp(slip, "seed")) curandSetPseudoRandomGeneratorSeed(generator, 1);  // [seed] bad-launch: has no seed
  if (!strcmp(slip, "count")) curandGenerate(generator, points, 7);  // [count] bad-launch: 7 for 6 dimensions
  curandGenerate(generator, points, kPoints * kDimensions);
  cudaDeviceSynchronize();
  // Dimensions whose polynomials have the degrees d and e put 2^(d + e - 2) points in each cell.
  const int degrees[kDimensions] = {1, 1, 2, 3, 3, 4};
  for (int a = 0; a < kDimensions; ++a) {
    for (int b = 0; b < a; ++b) {
      const int spare = degrees[a] + degrees[b] - 2;
      std::multiset<unsigned> cells;
      for (int i = 0; i < kPoints; ++i)
        cells.insert(points[a * kPoints + i] >> 29 | points[b * kPoints + i] >> (25 + spare) << 3);
      for (const unsigned cell : cells) assert(cells.count(cell) == 1u << spare);
    }
  }

  curandDirectionVectors32_t* vectors;
  unsigned *scrambles, *directions = managed<unsigned>(32), *own = managed<unsigned>(kPoints);
  curandGetDirectionVectors32(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetScrambleConstants32(&scrambles);
  memcpy(directions, vectors[4], sizeof vectors[4]);
  double* reals = managed<double>(kPoints);
  draw<<<1, kPoints / 32>>>(directions, scrambles[4], own, reals, counts);
  assert(has_moments(reals, 0, 1, 0.01) && has_moments(counts, 3.5, 3.5, 0.1));
  for (int i = 0; i < kPoints; ++i) {
    assert(own[i] == points[4 * kPoints + i]);
    assert(fabs(erfc(-reals[i] / sqrt(2.0)) / 2 - (own[i] + 0.5) * 0x1p-32) < 1e-12);
  }

  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64}) {
    const double tolerance = type == CURAND_RNG_PSEUDO_XORWOW ? 0.1 : 0.02;
    curandCreateGenerator(&generator, type);
    curandGeneratePoisson(generator, counts, kPoints, 5000);
    curandGenerateLogNormalDouble(generator, reals, kPoints, 1, 0.25);
    assert(has_moments(counts, 5000, 5000, tolerance));
    assert(has_moments(reals, exp(1 + 1.0 / 32), expm1(1.0 / 16) * exp(2 + 1.0 / 16), tolerance));
  }
  puts("all right");
}
