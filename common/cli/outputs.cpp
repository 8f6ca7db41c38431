#include "cli/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/context.hpp"
#include "findings/language.hpp"
#include "support/errors.hpp"

namespace lockstep::cli {

std::vector<fs::path> writable_outputs(const std::vector<fs::path>& outputs,
                                       const std::vector<fs::path>& inputs) {
  std::vector<fs::path> accepted;
  for (const fs::path& file : outputs) {
    if (file.empty()) continue;
    const auto refuse = [&](std::string_view why) {
      throw InputError(fmt::format("{} {}", file.string(), why));
    };
    std::error_code absent;
    const fs::path whole = fs::weakly_canonical(fs::absolute(file), absent);
    if (backend_of_file(file.filename().string()))
      refuse("is the name of a kernel file. Choose another for the output.");
    if (std::ranges::any_of(
            inputs, [&](const fs::path& input) { return fs::equivalent(file, input, absent); })) {
      refuse("is an input too. Choose another name for the output.");
    }
    if (fs::exists(file) && !fs::is_regular_file(file))
      refuse("cannot be written, since it is not an ordinary file. Choose another name.");
    if (!fs::is_directory(whole.parent_path()) ||
        ::access(whole.parent_path().c_str(), W_OK) != 0) {
      refuse(
          "cannot be written: its folder does not exist, or is closed to you. Make it first, or "
          "choose another.");
    }
    if (std::ranges::count(accepted, whole) > 0)
      refuse("is named twice. Give each output its own file.");
    accepted.push_back(whole);
  }
  return accepted;
}

void print_diagnostics(const std::vector<Diagnostic>& diagnostics, FindingsFormat format) {
  print(format == FindingsFormat::sarif ? sarif_log(diagnostics, LOCKSTEP_VERSION)
                                        : diagnostic_lines(diagnostics));
}

}  // namespace lockstep::cli
