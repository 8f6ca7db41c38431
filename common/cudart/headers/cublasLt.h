// cuBLASLt.
#pragma once
#include <cublas_v2.h>

#include "cublas_lt_api.h"

inline cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return cublasCreate(handle); }
inline cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return cublasDestroy(handle); }
