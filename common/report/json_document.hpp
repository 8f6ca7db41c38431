#pragma once

#include <nlohmann/json.hpp>

#include "check/verdict.hpp"

// For the files that write JSON, and so link nlohmann_json.

namespace lockstep {

using OrderedJson = nlohmann::ordered_json;

inline constexpr int kDocumentFormat = 1;

OrderedJson device_json(const DeviceInfo& device);
OrderedJson finding_json(const Finding& finding);
/// One entry of the results of `check`.
OrderedJson verdict_json(const Verdict& verdict);

/// The text of `body`, with its format's number in front.
inline std::string document(const OrderedJson& body) {
  OrderedJson whole{{"format", kDocumentFormat}};
  whole.update(body);
  // Names and compiler messages can carry bytes that are not UTF-8.
  return whole.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

template <class Range, class Convert>
OrderedJson array_of(const Range& range, Convert convert) {
  OrderedJson array = OrderedJson::array();
  for (const auto& each : range) array.push_back(convert(each));
  return array;
}

}  // namespace lockstep
