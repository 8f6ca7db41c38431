#include "cudart/runtime/trace.hpp"

#include "host/record/recorder.hpp"
#include "support/text.hpp"

namespace lockstep::cudart::trace {

bool is_on() {
  static const bool on = [] {
    if (std::getenv(record::kRecordVariable) == nullptr) return false;
    record::Call()->add(record::Device{"Lockstep emulator"});
    return true;
  }();
  return on;
}

bool wants_inspection() { return is_on() && record::Call()->mode() == record::Mode::strict; }

bool skips_kernels() { return is_on() && record::Call()->mode() == record::Mode::idle; }

record::Id queue() { return is_on() ? record::Call()->add_queue() : 0; }

record::Id memory(std::size_t bytes, bool on_host) {
  return is_on() ? record::Call()->add_memory(bytes, on_host) : 0;
}

void mapped(record::Id memory) {
  if (memory != 0) record::Call()->add(record::Mapped{memory});
}

void release(record::Id memory) {
  if (memory != 0) record::Call()->add(record::Release{memory});
}

void build(const std::string& kernel, const record::Origin& origin) {
  if (is_on()) record::Call()->add(record::Build{kernel, contains(kernel, "<"), origin});
}

record::Id command(record::Command command) {
  return is_on() ? record::Call()->issue(std::move(command)) : 0;
}

void wait(std::vector<record::Id> commands, bool is_poll) {
  if (is_on()) record::Call()->wait({std::move(commands), is_poll});
}

void fault(const Finding& finding) {
  if (is_on()) record::Call()->add(record::Fault{finding});
}

}  // namespace lockstep::cudart::trace
