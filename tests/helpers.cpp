#include "helpers.hpp"

#include <thread>

#include "support/installation.hpp"
#include "support/stopwatch.hpp"

namespace lockstep::test {

fs::path source_folder() { return LOCKSTEP_SOURCE; }

std::string program() { return installation_root() / "bin" / "lockstep"; }

CommandResult lockstep(Words arguments) {
  arguments.insert(arguments.begin(), program());
  return run_command(arguments);
}

nlohmann::json lockstep_json(Words arguments) {
  arguments.emplace_back("--json");
  const CommandResult result = lockstep(arguments);
  INFO(result.errors);
  REQUIRE(nlohmann::json::accept(result.output));
  nlohmann::json document = nlohmann::json::parse(result.output);
  CHECK(document["format"] == 1);
  document["exit"] = result.exit_code;
  return document;
}

Finding finding_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const KernelError& error) {
    return error.findings().front();
  }
  FAIL("no KernelError was thrown");
  return {};
}

bool eventually(const std::function<bool()>& condition) {
  const Stopwatch stopwatch;
  while (!condition()) {
    if (stopwatch.seconds() > 90) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

Words directive(const std::string& text, const std::string& name) {
  const std::string marker = fmt::format("// {}: ", name);
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with(marker)) return split(trim(line.substr(marker.size())), ' ');
  }
  return {};
}

std::string Sandbox::write(const std::string& name, std::string_view content) const {
  fs::create_directories((path() / name).parent_path());
  write_atomically(path() / name, content);
  return path() / name;
}

}  // namespace lockstep::test
