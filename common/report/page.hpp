#pragma once

#include <map>
#include <string>

// Pages that are put together from the files in share/lockstep/page.

namespace lockstep {

std::string page_asset(const std::string& name);

/// The asset `name`, with each @part@ in it replaced.
std::string fill_page(const std::string& name, const std::map<std::string, std::string>& parts);

}  // namespace lockstep
