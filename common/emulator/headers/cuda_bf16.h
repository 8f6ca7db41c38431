// bfloat16: a float's 8 bits of exponent, and 8 of digits.
#pragma once
#pragma clang system_header
#include "cuda_fp16.h"

LOCKSTEP_NARROW_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162, __lockstep_bfloat16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
