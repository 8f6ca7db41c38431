# Each peer is a module of its own, built if its library is there and loaded if it can be.
function(lockstep_add_peer name version)
  add_library(lockstep_peer_${name} MODULE ${ARGN})
  target_include_directories(lockstep_peer_${name} PRIVATE ..)
  target_compile_definitions(lockstep_peer_${name} PRIVATE LOCKSTEP_PEER_VERSION="${version}")
  add_dependencies(lockstep-bench lockstep_peer_${name})
endfunction()

function(lockstep_add_opencl_peer name version source)
  lockstep_add_peer(opencl_${name} "${version}" ${source} opencl_peer.cpp)
  lockstep_configure_target(lockstep_peer_opencl_${name})
  target_compile_definitions(lockstep_peer_opencl_${name} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(lockstep_peer_opencl_${name} PRIVATE OpenCL::OpenCL ${ARGN})
endfunction()

find_package(OpenCL REQUIRED)
pkg_check_modules(clblast IMPORTED_TARGET clblast)
if(clblast_FOUND)
  lockstep_add_opencl_peer(clblast "${clblast_VERSION}" clblast.cpp
    PkgConfig::clblast nlohmann_json::nlohmann_json)
endif()

pkg_check_modules(clfft IMPORTED_TARGET clFFT)
if(clfft_FOUND)
  lockstep_add_opencl_peer(clfft "${clfft_VERSION}" clfft.cpp PkgConfig::clfft)
endif()

find_package(Boost CONFIG QUIET)
if(Boost_FOUND)
  lockstep_add_opencl_peer(boost "${Boost_VERSION}" boost_compute.cpp Boost::headers)
endif()

find_file(LOCKSTEP_VIENNACL viennacl/version.hpp)
if(LOCKSTEP_VIENNACL)
  file(STRINGS "${LOCKSTEP_VIENNACL}" parts REGEX "^#define VIENNACL_.*_VERSION")
  list(TRANSFORM parts REPLACE "^.* " "")
  list(JOIN parts . version)
  lockstep_add_opencl_peer(viennacl "${version}" viennacl.cpp)
  # Its headers are not valid C++20.
  set_target_properties(lockstep_peer_opencl_viennacl PROPERTIES CXX_STANDARD 17)
endif()

option(LOCKSTEP_CUDA_PEERS "Build the rows for cuBLAS, CUB and Thrust if the CUDA Toolkit is there" ON)
if(LOCKSTEP_CUDA_PEERS)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(LOCKSTEP_CUDA_PEERS AND TARGET CUDA::cublas)
  lockstep_add_peer(cuda_cublas "${CUDAToolkit_VERSION}" cublas.cpp)
  lockstep_configure_target(lockstep_peer_cuda_cublas)
  target_link_libraries(lockstep_peer_cuda_cublas PRIVATE CUDA::cublas CUDA::cudart_static)
  set_target_properties(lockstep_peer_cuda_cublas PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

  # CUB picks its tuning by the architecture that it is compiled for.
  if(EXISTS /dev/nvidia0)
    set(architecture native)
  else()
    set(architecture sm_90)
  endif()
  set(LOCKSTEP_CUB_ARCHITECTURE ${architecture} CACHE STRING "nvcc's -arch for CUB's rows")
  foreach(name cub thrust)
    set(module "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/liblockstep_peer_cuda_${name}.so")
    add_custom_command(OUTPUT "${module}" DEPENDS ${name}.cu cuda_peer.hpp peer.hpp VERBATIM
      COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++20 -O1 -shared -Xcompiler -fPIC
        -arch=${LOCKSTEP_CUB_ARCHITECTURE} "-I${CMAKE_CURRENT_SOURCE_DIR}/.."
        "-DLOCKSTEP_PEER_VERSION=\"${CUDAToolkit_VERSION}\""
        "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu" -o "${module}")
    add_custom_target(lockstep_peer_cuda_${name} DEPENDS "${module}")
    add_dependencies(lockstep-bench lockstep_peer_cuda_${name})
  endforeach()
endif()
