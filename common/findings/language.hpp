#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep {

/// An API together with its kernel language.
enum class Backend : std::uint8_t { opencl, cuda, vulkan };

inline constexpr std::array kBackends{Backend::opencl, Backend::cuda, Backend::vulkan};

/// What a language calls things, so that each message is in the reader's own words.
struct Vocabulary {
  std::string_view id;
  std::string_view title;
  std::string_view extension;
  std::string_view thread;
  std::string_view group;
  std::string_view warp;
  std::string_view shared_memory;
  std::string_view global_memory;
  std::string_view barrier;
  /// The barrier that also orders accesses to buffers.
  std::string_view global_barrier;
  std::string_view warp_barrier;
  std::string_view fence;
  std::string_view atomic_add;
  std::string_view global_index;
  /// What a variable is declared with, for a group to share it.
  std::string_view shared_keyword;
};

const Vocabulary& words(Backend backend);

/// From "opencl", "cuda" or "vulkan", in any letter case.
std::optional<Backend> backend_named(std::string_view id);
/// From ".cl", ".cu" or ".comp", in any letter case.
std::optional<Backend> backend_of_extension(std::string_view extension);

/// What a whole host program is called in a lesson: "opencl.cpp", "cuda.cu" or "vulkan.cpp".
std::string_view program_file_name(Backend backend);
/// The language of a kernel or of a host program, from its file's name without any folder.
std::optional<Backend> backend_of_file(std::string_view name);

}  // namespace lockstep
