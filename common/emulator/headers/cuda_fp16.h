// Half precision: 5 bits of exponent and 11 of digits.
#pragma once
#pragma clang system_header
#include "cuda_narrow.cuh"

LOCKSTEP_NARROW_FLOAT(__half, __half2, half, half2, __lockstep_binary16)
typedef __half half;
typedef __half2 half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
