#include "host/record/recorder.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace lockstep::record {
namespace {

struct Executable {
  std::uintptr_t base = 0;
  std::uintptr_t first = UINTPTR_MAX;
  std::uintptr_t end = 0;
};

Executable find_executable() {
  Executable found;
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        Executable& executable = *static_cast<Executable*>(result);
        executable.base = object->dlpi_addr;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
          executable.first = std::min(executable.first, start);
          executable.end = std::max(executable.end, start + segment.p_memsz);
        }
        return 1;  // The executable is listed first.
      },
      &found);
  return found;
}

}  // namespace

Origin here() {
  static const Executable executable = find_executable();
  std::array<void*, 96> frames{};
  const auto count = static_cast<std::size_t>(::backtrace(frames.data(), frames.size()));
  Origin origin;
  for (const void* frame : std::span(frames).first(count)) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    // A return address may belong to the next line, and the byte before it never does.
    if (address > executable.first && address < executable.end) {
      origin.callers.push_back(address - executable.base - 1);
    }
  }
  return origin;
}

Recorder& Recorder::instance() {
  // Never destroyed, since a program's own static objects may still call its API.
  static auto* const recorder = new Recorder;
  return *recorder;
}

Recorder::Recorder() : guard_([this](const Touch& touch) { add(touch); }) {
  if (const char* file = std::getenv(kRecordVariable)) {
    file_ = Descriptor(::open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  }
  const char* mode = std::getenv(kModeVariable);
  if (mode != nullptr && std::string_view(mode) == "strict") mode_ = Mode::strict;
  if (mode != nullptr && std::string_view(mode) == "idle") mode_ = Mode::idle;
}

void Recorder::add(Entry entry) {
  if (!file_) return;
  std::visit(
      [](auto& fields) {
        if constexpr (requires { fields.origin; }) {
          if (fields.origin.line == 0 && fields.origin.callers.empty()) fields.origin = here();
        }
      },
      entry);
  const std::string line = encode(entry);
  if (::write(file_.get(), line.data(), line.size()) < 0) file_ = Descriptor();
}

Id Recorder::add_queue() {
  add(Queue{});
  latest_.push_back(0);
  return static_cast<Id>(latest_.size());
}

Id Recorder::add_memory(std::uint64_t bytes, bool on_host) {
  add(Memory{bytes, on_host});
  return ++memories_;
}

Id Recorder::issue(Command command, bool in_order) {
  Id& latest = latest_.at(command.queue - 1);
  if (in_order) command.after.push_back(latest);
  // What the host has waited for precedes everything that follows anyway.
  std::erase_if(command.after, [&](Id earlier) { return !pending_.contains(earlier); });
  add(command);
  latest = ++commands_;
  pending_[latest] = std::move(command);
  return latest;
}

std::vector<Id> Recorder::wait(Wait wait) {
  std::erase(wait.commands, 0);
  add(wait);
  std::vector<Id> ended;
  for (std::vector<Id>& open = wait.commands; !open.empty();) {
    const auto command = pending_.extract(open.back());
    open.pop_back();
    if (!command) continue;
    ended.push_back(command.key());
    open.insert(open.end(), command.mapped().after.begin(), command.mapped().after.end());
  }
  std::ranges::sort(ended);
  return ended;
}

void Recorder::map(Id memory, void* address, std::uint64_t offset, std::uint64_t bytes) {
  mappings_.erase(memory);
  if (address == nullptr) return;
  add(Mapped{memory});
  mappings_[memory] = {static_cast<std::byte*>(address), {memory, offset, bytes}};
}

void Recorder::reveal(const Access& written) {
  std::erase_if(withheld_, [&](const auto& kept) { return kept.second.overlaps(written); });
}

std::vector<Id> Recorder::pending_on(Id queue) const {
  std::vector<Id> ids;
  for (const auto& [id, command] : pending_) {
    if (command.queue == queue) ids.push_back(id);
  }
  return ids;
}

void Recorder::check_use(const void* address, std::size_t bytes, bool writes) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock && depth_ == 0) guard_.check(static_cast<const std::byte*>(address), bytes, writes);
}

std::vector<Guard::Claim> Recorder::claims() const {
  std::vector<Guard::Claim> claims;
  const auto claim = [&](Id command, const Access& access) {
    if (access.memory == kHostMemory) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the record holds addresses as numbers.
      auto* const address = reinterpret_cast<std::byte*>(access.offset);
      claims.push_back({{address, access.bytes}, command, access.writes});
      return;
    }
    const auto mapping = mappings_.find(access.memory);
    if (mapping == mappings_.end() || !mapping->second.part.overlaps(access)) return;
    const auto& [address, part] = mapping->second;
    const std::uint64_t first = std::max(access.offset, part.offset);
    const std::uint64_t end = std::min(access.offset + access.bytes, part.offset + part.bytes);
    claims.push_back({{address + (first - part.offset), end - first}, command, access.writes});
  };
  for (const auto& [id, command] : pending_) {
    for (const Access& access : command.accesses) claim(id, access);
  }
  for (const auto& [id, access] : withheld_) claim(id, access);
  return claims;
}

Call::Call() {
  recorder_.mutex_.lock();
  if (recorder_.depth_++ == 0) recorder_.guard_.lift();
}

Call::~Call() {
  if (recorder_.depth_ == 1 && recorder_.mode_ != Mode::free) {
    recorder_.guard_.arm(recorder_.claims());
  }
  --recorder_.depth_;
  recorder_.mutex_.unlock();
}

}  // namespace lockstep::record
