#include "report/progress_meter.hpp"

#include <fmt/core.h>

namespace lockstep {

std::string ProgressMeter::update(const std::string& task, std::size_t done, std::size_t total) {
  const std::size_t grain = on_terminal_ ? 1 : 25;
  const std::size_t percent = done >= total ? 100 : 100 * done / total / grain * grain;
  if (task == task_ && percent == shown_percent_) return {};
  const std::string before = task == task_ ? "" : close();
  task_ = task;
  shown_percent_ = percent;
  return fmt::format("{}{}  [{:-<25}] {:>3}%  {}{}", before, on_terminal_ ? "\r" : "",
                     std::string(percent / 4, '#'), percent, task,
                     on_terminal_ && percent < 100 ? "" : "\n");
}

std::string ProgressMeter::close() {
  const bool open = on_terminal_ && !task_.empty() && shown_percent_ < 100;
  task_.clear();
  return open ? "\n" : "";
}

}  // namespace lockstep
