// A trace as JSON, and as a page.

#include <fmt/format.h>

#include "report/findings_text.hpp"

#include "report/json_document.hpp"
#include "report/page.hpp"
#include "report/trace/trace_report.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

std::string compact(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

OrderedJson axes_of(const Extent& extent) { return {extent.x, extent.y, extent.z}; }

/// What the document and the page both start with.
OrderedJson trace_outline(const trace::Trace& trace) {
  return {{"kernel", trace.kernel},
          {"launch", trace.launch},
          {"launches", trace.launches},
          {"groups", axes_of(trace.shape.groups)},
          {"group_size", axes_of(trace.shape.group_size)},
          {"group", trace.group},
          {"max_events", trace::kMaxEvents},
          {"truncated", trace.is_cut},
          {"findings", array_of(trace.findings, finding_json)},
          {"suspects", trace.suspects},
          {"barriers", array_of(trace.barriers, [](const trace::Barrier& barrier) {
             return OrderedJson{
                 {"file", barrier.place.file},
                 {"line", barrier.place.line},
                 {"round", barrier.round == 0 ? OrderedJson() : OrderedJson(barrier.round)}};
           })}};
}

/// JSON has no NaN and no infinity, so those are strings.
std::string json_number(std::uint64_t bits, trace::Number number) {
  const std::string text = trace::number_text(bits, number);
  return contains(text, "n") ? '"' + text + '"' : text;
}

/// The keys that all of an action's events share.
std::string shared_keys(const trace::Trace& trace, const trace::Action& action) {
  const trace::Array* array = action.array != trace::kNone ? &trace.arrays[action.array] : nullptr;
  const std::string object =
      compact({{"file", action.place.file},
               {"line", action.place.line},
               {"operation", name_of(action.deed)},
               {"variable", array != nullptr ? OrderedJson(array->name) : OrderedJson()},
               {"space", array != nullptr ? OrderedJson(name_of(array->space)) : OrderedJson()}});
  return object.substr(1, object.size() - 2);
}

std::string own_keys(const trace::Trace& trace, const trace::Event& event) {
  using trace::Deed;
  using trace::Event;
  const trace::Action& action = trace.actions[event.action];
  const std::string value = json_number(event.value, action.number);
  const std::string other = json_number(event.other, action.number);
  if (action.deed == Deed::branch) {
    std::string text =
        fmt::format(R"("index":null,"value":{})", (event.flags & Event::kHolds) != 0);
    if (action.relation.empty()) return text;
    return fmt::format(R"({},"left":{},"relation":"{}","right":{})", text, value, action.relation,
                       other);
  }
  if (action.array == trace::kNone)
    return fmt::format(R"("index":null,"value":{})", action.deed == Deed::choose ? value : "null");

  const trace::Array& array = trace.arrays[action.array];
  const bool is_outside = (event.flags & Event::kOutOfBounds) != 0;
  const bool is_unset = (event.flags & Event::kUnset) != 0;
  std::string text =
      fmt::format(R"("index":{},"value":{},"cell":{})",
                  array.extents.empty() ? "null" : std::to_string(array.element_of(event.cell)),
                  is_unset || (is_outside && action.deed != Deed::write) ? "null" : value,
                  compact(array.cell_name(event.cell)));
  if (is_outside) return text + R"(,"out_of_bounds":true)";
  if (is_unset) return text + R"(,"unset":true)";
  return action.deed == Deed::atomic ? fmt::format(R"({},"previous":{})", text, other) : text;
}

std::string base64(std::span<const std::byte> bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text(ceil_div(bytes.size(), 3) * 4, '=');
  std::size_t written = 0;
  unsigned pending = 0;
  unsigned bits = 0;
  for (const std::byte byte : bytes) {
    pending = (pending << 8) | std::to_integer<unsigned>(byte);
    for (bits += 8; bits >= 6; bits -= 6) text[written++] = kDigits[(pending >> (bits - 6)) & 63];
  }
  if (bits > 0) text[written] = kDigits[(pending << (6 - bits)) & 63];
  return text;
}

OrderedJson page_data(const trace::Trace& trace) {
  const Vocabulary& say = words(trace.backend);
  OrderedJson data = trace_outline(trace);
  data["words"] = {{"thread", say.thread}, {"group", say.group}, {"warp", say.warp}};
  data["rounds"] =
      array_of(trace.barriers, [](const trace::Barrier& each) { return each.round_in_words(); });
  data["thread"] = trace.thread;
  data["subgroup_size"] = trace.subgroup_size;
  data["arguments"] = array_of(trace.arguments, [](const auto& each) {
    return OrderedJson::array({each.first, each.second});
  });
  data["arrays"] = array_of(trace.arrays, [](const trace::Array& array) {
    return OrderedJson{{"name", array.name},
                       {"space", name_of(array.space)},
                       {"extents", array.extents},
                       {"members", array.members}};
  });
  data["files"] = OrderedJson::object();
  data["actions"] = array_of(trace.actions, [&](const trace::Action& action) {
    if (!data["files"].contains(action.place.file))
      data["files"][action.place.file] = source_lines(action.place.file);
    return OrderedJson{{"file", action.place.file},
                       {"line", action.place.line},
                       {"deed", name_of(action.deed)},
                       {"array", action.array == trace::kNone ? -1 : std::int64_t{action.array}},
                       {"bytes", action.number.bytes},
                       {"kind", std::string(1, "iuf"[static_cast<int>(action.number.kind)])},
                       {"relation", action.relation}};
  });
  data["step_actions"] = array_of(trace.steps, [](const trace::Step& step) { return step.action; });
  data["step_phases"] = array_of(trace.steps, [](const trace::Step& step) { return step.phase; });
  return data;
}

std::string notes_html(const trace::Trace& trace) {
  std::string html;
  for (const Finding& finding : trace.findings) {
    if (!is_error(finding.kind)) continue;
    const std::string line =
        finding.place.line == 0 ? "" : fmt::format(", on line {}", finding.place.line);
    const std::string label = finding.label.empty() ? "" : capitalised(finding.label) + ". ";
    html = fmt::format(R"(<div class="error"><b>{}{}.</b> {} <span id="suspects"></span></div>)",
                       html_prose(capitalised(finding.title)), line,
                       html_prose(fmt::format("{}{} {}", label, finding.detail, finding.cure)));
    break;
  }
  if (trace.is_cut) html += fmt::format(R"(<div class="notice">{}</div>)", trace_limit_notice());
  return html;
}

}  // namespace

