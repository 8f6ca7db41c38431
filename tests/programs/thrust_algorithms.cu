// Thrust's own kernels, and CUB's under them, against the standard library.
// expect: clean
// prints: all right
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <numeric>

int main() {
  thrust::host_vector<int> expected(6000);
  for (int i = 0; i < 6000; ++i) expected[i] = i * 7919 % 1009;
  thrust::device_vector<int> values = expected;
  assert(thrust::reduce(values.begin(), values.end()) == std::accumulate(expected.begin(), expected.end(), 0));
  thrust::sort(values.begin(), values.end());
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  std::sort(expected.begin(), expected.end());
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  assert(thrust::host_vector<int>(values) == expected);
  puts("all right");
}
