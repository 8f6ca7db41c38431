// What the runtime itself provides of the driver API and NVRTC. cuda.h makes the rest from the
// runtime API.
#pragma once
#include "cuda_calls.h"

// NOLINTBEGIN: CUDA fixes these names.
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
typedef struct _nvrtcProgram* nvrtcProgram;
typedef enum nvrtcResult {
  NVRTC_SUCCESS,
  NVRTC_ERROR_OUT_OF_MEMORY,
  NVRTC_ERROR_PROGRAM_CREATION_FAILURE,
  NVRTC_ERROR_INVALID_INPUT,
  NVRTC_ERROR_INVALID_PROGRAM,
  NVRTC_ERROR_INVALID_OPTION,
  NVRTC_ERROR_COMPILATION,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE,
  NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
  NVRTC_ERROR_INTERNAL_ERROR
} nvrtcResult;

extern "C" {
/// Findings name this function, until it is given null.
void __lockstep_call_as(const char* function);
cudaError_t __lockstep_load_module(CUmodule* module, const char* image);
cudaError_t __lockstep_find_kernel(CUfunction* kernel, CUmodule module, const char* name);
cudaError_t __lockstep_find_variable(void** address, size_t* bytes, CUmodule module,
                                     const char* name);
/// Points `arguments` at the parts of a block that holds them all.
cudaError_t __lockstep_unpack(CUfunction kernel, char* block, void** arguments, size_t most);

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int count, const char* const* headers,
                               const char* const* header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* code);
}
// NOLINTEND
