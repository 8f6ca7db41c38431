#include "cudart/runtime/call_site.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <bit>

#include "emulator/image.hpp"
#include "host/record/recorder.hpp"
#include "support/files.hpp"

namespace lockstep::cudart {

CallSite present_call_site() { return record::here(); }

CallSite call_site_at(const void* instruction) {
  Dl_info holder{};
  Dl_info program{};
  if (::dladdr(instruction, &holder) == 0 ||
      ::dladdr(std::bit_cast<void*>(::getauxval(AT_ENTRY)), &program) == 0 ||
      holder.dli_fbase != program.dli_fbase)
    return {};
  return {.callers = {std::bit_cast<std::uintptr_t>(instruction) -
                      std::bit_cast<std::uintptr_t>(program.dli_fbase)}};
}

Place place_of(const CallSite& site) {
  for (const std::uint64_t caller : site.callers) {
    const std::vector<Place> places = emulator::places_in_executable(executable_path(), caller);
    if (!places.empty()) return places.front();
  }
  return {};
}

const std::string& executable_path() {
  // Never destroyed, because a program may fault while it ends.
  static const auto* const path =
      new std::string(fs::absolute(std::bit_cast<const char*>(::getauxval(AT_EXECFN))));
  return *path;
}

}  // namespace lockstep::cudart
