#include "course/lesson.hpp"

namespace lockstep {

std::vector<Case> awkward_sizes(std::size_t group_size, const std::string& flavour) {
  const auto is_prime = [](std::size_t number) {
    for (std::size_t divisor = 2; divisor * divisor <= number; ++divisor) {
      if (number % divisor == 0) return false;
    }
    return true;
  };
  std::size_t prime = (4 * group_size) + (group_size / 7);
  while (!is_prime(prime)) ++prime;

  std::vector<Case> cases;
  for (const std::size_t size :
       {prime, std::size_t{1}, group_size - 1, group_size, group_size + 1}) {
    cases.push_back({.x = size, .flavour = flavour});
  }
  return cases;
}

}  // namespace lockstep
