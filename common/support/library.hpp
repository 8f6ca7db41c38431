#pragma once

#include <string>

namespace lockstep {

/// A shared library opened at run time. It stays loaded until the process ends, because drivers
/// leave threads and exit handlers behind.
class Library {
 public:
  /// Never throws: test the result, and see error().
  explicit Library(const std::string& name);

  explicit operator bool() const { return handle_ != nullptr; }
  [[nodiscard]] const std::string& error() const { return error_; }

  /// Throws Unavailable if the library lacks the symbol.
  template <class Function>
  [[nodiscard]] Function* function(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }

 private:
  [[nodiscard]] void* address(const char* symbol) const;

  void* handle_;
  std::string error_;
};

}  // namespace lockstep
