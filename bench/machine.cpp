#include "machine.hpp"

#include <cblas.h>
#include <fmt/chrono.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "baselines/baseline.hpp"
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
  return std::max({::sysconf(_SC_LEVEL3_CACHE_SIZE), ::sysconf(_SC_LEVEL2_CACHE_SIZE), 0L});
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
          {"openblas", openblas_get_config()},
          {"lockstep", LOCKSTEP_VERSION},
          {"date", fmt::format("{:%F %R} UTC", fmt::gmtime(std::time(nullptr)))}};
}

}  // namespace lockstep::bench
