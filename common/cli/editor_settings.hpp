#pragma once

#include "workspace/workspace.hpp"

namespace lockstep::cli {

/// Brings the workspace's compile_commands.json up to date, so that clangd reads each file as
/// Lockstep compiles it. A file that the learner has written or changed is left alone. Returns a
/// sentence on what was done or why nothing could be, or nothing if it was up to date.
std::string write_editor_settings(const Workspace& workspace, const Catalogue& catalogue);

}  // namespace lockstep::cli
