#pragma once

#include "compute/batch.hpp"
#include "trace/watchlist.hpp"

// What the threads of one group did, in a form that needs neither the kernel nor its memory.

namespace lockstep::trace {

/// Recording stops here, so that the page stays quick to open.
inline constexpr std::size_t kMaxEvents = 250'000;

enum class Deed : std::uint8_t { read, write, atomic, assign, branch, choose, barrier, warp };

/// The name in JSON.
std::string_view name_of(Deed deed);

/// A variable, or one member of a GLSL block. Each number in it is a cell.
struct Array {
  std::string name;
  Space space = Space::global;
  /// The length along each index, outermost first. Empty if it is no array.
  std::vector<std::uint64_t> extents;
  /// The suffix of each number in an element.
  std::vector<std::string> members;

  [[nodiscard]] std::uint64_t cell_count() const;
  /// Counts elements through all the indices. A cell that is out of bounds has one too.
  [[nodiscard]] std::int64_t element_of(std::int64_t cell) const;
  /// "tile[3][4]" or "points[7].x".
  [[nodiscard]] std::string cell_name(std::int64_t cell) const;
};

/// What many events have in common.
struct Action {
  Place place;
  Deed deed = Deed::read;
  std::uint32_t array = kNone;
  Number number;
  /// Of a branch that compares two numbers.
  std::string relation;
};

/// One thread does one thing with one number.
struct Event {
  enum Flag : std::uint8_t {
    /// A branch's condition is true.
    kHolds = 1,
    kOutOfBounds = 2,
    /// What it reads has never been written.
    kUnset = 4,
    /// The inspector took this access as its example of a finding.
    kReported = 8,
  };

  /// What is read or written, or a comparison's left side.
  std::uint64_t value = 0;
  /// What an atomic replaced, or a comparison's right side.
  std::uint64_t other = 0;
  std::int64_t cell = 0;
  std::uint32_t action = 0;
  std::uint32_t step = 0;
  /// A stretch of Trace::sources.
  std::uint32_t first_source = 0;
  /// Its number within the group.
  std::uint16_t thread = 0;
  std::uint8_t source_count = 0;
  std::uint8_t flags = 0;
};

/// One line, run once by the threads that would be there together on a GPU.
struct Step {
  /// One that is on the line.
  std::uint32_t action = 0;
  /// How many barriers the group has passed.
  std::uint32_t phase = 0;
};

/// A barrier that the whole group passed.
struct Barrier {
  Place place;
  /// How often it has been passed, from 1; 0 if it is in no loop.
  std::uint32_t round = 0;
  /// The loop's body has no access and no barrier below it.
  bool ends_round = false;

  /// "in round 2", "after round 2", or nothing.
  [[nodiscard]] std::string round_in_words() const;
};

struct Trace {
  std::string kernel;
  Backend backend = Backend::opencl;
  LaunchShape shape;
  std::uint32_t subgroup_size = kModelLanes;
  /// Counted from 1. It is 0 if nothing was traced.
  std::uint32_t launch = 0;
  std::uint32_t launches = 0;
  /// Both are numbered through, x first.
  std::uint64_t group = 0;
  /// The one that was asked for, or else the one at fault, or else the first.
  std::uint32_t thread = 0;
  /// The numbers that the kernel was given, by name.
  std::vector<std::pair<std::string, std::string>> arguments;

  std::vector<Array> arrays;
  std::vector<Action> actions;
  /// In the order in which the emulator ran them.
  std::vector<Event> events;
  /// Indices of events whose values went into a later one.
  std::vector<std::uint32_t> sources;
  std::vector<Step> steps;
  std::vector<Barrier> barriers;
  /// There were more than kMaxEvents.
  bool is_cut = false;

  /// Of the launches, as `inspect` gives them.
  std::vector<Finding> findings;
  /// The events of the first error that are in this group: for a race, the later access and then
  /// the earlier.
  std::vector<std::uint32_t> suspects;
};

/// The shortest text that tells the number from all others of its type.
std::string number_text(std::uint64_t bits, Number number);

/// "5" or "(5, 1)", for a thread or a group that is numbered through `extent`.
std::string coordinates_text(std::uint64_t number, const Extent& extent);

struct Request {
  enum class Keep : std::uint8_t {
    everything,
    one_thread,
    /// One thread's events, and what any thread writes to shared or global memory.
    thread_and_writes,
  };

  /// Counted from 1. With 0, it is the first launch that has an error, or else the first.
  std::uint32_t launch = 0;
  /// Coordinates, or one number that counts through. Empty chooses in the same way.
  std::vector<std::uint32_t> group;
  std::vector<std::uint32_t> thread;
  Keep keep = Keep::everything;
};

/// What the emulator's Device is besides, when it is opened with DeviceOptions::inspect.
class Source {
 public:
  virtual ~Source();

  /// Runs the batch under the inspector, as far as its first error, and records one group. Throws
  /// InputError if there is no such launch, group or thread.
  virtual Trace trace(const Batch& batch, const Request& request) = 0;
};

}  // namespace lockstep::trace
