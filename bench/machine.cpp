#include "machine.hpp"

#include <cblas.h>

#include <fstream>

#include "baselines/baseline.hpp"
#include "support/text.hpp"

namespace lockstep::bench {

MachineFacts machine_facts() {
  std::string processor = "unknown";
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line);) {
    if (line.starts_with("model name")) processor = trim(line.substr(line.find(':') + 1));
  }
  return {{"processor", processor},
          {"threads", std::to_string(openmp_threads())},
          {"compiler", __VERSION__},
          {"openblas", openblas_get_config()}};
}

}  // namespace lockstep::bench
