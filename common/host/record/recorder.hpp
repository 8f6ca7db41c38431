#pragma once

#include <map>
#include <mutex>

#include "host/record/entries.hpp"
#include "host/record/guard.hpp"
#include "support/descriptor.hpp"

namespace lockstep::record {

/// Names the file to append to. Without it nothing is written, and the rest still works.
inline constexpr const char* kRecordVariable = "LOCKSTEP_RECORD";
/// Holds a Mode's name. The default is free.
inline constexpr const char* kModeVariable = "LOCKSTEP_RECORD_MODE";

enum class Mode : std::uint8_t {
  /// The program runs as it would alone, and the observer notes times if it can.
  free,
  /// Host memory that a command uses is out of bounds until the host has waited for the command.
  /// The device may use that memory only during a Call.
  strict,
  /// As strict, but kernels are recorded and not run. A right answer then came from the CPU.
  idle,
};

/// Writes a program's record, and follows what its host has waited for. Use it through a Call.
class Recorder {
 public:
  static Recorder& instance();

  [[nodiscard]] Mode mode() const { return mode_; }

  /// For the entries that have no function below. An empty origin becomes the present call's.
  void add(Entry entry);
  Id add_queue();
  Id add_memory(std::uint64_t bytes, bool on_host = false);
  /// Adds a command that also follows the one before it on its queue, if `in_order`.
  Id issue(Command command, bool in_order = true);
  /// Notes a wait, and returns in order the commands that it is the first to cover.
  std::vector<Id> wait(Wait wait);

  /// Says where the host sees bytes `offset` onwards of a memory; null when it no longer does.
  void map(Id memory, void* address, std::uint64_t offset = 0, std::uint64_t bytes = 0);
  [[nodiscard]] bool is_mapped(Id memory) const { return mappings_.contains(memory); }
  /// Keeps what an ended command wrote from the host, until reveal() is given the same bytes.
  void withhold(Id command, const Access& written) { withheld_.emplace_back(command, written); }
  void reveal(const Access& written);

  /// The commands that the host has not waited for.
  [[nodiscard]] const std::map<Id, Command>& pending() const { return pending_; }
  /// Those of one queue.
  [[nodiscard]] std::vector<Id> pending_on(Id queue) const;

  /// For memory that the program hands to the operating system, where a guard raises no signal.
  void check_use(const void* address, std::size_t bytes, bool writes);

 private:
  friend class Call;
  struct Window {
    std::byte* address;
    Access part;
  };

  Recorder();
  [[nodiscard]] std::vector<Guard::Claim> claims() const;

  std::recursive_mutex mutex_;
  int depth_ = 0;
  Mode mode_ = Mode::free;
  Descriptor file_;
  Id memories_ = 0;
  Id commands_ = 0;
  /// By queue, from index 0.
  std::vector<Id> latest_;
  std::map<Id, Command> pending_;
  std::map<Id, Window> mappings_;
  std::vector<std::pair<Id, Access>> withheld_;
  Guard guard_;
};

/// Lasts for one call of the API. It locks the recorder and lifts the guards on host memory.
class Call {
 public:
  Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  Recorder* operator->() const { return &recorder_; }

 private:
  Recorder& recorder_ = Recorder::instance();
};

/// The calls in the executable that led here.
Origin here();

}  // namespace lockstep::record
