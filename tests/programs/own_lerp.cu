// Programs for nvcc's C++17 define a `lerp`, which C++20 has too.
// expect: clean
// prints: 2.5 2.5
#include <math.h>
#include <sm_61_intrinsics.h>

inline __host__ __device__ float lerp(float a, float b, float t) { return a + t * (b - a); }

int main() { printf("%g %g\n", lerp(2, 3, 0.5f), std::lerp(2.0, 3.0, 0.5)); }
