// Preloaded into a learner's program, to see what it does with files.

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "host/record/recorder.hpp"

namespace {

namespace record = lockstep::record;

/// The program has a process group of its own, which Ctrl-C does not reach. So has each rank that
/// mpirun starts.
[[gnu::constructor]] void die_with_parent() { ::prctl(PR_SET_PDEATHSIG, SIGKILL); }

template <class Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

/// Drivers have files of their own, but use them from other threads or by full paths.
bool is_main_thread() { return ::gettid() == ::getpid(); }

/// A system call on a protected page fails without a signal, so the guard must be asked.
void check_use(const void* address, std::size_t bytes, bool writes) {
  if (is_main_thread()) record::Recorder::instance().check_use(address, bytes, writes);
}

void note_opening(std::string_view file) {
  if (file.starts_with("./")) file.remove_prefix(2);
  if (is_main_thread() && file.ends_with(".bin") && file.find('/') == std::string_view::npos) {
    const record::Call call;
    call->add(record::Opened{std::string(file)});
  }
}

}  // namespace

// These have the C library's names only for the linker, so that they do not clash with its
// declarations, which differ from release to release.
extern "C" {

FILE* observed_fopen(const char* file, const char* mode) __asm__("fopen");
FILE* observed_fopen(const char* file, const char* mode) {
  note_opening(file);
  return next<decltype(observed_fopen)>("fopen")(file, mode);
}

FILE* observed_fopen64(const char* file, const char* mode) __asm__("fopen64");
FILE* observed_fopen64(const char* file, const char* mode) {
  note_opening(file);
  return next<decltype(observed_fopen64)>("fopen64")(file, mode);
}

size_t observed_fwrite(const void* data, size_t size, size_t count, FILE* file) __asm__("fwrite");
size_t observed_fwrite(const void* data, size_t size, size_t count, FILE* file) {
  static auto* const real = next<decltype(observed_fwrite)>("fwrite");
  check_use(data, size * count, false);
  return real(data, size, count, file);
}

ssize_t observed_writev(int file, const iovec* parts, int count) __asm__("writev");
ssize_t observed_writev(int file, const iovec* parts, int count) {
  static auto* const real = next<decltype(observed_writev)>("writev");
  for (int i = 0; i < count; ++i) check_use(parts[i].iov_base, parts[i].iov_len, false);
  return real(file, parts, count);
}

ssize_t observed_write(int file, const void* data, size_t bytes) __asm__("write");
ssize_t observed_write(int file, const void* data, size_t bytes) {
  static auto* const real = next<decltype(observed_write)>("write");
  check_use(data, bytes, false);
  return real(file, data, bytes);
}

ssize_t observed_read(int file, void* data, size_t bytes) __asm__("read");
ssize_t observed_read(int file, void* data, size_t bytes) {
  static auto* const real = next<decltype(observed_read)>("read");
  check_use(data, bytes, true);
  return real(file, data, bytes);
}

}  // extern "C"
