// What a watched program calls before a load or a store of watched memory, and in place of some of
// the C library. host/build/build.cpp asks the compiler and the linker for these calls.

#include <istream>
#include <utility>

#include "cudart/runtime/host_access.hpp"
#include "cudart/runtime/host_heap.hpp"

namespace lockstep::cudart {
namespace {

/// Addresses that were found to be free for use, so that a loop over them need not take the lock.
struct Permit {
  Range range;
  std::uint64_t epoch = 0;
};
struct Permits {
  /// For reading and for writing; enough for the arrays of one loop.
  std::array<std::array<Permit, 6>, 2> lists{};
  std::size_t replaced = 0;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local Permits permits;

[[gnu::noinline]] void ask_for_permit(const void* address, std::size_t bytes, Operation how) {
  if (bytes == 0) return;
  Runtime::guarded([&](Runtime& runtime) {
    const Range range = admit_host(runtime, address, bytes, how);
    auto& list = permits.lists[static_cast<std::size_t>(how)];
    auto* place =
        std::ranges::find_if(list, [](const Permit& old) { return old.epoch != Runtime::epoch; });
    if (place == list.end()) place = &list[++permits.replaced % list.size()];
    *place = {range, Runtime::epoch};
  });
}

[[gnu::always_inline]] inline void watch(const void* address, std::size_t bytes, Operation how) {
  const std::uint64_t now = Runtime::epoch.load(std::memory_order_relaxed);
  for (const Permit& permit : permits.lists[static_cast<std::size_t>(how)]) {
    if (permit.range.has(address) &&
        permit.range.has(static_cast<const std::byte*>(address) + bytes - 1) && permit.epoch == now)
      return;
  }
  ask_for_permit(address, bytes, how);
}

/// An access of an odd size or alignment comes by its first byte and then by its last, each time
/// with its whole size, and only if that byte is watched.
void watch_either_end(const void* address, std::size_t bytes, Operation how) {
  [[gnu::tls_model("initial-exec")]] constinit thread_local const void* awaited_end = nullptr;
  if (std::exchange(awaited_end, nullptr) == address) return;
  const auto* byte = static_cast<const std::byte*>(address);
  if (!AddressSpace::is_watched(byte - (bytes - 1)) ||
      !AddressSpace::is_watched(byte + (bytes - 1))) {
    watch(address, 1, how);
    return;
  }
  awaited_end = byte + (bytes - 1);
  watch(address, bytes, how);
}

void watch_read(const void* address, std::size_t bytes) {
  if (AddressSpace::is_watched(address)) watch(address, bytes, Operation::read);
}

void watch_write(const void* address, std::size_t bytes) {
  if (AddressSpace::is_watched(address)) watch(address, bytes, Operation::write);
}

void* noted(void* block, std::size_t bytes, const void* return_address) {
  note_heap_block(
      {static_cast<std::byte*>(block), bytes, static_cast<const std::byte*>(return_address) - 1});
  return block;
}

void* fresh(void* block, std::size_t bytes, const void* return_address) {
  mark_unfilled(static_cast<std::byte*>(block), bytes);
  return noted(block, bytes, return_address);
}

void* forgotten(void* block, const char* function) {
  if (AddressSpace::is_watched(block))
    Runtime::guarded([&](Runtime& runtime) { admit_free(runtime, block, function); });
  forget_heap_block(block);
  return block;
}

}  // namespace
}  // namespace lockstep::cudart

using lockstep::Operation;
using namespace lockstep::cudart;

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler and the linker fix these names.
extern "C" {

#define LOCKSTEP_WATCH(bytes)                                      \
  void __asan_report_load##bytes##_noabort(const void* address) {  \
    watch(address, bytes, Operation::read);                        \
  }                                                                \
  void __asan_report_store##bytes##_noabort(const void* address) { \
    watch(address, bytes, Operation::write);                       \
  }
LOCKSTEP_WATCH(1)
LOCKSTEP_WATCH(2)
LOCKSTEP_WATCH(4)
LOCKSTEP_WATCH(8)
LOCKSTEP_WATCH(16)
void __asan_report_load_n_noabort(const void* address, size_t bytes) {
  watch_either_end(address, bytes, Operation::read);
}
void __asan_report_store_n_noabort(const void* address, size_t bytes) {
  watch_either_end(address, bytes, Operation::write);
}
void __asan_handle_no_return() {}

// For a library that was built without the checks, such as MPI, whose observer looks it up.
void lockstep_host_uses(const void* address, size_t bytes, bool writes) {
  (writes ? watch_write : watch_read)(address, bytes);
}

void* __wrap_malloc(size_t bytes) {
  return fresh(std::malloc(bytes), bytes, __builtin_return_address(0));
}
void* __wrap_calloc(size_t count, size_t each) {
  return noted(std::calloc(count, each), count * each, __builtin_return_address(0));
}
void* __wrap_realloc(void* block, size_t bytes) {
  return noted(std::realloc(forgotten(block, "realloc"), bytes), bytes,
               __builtin_return_address(0));
}
void __wrap_free(void* block) { std::free(forgotten(block, "free")); }
// new, new[], delete and delete[], the last two with and without a size.
void* __wrap__Znwm(size_t bytes) {
  return fresh(operator new(bytes), bytes, __builtin_return_address(0));
}
void* __wrap__Znam(size_t bytes) {
  return fresh(operator new[](bytes), bytes, __builtin_return_address(0));
}
void __wrap__ZdlPv(void* block) { operator delete(forgotten(block, "delete")); }
void __wrap__ZdaPv(void* block) { operator delete[](forgotten(block, "delete[]")); }
void __wrap__ZdlPvm(void* block, size_t /*bytes*/) { __wrap__ZdlPv(block); }
void __wrap__ZdaPvm(void* block, size_t /*bytes*/) { __wrap__ZdaPv(block); }

void* __wrap_memmove(void* to, const void* from, size_t bytes) {
  watch_read(from, bytes);
  watch_write(to, bytes);
  return std::memmove(to, from, bytes);
}
void* __wrap_memcpy(void* to, const void* from, size_t bytes) {
  return __wrap_memmove(to, from, bytes);
}
void* __wrap_memset(void* to, int value, size_t bytes) {
  watch_write(to, bytes);
  return std::memset(to, value, bytes);
}
int __wrap_memcmp(const void* first, const void* second, size_t bytes) {
  watch_read(first, bytes);
  watch_read(second, bytes);
  return std::memcmp(first, second, bytes);
}
int __wrap_bcmp(const void* first, const void* second, size_t bytes) {
  return __wrap_memcmp(first, second, bytes);
}

// A read may be offered more room than there is, and fill less, so it is judged by what it filled.
size_t __wrap_fread(void* to, size_t each, size_t count, std::FILE* file) {
  watch_write(to, std::min<size_t>(each * count, 1));
  count = std::fread(to, each, count, file);
  watch_write(to, each * count);
  return count;
}
size_t __wrap_fwrite(const void* from, size_t each, size_t count, std::FILE* file) {
  watch_read(from, each * count);
  return std::fwrite(from, each, count, file);
}
std::istream* __wrap__ZNSi4readEPcl(std::istream* stream, char* to, std::streamsize bytes) {
  watch_write(to, bytes > 0 ? 1 : 0);
  watch_write(to, static_cast<size_t>(stream->read(to, bytes).gcount()));
  return stream;
}
std::ostream* __wrap__ZNSo5writeEPKcl(std::ostream* stream, const char* from,
                                      std::streamsize bytes) {
  watch_read(from, static_cast<size_t>(bytes));
  return &stream->write(from, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
