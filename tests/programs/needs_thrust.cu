// A library that the emulator lacks is not the program's fault.
#include <thrust/device_vector.h>  // unsupported: thrust/device_vector.h

int main() { return thrust::device_vector<int>(1).empty(); }
