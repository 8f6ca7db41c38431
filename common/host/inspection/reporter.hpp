#pragma once

#include "emulator/estimator.hpp"
#include "host/build/report.hpp"

namespace lockstep::cudart {

/// Collects what is found in a program, and passes each error on at once in case of a crash.
class Reporter {
 public:
  /// `pass_on` is told of each error and warning, in place of standard error.
  Reporter(Backend backend, RunSettings settings, std::function<void(const Finding&)> pass_on = {});

  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  [[nodiscard]] bool has_errors() const { return has_gone_wrong_; }

  /// Null unless launches are to be estimated.
  emulator::Estimator* estimator() { return estimator_ ? &*estimator_ : nullptr; }

  void add(const Finding& error);
  /// For an error that has no bearing on what follows, and so hides no later one.
  void add_harmless(const Finding& error);
  /// Does nothing unless the program is inspected.
  void warn(const Finding& warning);
  [[nodiscard]] std::uint64_t launches() const { return report_.launches; }
  /// For an error that could be the mere result of an earlier one.
  void add_if_first(const Finding& error);
  void add_launch(Inspection inspection);
  void save() const;

  /// Ends the program, as an operating system would at this fault.
  [[noreturn]] void stop(const Finding& error);
  /// Ends the program, though it has done nothing wrong.
  [[noreturn]] void give_up(const std::string& why);
  [[noreturn]] void end(int exit_code) const;

 private:
  void insert(const Finding& error);

  Backend backend_;
  RunSettings settings_;
  std::function<void(const Finding&)> pass_on_;
  std::optional<emulator::Estimator> estimator_;
  Report report_;
  std::size_t errors_ = 0;
  bool has_gone_wrong_ = false;
};

}  // namespace lockstep::cudart