std::string trace_json(const trace::Trace& trace, bool one_thread) {
  // A tree of so many objects would take seconds to build, so the events are written as text.
  std::string text = document(trace_outline(trace));
  text.erase(text.rfind("\n}"));
  text += ",\n  \"events\": [";
  std::vector<std::string> shared;
  shared.reserve(trace.actions.size());
  for (const trace::Action& action : trace.actions) shared.push_back(shared_keys(trace, action));
  for (std::size_t id = 0; id < trace.events.size(); ++id) {
    const trace::Event& event = trace.events[id];
    if (one_thread && event.thread != trace.thread) continue;
    text += fmt::format(
        R"({}    {{"id":{},"thread":{},{},{},"step":{},"barriers":{},"from":[{}]}})",
        text.ends_with('[') ? "\n" : ",\n", id, event.thread, shared[event.action],
        own_keys(trace, event), event.step, trace.steps[event.step].phase,
        fmt::join(std::span(trace.sources).subspan(event.first_source, event.source_count), ","));
  }
  return text + "\n  ]\n}\n";
}

std::string trace_html(const trace::Trace& trace, const std::string& title) {
  // trace_events.js reads the events by these offsets.
  static_assert(sizeof(trace::Event) == 40 && offsetof(trace::Event, cell) == 16 &&
                offsetof(trace::Event, action) == 24 && offsetof(trace::Event, thread) == 36);
  std::string script;
  for (const char* name : {"trace_events.js", "trace_arrays.js", "trace_tree.js", "trace_page.js"})
    script += page_asset(name);
  return fill_page("trace.html", {{"title", html_text(title)},
                                  {"launch", html_text(launch_in_words(trace))},
                                  {"limit", with_commas(trace::kMaxEvents)},
                                  {"style", page_asset("trace.css")},
                                  {"notes", notes_html(trace)},
                                  {"data", replace_all(compact(page_data(trace)), "<", "\\u003c")},
                                  {"events", base64(std::as_bytes(std::span(trace.events)))},
                                  {"sources", base64(std::as_bytes(std::span(trace.sources)))},
                                  {"script", script}});
}

}  // namespace lockstep
