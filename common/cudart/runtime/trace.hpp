#pragma once

#include "host/record/entries.hpp"

// The record of API calls that a lesson's checker reads. Each function does nothing, and gives 0,
// when no checker has asked for one.

namespace lockstep::cudart::trace {

bool is_on();
bool wants_inspection();
/// The checker wants to see what the program answers when its kernels do nothing.
bool skips_kernels();

record::Id queue();
record::Id memory(std::size_t bytes, bool on_host);
/// The host can use it with no copy.
void mapped(record::Id memory);
void release(record::Id memory);
void build(const std::string& kernel, const record::Origin& origin);
record::Id command(record::Command command);
void wait(std::vector<record::Id> commands, bool is_poll);
void fault(const Finding& finding);

}  // namespace lockstep::cudart::trace
