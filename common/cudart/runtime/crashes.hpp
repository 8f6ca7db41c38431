#pragma once

namespace lockstep::cudart {

/// From now on, a signal that would end the program becomes a finding at the line that raised it.
void report_crashes();

}  // namespace lockstep::cudart
