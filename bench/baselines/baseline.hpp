#pragma once

#include <array>
#include <utility>

#include "course/problem.hpp"
#include "support/mapping.hpp"

// One binary must be fast on any processor, so each hot loop is compiled for several and chosen
// at start-up.
#if defined(__x86_64__)
#define LOCKSTEP_NATIVE_VECTORS \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define LOCKSTEP_NATIVE_VECTORS
#endif

namespace lockstep::bench {

/// Page-aligned copies of a problem's arrays, for CPU code to work on.
class HostData {
 public:
  explicit HostData(const Problem& problem);

  template <class T>
  [[nodiscard]] std::span<T> array(std::string_view name) const {
    const Mapping& found = find(name);
    return {found.as<T>(), found.size() / sizeof(T)};
  }
  [[nodiscard]] const Problem& problem() const { return *problem_; }

  void reset() const;
  [[nodiscard]] Results results() const;

 private:
  [[nodiscard]] const Mapping& find(std::string_view name) const;

  const Problem* problem_;
  std::vector<Mapping> arrays_;
};

/// CPU code that solves the problems of one operation.
struct Baseline {
  std::string operation;
  std::string name;
  void (*run)(const HostData&);
  /// What a program would do once, and is not timed. May be null.
  void (*prepare)(const HostData&) = nullptr;
};

/// The names of the baselines that are a library's, and not ours.
inline constexpr const char* kOpenBlas = "OpenBLAS";
inline constexpr const char* kFftw = "FFTW";

/// Makes baselines known. Each file in this folder has one.
class BaselineRegistration {
 public:
  BaselineRegistration(std::initializer_list<Baseline> added);
};

/// If "sgemm-tiled" has none of its own, those of "sgemm".
std::vector<const Baseline*> baselines_for(const std::string& operation);

std::size_t openmp_threads();

/// Gives each OpenMP thread one share of `count` items, as its first and how many, and adds up what
/// they return.
float in_parallel(std::size_t count, const std::function<float(std::size_t, std::size_t)>& part);

inline std::size_t first_size(const HostData& data) { return data.problem().size.x; }

/// Registers "serial" and "OpenMP" for work on `items` that are independent of each other. `part`
/// takes the first item of its share, and how many.
template <void (*part)(const HostData&, std::size_t, std::size_t),
          std::size_t (*items)(const HostData&) = first_size>
BaselineRegistration on_one_core_and_all(const std::string& operation) {
  const auto serial = [](const HostData& data) { part(data, 0, items(data)); };
  const auto parallel = [](const HostData& data) {
    in_parallel(items(data), [&](std::size_t first, std::size_t count) {
      part(data, first, count);
      return 0.0F;
    });
  };
  return {{operation, "serial", serial}, {operation, "OpenMP", parallel}};
}

}  // namespace lockstep::bench
