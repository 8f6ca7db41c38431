#pragma once

#include "findings/inspection.hpp"
#include "report/style.hpp"

namespace lockstep {

/// The finding with its source lines quoted.
std::string render_finding(const Finding& finding, const Style& style, const std::string& indent);

/// A table of what each access and each divergent branch cost, by line.
std::string render_costs(const Inspection& inspection, const Style& style,
                         const std::string& indent);

/// "4.0 sectors a request (ideal 4.0)".
std::string cost_in_words(const SiteCost& site);

/// The first lines of what a kernel or a program printed.
std::string render_output(std::string_view output, const Style& style, const std::string& indent,
                          std::string_view printer = "kernel");

/// A file's lines, or none if it cannot be read.
std::vector<std::string> source_lines(const std::string& file);

/// The compiler's warnings go first, since a slip in the text explains whatever follows from it.
std::vector<Finding> in_reading_order(std::vector<Finding> findings);

}  // namespace lockstep
