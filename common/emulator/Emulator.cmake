# libclc must come from the same release as clang, so the release is fixed.
find_program(LOCKSTEP_LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(what includedir libdir)
  execute_process(COMMAND "${LOCKSTEP_LLVM_CONFIG}" --${what}
    OUTPUT_VARIABLE llvm_${what} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(LOCKSTEP_LLVM NAMES LLVM-19 LLVM HINTS "${llvm_libdir}" REQUIRED)
find_file(LOCKSTEP_LIBCLC nvptx64--nvidiacl.bc
  PATHS "${llvm_libdir}/clc" /usr/lib/clc /usr/lib64/clc /usr/share/clc REQUIRED)

lockstep_add_component(emulator PUBLIC lockstep_inspect lockstep_spirv PRIVATE "${LOCKSTEP_LLVM}")
target_include_directories(lockstep_emulator SYSTEM PRIVATE "${llvm_includedir}")
target_compile_definitions(lockstep_emulator PRIVATE LOCKSTEP_LIBCLC="${LOCKSTEP_LIBCLC}")

# One translation unit a folder, so that only those that need LLVM pay for its headers.
set_target_properties(lockstep_emulator PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(group front spirv rewrite runtime)
  file(GLOB members "${CMAKE_CURRENT_LIST_DIR}/${group}/*.cpp")
  set_source_files_properties(${members} PROPERTIES UNITY_GROUP ${group})
endforeach()

file(GLOB headers CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/headers/*.*h")
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  configure_file("${header}" "${LOCKSTEP_SHARE}/emulator/${name}" COPYONLY)
endforeach()
foreach(name cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h)
  file(CONFIGURE OUTPUT "${LOCKSTEP_SHARE}/emulator/${name}" CONTENT "#include <cuda_groups.cuh>\n")
endforeach()

# The scheduler runs between every two barriers, and is worth a longer compile.
set_source_files_properties(
  "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/lockstep_emulator.dir/Unity/unity_runtime_cxx.cxx"
  PROPERTIES COMPILE_OPTIONS -O2)
