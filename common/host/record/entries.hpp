#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "findings/finding.hpp"

// What a host program asked of its API, in words that suit all three. An observer inside the
// program appends entries to a file, and the checker reads them afterwards.

namespace lockstep::record {

/// Queues, memories and commands are each numbered from 1, in the order of their entries.
using Id = std::uint32_t;

/// In place of a memory's number: the offset is an address in the program.
inline constexpr Id kHostMemory = 0;
inline constexpr std::size_t kMaxCommands = 20'000;
inline constexpr std::size_t kMaxRecordBytes = std::size_t{32} << 20;

/// Where the program made a call.
struct Origin {
  /// In the program's source, if the observer knows it.
  std::uint32_t line = 0;
  /// Otherwise addresses in the executable file, innermost first, for addr2line.
  std::vector<std::uint64_t> callers;
};

struct Device {
  std::string name;
  /// The most queues that one family has for kernels; 0 if there is no limit.
  std::uint32_t queues = 0;
};

/// A queue or a stream.
struct Queue {
  Origin origin;
};

struct Memory {
  std::uint64_t bytes = 0;
  /// Pinned memory and the like, which takes none of the device's.
  bool on_host = false;
  Origin origin;
};

/// The host can fill a memory and read it without any command.
struct Mapped {
  Id memory = 0;
};

struct Release {
  Id memory = 0;
};

/// A kernel or a pipeline was made ready to launch.
struct Build {
  std::string name;
  /// With defines, template arguments or specialisation constants.
  bool specialised = false;
  Origin origin;
};

struct Access {
  Id memory = kHostMemory;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  /// May write, and perhaps read as well.
  bool writes = false;

  [[nodiscard]] bool overlaps(const Access& other) const {
    return memory == other.memory && offset < other.offset + other.bytes &&
           other.offset < offset + bytes;
  }
};

/// A marker does no work. It stands for an event, a fence, a semaphore or a wait for one.
enum class Work : std::uint8_t { marker, kernel, upload, download, copy, fill };

/// Work given to a queue. Only `after`, and what the host has already waited for, order it.
struct Command {
  Id queue = 0;
  Work work = Work::marker;
  /// Of a kernel.
  std::string name;
  std::vector<Access> accesses;
  /// Earlier commands that end before this one starts.
  std::vector<Id> after;
  Origin origin;
  /// It may use far less than `accesses`. The observer learns which bytes, and reports any race.
  bool accesses_are_bounds = false;
};

/// clFlush or vkQueueSubmit.
struct Submit {
  Id queue = 0;
  Origin origin;
};

/// The host asked whether commands had ended. Blocking copies are waits too.
struct Wait {
  /// Those that it now knows to have ended; none if it was told "not yet".
  std::vector<Id> commands;
  /// It was a poll, or had a time limit.
  bool limited = false;
  Origin origin;
};

/// The host used memory that belonged to a command.
struct Touch {
  Id command = 0;
  bool writes = false;
  Origin origin;
};

/// When a command really ran, in seconds from any fixed moment.
struct Times {
  Id command = 0;
  double start = 0;
  double end = 0;
};

/// The program opened a file in its own folder.
struct Opened {
  std::string file;
};

/// Something that the observer itself found. Without a place, the finding is put at `origin`.
struct Fault {
  Finding finding;
  Origin origin;
};

/// The host has learned that a message to or from another rank has ended.
struct Exchange {
  /// 0 for a message that was received.
  std::uint64_t sent_bytes = 0;
};

/// The title of the fault that each rank records when they all wait for each other.
inline constexpr const char* kDeadlockTitle = "deadlock between the ranks";

using Entry = std::variant<Device, Queue, Memory, Mapped, Release, Build, Command, Submit, Wait,
                           Touch, Times, Opened, Fault, Exchange>;

/// One line of JSON, with its newline.
std::string encode(const Entry& entry);

/// The entries of whole lines. A program can write anything to its record, so this throws
/// InputError for a line that is no entry, or that names something not yet made.
std::vector<Entry> decode(std::string_view lines);

}  // namespace lockstep::record
