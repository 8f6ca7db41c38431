// <stddef.h> for device code. Both compilers define size_t and ptrdiff_t themselves.
#pragma once
#ifndef NULL
#define NULL nullptr
#endif
// glibc's headers declare these, and many kernels count on it.
typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
namespace std {
using ::ptrdiff_t;
using ::size_t;
}  // namespace std
