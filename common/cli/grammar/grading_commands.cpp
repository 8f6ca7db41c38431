#include "cli/grammar/grammar.hpp"

namespace lockstep::cli {

void add_grading_commands(Grammar& /*grammar*/) {}

}  // namespace lockstep::cli
