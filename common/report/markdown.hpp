#pragma once

#include "report/style.hpp"

namespace lockstep {

/// Lays Markdown out for a terminal. A table too wide for it becomes a list.
std::string render_markdown(std::string_view markdown, const Style& style);

}  // namespace lockstep
