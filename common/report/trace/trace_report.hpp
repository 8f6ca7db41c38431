#pragma once

#include <optional>

#include "report/style.hpp"
#include "trace/trace.hpp"

// What `lockstep trace` shows. `title` names the file, or the lesson's step and case.

namespace lockstep {

/// Which launch and group it is, in a line or two.
std::string render_trace_heading(const trace::Trace& trace, const std::string& title,
                                 const Style& style);
/// What Trace::thread did, under the lines of its source.
std::string render_thread(const trace::Trace& trace, const Style& style);
/// What the group wrote before each barrier, in short. Given a barrier, counted from 1, it shows
/// all of shared memory there. The end of the kernel counts as one more.
std::string render_memory(const trace::Trace& trace, std::optional<std::size_t> barrier,
                          const Style& style);

/// The sentence on the limit of events.
std::string trace_limit_notice();
/// "4 blocks of 256 threads, n = 1000".
std::string launch_in_words(const trace::Trace& trace);

/// With the events of all the threads, or only of Trace::thread.
std::string trace_json(const trace::Trace& trace, bool one_thread);
/// One page that needs no other file.
std::string trace_html(const trace::Trace& trace, const std::string& title);

}  // namespace lockstep
