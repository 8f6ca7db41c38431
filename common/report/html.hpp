#pragma once

#include "launch/kernel_run.hpp"

namespace lockstep {

/// One page that needs no other file: the source, with findings, counts and a picture of the worst
/// request under each line.
std::string annotated_source_html(const KernelRun& run);

/// A whole page round `body`, with the style that such pages share and then `style`.
std::string html_page(const std::string& title, const std::string& body,
                      std::string_view style = {});

std::string finding_note(const Finding& finding);

}  // namespace lockstep
