#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "report/diagnostics.hpp"
#include "report/findings_text.hpp"
#include "report/json_document.hpp"
#include "report/style.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// Relative below the current folder, since a code host matches that with its repository's files.
std::string uri_of(const std::string& file) {
  const std::string path = display_path(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = std::isalnum(byte) != 0 || contains("/-._~", std::string_view(&c, 1));
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

OrderedJson sarif_location(const Place& place) {
  OrderedJson region{{"startLine", std::max(place.line, 1U)}};
  const std::vector<std::string> lines = source_lines(place.file);
  if (place.line > 0 && place.line <= lines.size() && place.column > 0) {
    // Compilers count bytes, and SARIF counts characters.
    region["startColumn"] = visible_width(lines[place.line - 1].substr(0, place.column - 1)) + 1;
  }
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(place.file)}}}, {"region", region}}}};
}

/// Braces would make a placeholder, and `x[1](` a link.
OrderedJson sarif_message(const std::string& text) {
  const std::string doubled = replace_all(replace_all(text, "{", "{{"), "}", "}}");
  return {{"text", replace_all(doubled, "](", "] (")}};
}

OrderedJson sarif_result(const Diagnostic& diagnostic, std::size_t rule) {
  OrderedJson result{{"ruleId", diagnostic.code},
                     {"ruleIndex", rule},
                     {"level", diagnostic.severity == "advice" ? "note" : diagnostic.severity},
                     {"message", sarif_message(diagnostic.message)},
                     {"locations", OrderedJson::array({sarif_location(diagnostic.place)})}};
  for (std::size_t i = 0; i < diagnostic.related.size(); ++i) {
    OrderedJson location = sarif_location(diagnostic.related[i].place);
    location["id"] = i;
    location["message"] = sarif_message(diagnostic.related[i].note);
    result["relatedLocations"].push_back(location);
  }
  return result;
}

}  // namespace

std::string sarif_log(const std::vector<Diagnostic>& diagnostics, std::string_view version) {
  std::vector<std::string> codes;
  OrderedJson results = OrderedJson::array();
  OrderedJson notifications = OrderedJson::array();
  for (const Diagnostic& each : diagnostics) {
    if (each.place.file.empty()) {
      notifications.push_back({{"level", "error"}, {"message", sarif_message(each.message)}});
      continue;
    }
    const auto rule = static_cast<std::size_t>(std::ranges::find(codes, each.code) - codes.begin());
    if (rule == codes.size()) codes.push_back(each.code);
    results.push_back(sarif_result(each, rule));
  }
  const OrderedJson rules = array_of(codes, [](const std::string& code) {
    const std::string title = capitalised(replace_all(replace_all(code, "-", " "), ".", ": "));
    return OrderedJson{{"id", code}, {"shortDescription", {{"text", title}}}};
  });
  const OrderedJson invocation{{"executionSuccessful", notifications.empty()},
                               {"toolExecutionNotifications", notifications}};
  const OrderedJson run{
      {"tool", {{"driver", {{"name", "Lockstep"}, {"version", version}, {"rules", rules}}}}},
      {"invocations", OrderedJson::array({invocation})},
      {"columnKind", "unicodeCodePoints"},
      {"results", results}};
  const OrderedJson log{{"$schema",
                         "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                         "sarif-schema-2.1.0.json"},
                        {"version", "2.1.0"},
                        {"runs", OrderedJson::array({run})}};
  return log.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace lockstep
