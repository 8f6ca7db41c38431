#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#else
#include <catch2/catch.hpp>
#endif
#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "findings/finding.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

/// Shows the whole text if it lacks the part.
#define CHECK_SAYS(text, part)                            \
  do {                                                    \
    const std::string whole_text{std::string_view(text)}; \
    INFO(whole_text);                                     \
    CHECK(lockstep::contains(whole_text, part));          \
  } while (false)

namespace lockstep::test {

using Words = std::vector<std::string>;

fs::path source_folder();
std::string program();

/// Runs the built program.
CommandResult lockstep(Words arguments);
/// The same with --json.
nlohmann::json lockstep_json(Words arguments);

/// The first finding of the KernelError that `action` must throw.
Finding finding_of(const std::function<void()>& action);

/// Polls until `condition` holds. Returns false if it has not after a generous time.
bool eventually(const std::function<bool()>& condition);

/// The words after `// NAME:` in a kernel; none if there is no such line.
Words directive(const std::string& text, const std::string& name);

/// A temporary folder with a space and an accent in its path, as users' folders have.
class Sandbox {
 public:
  Sandbox() { fs::create_directories(path()); }

  [[nodiscard]] fs::path path() const { return temporary_.path() / "Zoë's files"; }
  /// Returns the file's whole path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  TemporaryFolder temporary_;
};

}  // namespace lockstep::test
