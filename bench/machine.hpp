#pragma once

#include <string>
#include <vector>

namespace lockstep::bench {

std::string processor_name();
/// The processor's last level.
std::size_t cache_bytes();
/// What a reader needs to know of the host to judge the figures.
std::vector<std::pair<std::string, std::string>> machine_facts();

}  // namespace lockstep::bench
