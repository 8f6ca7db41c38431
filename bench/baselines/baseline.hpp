#pragma once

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
};

/// Makes baselines known. Each file in this folder has one.
class BaselineRegistration {
 public:
  BaselineRegistration(std::initializer_list<Baseline> added);
};

const std::vector<Baseline>& baselines();

std::size_t openmp_threads();

/// Gives each OpenMP thread one share of `count` items, as its first and how many, and adds up what
/// they return.
float in_parallel(std::size_t count, const std::function<float(std::size_t, std::size_t)>& part);

}  // namespace lockstep::bench
