#include "host/run/validation.hpp"

#include <fmt/core.h>

#include <array>

#include "support/text.hpp"

namespace lockstep::programs {
namespace {

constexpr std::size_t kMaxMessageLength = 500;

struct KnownMessage {
  std::string_view symptom;
  FindingKind kind;
  std::string_view title;
  std::string_view cure;
};

constexpr std::string_view kWaitFirst =
    "Wait for the submission's fence before you reset, record, change or destroy what it uses.";

constexpr std::array kKnownMessages{
    KnownMessage{"SYNC-HAZARD", FindingKind::race, "race between two commands",
                 "Record a `pipelineBarrier` between them. It must name the first one's stage and "
                 "write, and the second one's stage and read."},
    KnownMessage{"in use", FindingKind::race, "an object is still in flight", kWaitFirst},
    KnownMessage{"before it has completed", FindingKind::race, "an object is still in flight",
                 kWaitFirst},
    KnownMessage{"SIGNALED state", FindingKind::bad_launch, "a fence is submitted while signalled",
                 "A fence stays signalled until `device.resetFences` is called."},
    KnownMessage{"never been updated", FindingKind::bad_launch, "a binding has no buffer",
                 "A shader cannot follow the host's pointers. Give each binding a buffer, with "
                 "`device.updateDescriptorSets`."},
    KnownMessage{"vkEndCommandBuffer", FindingKind::bad_launch, "a command buffer was not ended",
                 "Call `end()` on it before it is submitted."},
    KnownMessage{"not bound", FindingKind::bad_launch, "something is not bound",
                 "A dispatch needs `bindPipeline` and `bindDescriptorSets` before it."},
};

}  // namespace

std::string validation_settings(const std::string& log_file) {
  // Older releases of the layer know only `enables`, and newer ones prefer `validate_sync`.
  return fmt::format(
      "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
      "khronos_validation.validate_sync = true\n"
      "khronos_validation.report_flags = error\n"
      "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK\n"
      "khronos_validation.log_filename = {}\n",
      log_file);
}

std::optional<Finding> validation_finding(std::string_view log) {
  const std::size_t start = log.find("Validation Error: [");
  if (start == std::string_view::npos) return std::nullopt;
  log.remove_prefix(log.find('[', start) + 1);
  const std::string_view rule = trim(log.substr(0, log.find(']')));
  // The sentence follows the handles and the number of the message.
  if (const std::size_t number = log.find("MessageID = "); number != std::string_view::npos) {
    log.remove_prefix(std::min(log.find_first_of("|\n", number), log.size() - 1) + 1);
  }
  std::string_view sentence = trim(log);
  for (const std::string_view end : {"\n", "The Vulkan spec states", "Access info", " (https:"}) {
    sentence = trim(sentence.substr(0, sentence.find(end)));
  }
  Finding finding{.kind = FindingKind::bad_launch,
                  .title = "a rule of Vulkan is broken",
                  .label = std::string(rule.substr(0, kMaxMessageLength)),
                  .detail = fmt::format("The validation layer says: {}",
                                        sentence.substr(0, kMaxMessageLength))};
  if (rule.starts_with("VUID"))
    finding.cure = "Search the Vulkan specification for the rule's name.";
  for (const KnownMessage& known : kKnownMessages) {
    if (!contains(rule, known.symptom) && !contains(sentence, known.symptom)) continue;
    finding.kind = known.kind;
    finding.title = known.title;
    finding.cure = known.cure;
    break;
  }
  return finding;
}

}  // namespace lockstep::programs
