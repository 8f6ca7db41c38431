#include "self_test/self_test.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/outputs.hpp"
#include "cli/status_line.hpp"

namespace lockstep::cli {

ExitCode self_test(const Options& options, const SelfTestWords& words) {
  Context context(options);
  // A report from an earlier run is kept.
  const fs::path file = !words.file.empty() || !fs::exists("self-test.json")
                            ? fs::path(words.file.empty() ? "self-test.json" : words.file)
                            : unused_name("self-test.json", ".");
  writable_outputs({file.string()});
  StatusLine status;
  const SelfTestResult result =
      run_self_test({.lessons = context.lessons(true),
                     .backends = context.backends(),
                     .device = options.device,
                     .seconds = words.minutes * 60,
                     .file = file,
                     .progress = [&](const std::string& next) { status.begin(next); }});
  status.clear();
  print(options.json ? result.json
                     : fmt::format("{}\nThe details are in {}.\n", result.summary, file.string()));
  return result.passed ? kPassed : kMachineFault;
}

}  // namespace lockstep::cli
