// A name that the packaged library lacks.
#include <cuda/std/type_traits>

int main() { return cuda::std::of_a_later_version; }  // compile-error: newer than the emulator's
