#include "host/build/report.hpp"

#include <fmt/core.h>

#include "findings/serialisation.hpp"

namespace lockstep::cudart {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, inspection, launches, machine_fault, estimates)

namespace {

constexpr const char* kReportVariable = "LOCKSTEP_CUDA_REPORT";
/// Holds the budget of steps, or 0 when not inspecting.
constexpr const char* kInspectVariable = "LOCKSTEP_CUDA_INSPECT";
constexpr const char* kEstimateVariable = "LOCKSTEP_CUDA_ESTIMATE";
constexpr std::size_t kMaxReportBytes = std::size_t{32} << 20;

}  // namespace

std::vector<std::string> RunSettings::environment() const {
  return {
      fmt::format("{}={}", kEstimateVariable, nlohmann::json{estimates, only_limits}.dump()),
      fmt::format("{}={}", kReportVariable, report.string()),
      fmt::format("{}={}", kInspectVariable, inspect ? std::max<std::uint64_t>(max_steps, 1) : 0)};
}

RunSettings RunSettings::from_environment() {
  RunSettings settings;
  if (const char* file = std::getenv(kReportVariable)) settings.report = file;
  const char* text = std::getenv(kInspectVariable);
  const std::uint64_t steps = text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
  if (const char* wanted = std::getenv(kEstimateVariable))
    std::tie(settings.estimates, settings.only_limits) =
        nlohmann::json::parse(wanted).get<std::pair<EstimateRequest, bool>>();
  settings.inspect = steps != 0;
  if (settings.inspect) settings.max_steps = steps;
  return settings;
}

void write_report(const fs::path& file, const Report& report) {
  std::string bytes;
  nlohmann::json::to_cbor(report, bytes);
  write_atomically(file, bytes);
}

Report read_report(const fs::path& file) {
  if (!fs::is_regular_file(fs::symlink_status(file))) return {};
  try {
    return nlohmann::json::from_cbor(read_bytes(file, kMaxReportBytes)).get<Report>();
  } catch (const nlohmann::json::exception&) {
    return {.inspection = {
                {Finding{.kind = FindingKind::crash,
                         .title = "the program damaged the emulator's report",
                         .cure = "Look for a write past the end of an array on the host."}}}};
  }
}

}  // namespace lockstep::cudart
