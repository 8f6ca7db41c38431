# libclc must come from the same release as clang, so the release is fixed.
find_program(LOCKSTEP_LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(what includedir libdir)
  execute_process(COMMAND "${LOCKSTEP_LLVM_CONFIG}" --${what}
    OUTPUT_VARIABLE llvm_${what} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(LOCKSTEP_LLVM NAMES LLVM-19 LLVM HINTS "${llvm_libdir}" REQUIRED)
find_file(LOCKSTEP_LIBCLC nvptx64--nvidiacl.bc
  PATHS "${llvm_libdir}/clc" /usr/lib/clc /usr/lib64/clc /usr/share/clc REQUIRED)
