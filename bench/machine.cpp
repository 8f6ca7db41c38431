#include "machine.hpp"

#include <cblas.h>
#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <algorithm>
#include <fstream>

#include "baselines/baseline.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace lockstep::bench {

std::string processor_name() {
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "The processor";
}

std::size_t cache_bytes() {
  // sysconf counts the caches of a whole package, of which one core may reach only a part.
  std::size_t largest = 0;
  for (const fs::path& level : sorted_entries("/sys/devices/system/cpu/cpu0/cache")) {
    std::size_t kibibytes = 0;
    std::ifstream(level / "size") >> kibibytes;
    largest = std::max(largest, kibibytes << 10U);
  }
  return largest;
}

std::vector<std::pair<std::string, std::string>> machine_facts() {
  utsname system{};
  ::uname(&system);
  return {{"processor", processor_name()},
          {"threads", std::to_string(openmp_threads())},
          {"cache", in_bytes(cache_bytes())},
          {"system", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
          {"compiler", LOCKSTEP_COMPILER},
          {"flags", "CPU code: " LOCKSTEP_BASELINE_FLAGS
                    ", for this processor's vectors. Kernels: no fast-math."},
          {"openblas", fmt::format("{}, on {}", openblas_get_config(),
                                   counted(openblas_get_num_threads(), "thread"))},
          {"lockstep", LOCKSTEP_VERSION},
          {"date", fmt::format("{:%F %R} UTC", fmt::gmtime(std::time(nullptr)))}};
}

}  // namespace lockstep::bench
