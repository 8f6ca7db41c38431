#pragma once

#include <string>
#include <string_view>

// Users' text, made to stay text in a page, a spreadsheet or a shell.

namespace lockstep {

/// For an element's content or a double-quoted attribute, in HTML or XML.
std::string html_text(std::string_view text);
/// The same for a message, with what is between backticks set as code.
std::string html_prose(std::string_view text);
/// One quoted cell.
std::string csv_text(std::string_view text);
/// One word of a command that the user may paste, quoted only if it needs to be.
std::string shell_word(std::string_view text);

}  // namespace lockstep
