#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_demo_command(Grammar& /*grammar*/) {}

}  // namespace lockstep::cli
