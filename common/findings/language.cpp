#include "findings/language.hpp"

#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::array kVocabularies{
    Vocabulary{
        .id = "opencl",
        .title = "OpenCL",
        .extension = ".cl",
        .thread = "work-item",
        .group = "work-group",
        .warp = "sub-group",
        .shared_memory = "local memory",
        .global_memory = "global memory",
        .barrier = "barrier(CLK_LOCAL_MEM_FENCE)",
        .global_barrier = "barrier(CLK_GLOBAL_MEM_FENCE)",
        .warp_barrier = "sub_group_barrier()",
        .fence = "mem_fence(CLK_GLOBAL_MEM_FENCE)",
        .atomic_add = "atomic_add",
        .global_index = "get_global_id(0)",
        .shared_keyword = "local",
    },
    Vocabulary{
        .id = "cuda",
        .title = "CUDA",
        .extension = ".cu",
        .thread = "thread",
        .group = "block",
        .warp = "warp",
        .shared_memory = "shared memory",
        .global_memory = "global memory",
        .barrier = "__syncthreads()",
        .global_barrier = "__syncthreads()",
        .warp_barrier = "__syncwarp()",
        .fence = "__threadfence()",
        .atomic_add = "atomicAdd",
        .global_index = "blockIdx.x * blockDim.x + threadIdx.x",
        .shared_keyword = "__shared__",
    },
    Vocabulary{
        .id = "vulkan",
        .title = "Vulkan",
        .extension = ".comp",
        .thread = "invocation",
        .group = "workgroup",
        .warp = "subgroup",
        .shared_memory = "shared memory",
        .global_memory = "buffer memory",
        .barrier = "barrier()",
        .global_barrier = "memoryBarrierBuffer() followed by barrier()",
        .warp_barrier = "subgroupBarrier()",
        .fence = "memoryBarrierBuffer()",
        .atomic_add = "atomicAdd",
        .global_index = "gl_GlobalInvocationID.x",
        .shared_keyword = "shared",
    },
};

std::optional<Backend> backend_where(std::string_view Vocabulary::* field, std::string_view value) {
  for (const Backend backend : kBackends) {
    if (words(backend).*field == lowercase(value)) return backend;
  }
  return std::nullopt;
}

}  // namespace

const Vocabulary& words(Backend backend) {
  return kVocabularies.at(static_cast<std::size_t>(backend));
}

std::optional<Backend> backend_named(std::string_view id) {
  return backend_where(&Vocabulary::id, id);
}

std::optional<Backend> backend_of_extension(std::string_view extension) {
  return backend_where(&Vocabulary::extension, extension);
}

std::string_view program_file_name(Backend backend) {
  constexpr std::array<std::string_view, 3> kNames{"opencl.cpp", "cuda.cu", "vulkan.cpp"};
  return kNames.at(static_cast<std::size_t>(backend));
}

std::optional<Backend> backend_of_file(std::string_view name) {
  for (const Backend backend : kBackends) {
    if (name == program_file_name(backend)) return backend;
  }
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || dot == 0) return std::nullopt;
  return backend_of_extension(name.substr(dot));
}

}  // namespace lockstep
