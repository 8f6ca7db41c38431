// Happens-before and shadow memory alone, with no compiler and no kernel. The random programs are
// judged against an oracle that keeps, for each thread, the set of all the accesses that it
// follows.

#include <unistd.h>

#include <bitset>
#include <fstream>
#include <random>

#include "helpers.hpp"
#include "inspect/shadow_memory.hpp"

namespace lockstep::test::inspector {

using inspect::Conflict;
using inspect::kOrdersGlobal;
using inspect::kOrdersShared;
using inspect::kReachesDevice;

constexpr std::uint32_t kThreads = 8;
constexpr std::uint32_t kLanes = 4;
constexpr std::uint32_t kGroups = 3;
constexpr std::size_t kBytes = 16;

/// A launch of three groups of two small warps, on one buffer.
class Launch {
 public:
  explicit Launch(Space space = Space::global) : shadow(kBytes, space) { order.begin_group(0); }

  std::optional<Conflict> access(std::uint32_t local, Operation how, std::size_t offset = 0,
                                 std::size_t bytes = 4, inspect::SiteId site = 0) {
    order.switch_to(local);
    const inspect::PastAccess now = order.now(site);
    if (how == Operation::read) return shadow.read(order, now, offset, bytes);
    if (how == Operation::atomic) return shadow.atomic(order, now, offset, bytes, true);
    const std::array<std::byte, kBytes> old{};
    return shadow.write(order, now, offset, bytes, old.data(), value.data());
  }
  void update_flag(std::uint32_t local, const int& flag) {
    order.switch_to(local);
    order.acquire(&flag, Space::global);
    order.release(&flag, Space::global);
  }

  inspect::HappensBefore order{{{kGroups, 1, 1}, {kThreads, 1, 1}, kLanes}};
  inspect::ShadowMemory shadow;
  /// What a write stores, over zeros.
  std::array<std::byte, kBytes> value{std::byte{1}};
};

TEST_CASE("a barrier orders only its own group, and only the memory that it names", "[inspector]") {
  Launch launch;
  CHECK_FALSE(launch.access(0, Operation::write));
  launch.order.pass_barrier(kOrdersShared);
  CHECK(launch.access(1, Operation::read));
  launch.order.pass_barrier(kOrdersGlobal);
  CHECK_FALSE(launch.access(2, Operation::read));
  launch.order.begin_group(1);
  CHECK(launch.access(0, Operation::read));

  Launch in_shared_memory(Space::shared);
  in_shared_memory.access(0, Operation::write);
  in_shared_memory.order.begin_group(1);
  CHECK_FALSE(in_shared_memory.access(1, Operation::write));
}

TEST_CASE("a thread's own read does not hide another's from its write", "[inspector]") {
  Launch launch;
  launch.access(0, Operation::read);
  launch.access(1, Operation::read);
  CHECK(launch.access(1, Operation::write).value_or(Conflict{}).other.thread == 0 + 1);
}

TEST_CASE("bytes of one word are told apart, and keep what was known of the word", "[inspector]") {
  Launch launch;
  launch.access(0, Operation::write, 4);
  CHECK_FALSE(launch.access(1, Operation::write, 0, 1));
  CHECK_FALSE(launch.access(2, Operation::write, 1, 1));
  CHECK(launch.access(3, Operation::read, 7, 1).value_or(Conflict{}).offset == 7);
  const std::vector<inspect::Stretch> written = launch.shadow.stretches(Operation::write);
  REQUIRE(written.size() == 2);
  CHECK(std::tuple(written[0].end, written[1].begin, written[1].end) == std::tuple(2U, 4U, 8U));
}

TEST_CASE("a write that changes nothing is told from a race", "[inspector]") {
  Launch launch;
  launch.value = {};
  launch.access(0, Operation::write);
  CHECK(launch.access(1, Operation::write).value_or(Conflict{}).same_value);
  CHECK(launch.access(1, Operation::read));
}

TEST_CASE("a hand-over to another group needs a fence that reaches the device", "[inspector]") {
  const std::uint32_t reach = GENERATE(0, kOrdersGlobal, kOrdersGlobal | kReachesDevice);
  const int flag = 0;
  Launch launch;
  launch.access(0, Operation::write);
  if (reach != 0) launch.order.fence(reach);
  launch.update_flag(0, flag);
  launch.order.begin_group(1);
  launch.update_flag(5, flag);
  launch.order.fence(kOrdersGlobal | kReachesDevice);
  CHECK(launch.access(5, Operation::read).has_value() == ((reach & kReachesDevice) == 0));
  CHECK(launch.access(6, Operation::read));
}

TEST_CASE("a fence carries only what came before it, with or without a barrier", "[inspector]") {
  const bool is_fence_first = GENERATE(false, true);
  const std::uint32_t signaller = GENERATE(0, 1, 5);
  const int flag = 0;
  Launch launch;
  if (!is_fence_first) launch.access(0, Operation::write);
  launch.order.fence(kOrdersGlobal | kReachesDevice);
  if (is_fence_first) launch.access(0, Operation::write);
  if (signaller == 1) launch.order.pass_warp_barrier(0, 0b11);
  if (signaller == 5) launch.order.pass_barrier(kOrdersGlobal);
  launch.order.switch_to(signaller);
  launch.order.fence(kOrdersGlobal);
  launch.update_flag(signaller, flag);
  launch.order.begin_group(1);
  launch.update_flag(0, flag);
  CHECK(launch.access(0, Operation::read).has_value() == is_fence_first);
}

TEST_CASE("a read that a cache could answer needs a fence after the signal", "[inspector]") {
  using inspect::Sight;
  const int flag = 0;
  Launch launch;
  const inspect::PastAccess write = launch.order.now(0);
  launch.order.fence(kOrdersGlobal | kReachesDevice);
  launch.update_flag(0, flag);
  launch.order.begin_group(1);
  const auto sees = [&](Sight sight) { return launch.order.follows(write, Space::global, sight); };
  launch.order.fence(kOrdersGlobal | kReachesDevice);
  launch.update_flag(0, flag);
  CHECK(sees(Sight::at_once));
  CHECK_FALSE(sees(Sight::after_fence));
  launch.order.pass_barrier(kOrdersGlobal);
  launch.order.switch_to(3);
  CHECK_FALSE(sees(Sight::after_fence));
  launch.order.fence(kOrdersGlobal | kReachesDevice);
  CHECK(sees(Sight::after_fence));
  CHECK_FALSE(sees(Sight::never_between_groups));
}

TEST_CASE("a byte that is updated in place takes one small slot, and only if it is touched",
          "[inspector]") {
  const auto resident_bytes = [] {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<std::size_t>(::getpagesize());
  };
  constexpr std::size_t kTouched = std::size_t{4} << 20;
  Launch launch;
  launch.shadow = inspect::ShadowMemory(std::size_t{2} << 30, Space::global);
  const std::size_t before = resident_bytes();
  for (std::size_t offset = 0; offset < kTouched; ++offset) {
    launch.access(offset % kThreads, Operation::read, offset, 1);
    launch.access(offset % kThreads, Operation::write, offset, 1);
  }
  CHECK(resident_bytes() - before <= 11 * kTouched);
  CHECK(launch.shadow.touched_bytes() == kTouched);
  CHECK(launch.access(1, Operation::read, 0, 1).value_or(Conflict{}).both_read);
}

enum class Synchronisation : std::uint8_t { barriers, warp_barriers, hand_overs };

/// Takes random steps, in the inspector and in the oracle side by side.
class RandomProgram {
 public:
  RandomProgram(unsigned seed, Synchronisation with) : random_(seed), with_(with) {}

  void run() {
    for (std::uint32_t group = 0; group < kGroups; ++group) {
      launch_.order.begin_group(group);
      threads_ = {};
      for (std::size_t step = 0; step < kStepsEach; ++step) {
        const std::uint32_t local = random_() % kThreads;
        if (random_() % 3 == 0) {
          access(local);
        } else if (with_ == Synchronisation::hand_overs) {
          hand_over(local % 3);
        } else {
          barrier(local);
        }
      }
    }
  }

  /// The bytes on which the oracle, and shadow memory, have found a race.
  std::bitset<kBytes> racy, reported;

 private:
  static constexpr std::size_t kStepsEach = 24;
  using Accesses = std::bitset<kGroups * kStepsEach>;
  struct Thread {
    Accesses own, followed;
  };
  struct Made {
    inspect::PastAccess past;
    Operation how;
    std::size_t offset;
  };

  void access(std::uint32_t local) {
    if (with_ == Synchronisation::hand_overs) local %= 3;
    Thread& thread = threads_[local];
    const Accesses ordered = thread.own | thread.followed;
    const auto how = static_cast<Operation>(std::max(0, static_cast<int>(random_() % 5) - 2));
    const std::size_t offset = random_() % kBytes;
    const auto races_with = [&](std::size_t index) {
      const Made& other = made_[index];
      return !ordered[index] && other.offset == offset &&
             (other.how != how || how == Operation::write);
    };

    launch_.order.switch_to(local);
    Accesses follows;
    for (std::size_t index = 0; index < made_.size(); ++index) {
      follows[index] = launch_.order.follows(made_[index].past, Space::global);
      if (races_with(index)) racy.set(offset);
    }
    REQUIRE(follows == ordered);
    const auto site = static_cast<inspect::SiteId>(made_.size());
    if (const std::optional<Conflict> conflict = launch_.access(local, how, offset, 1, site)) {
      REQUIRE(races_with(conflict->other.site));
      reported.set(offset);
    }
    thread.own.set(site);
    made_.push_back({launch_.order.now(site), how, offset});
  }

  void barrier(std::uint32_t local) {
    std::bitset<kThreads> members;
    if (with_ == Synchronisation::warp_barriers && random_() % 8 != 0) {
      const std::uint32_t first = local / kLanes * kLanes;
      const std::uint64_t lanes = random_() % (1U << kLanes);
      launch_.order.pass_warp_barrier(first, lanes);
      members = lanes << first;
    } else if (random_() % 4 == 0) {
      launch_.order.pass_barrier(kOrdersGlobal);
      members.set();
    } else {
      launch_.order.pass_barrier(kOrdersShared);
    }
    Accesses all;
    for (std::size_t each = 0; each < kThreads; ++each) {
      if (members[each]) all |= threads_[each].own | threads_[each].followed;
    }
    for (std::size_t each = 0; each < kThreads; ++each) {
      if (members[each]) threads_[each].followed |= all;
    }
  }

  /// An atomic update of one of the flags, with a fence on each side.
  void hand_over(std::uint32_t local) {
    Thread& thread = threads_[local];
    const std::size_t flag = random_() % flags_.size();
    launch_.order.switch_to(local);
    launch_.order.fence(kOrdersGlobal | kReachesDevice);
    launch_.update_flag(local, flags_[flag]);
    launch_.order.fence(kOrdersGlobal | kReachesDevice);
    thread.followed |= released_[flag];
    released_[flag] |= thread.own | thread.followed;
  }

  std::mt19937 random_;
  Synchronisation with_;
  Launch launch_;
  std::array<Thread, kThreads> threads_{};
  std::vector<Made> made_;
  std::array<int, 4> flags_{};
  std::array<Accesses, 4> released_{};
};

TEST_CASE("random programs are ordered as the oracle orders them, and no report is false",
          "[inspector]") {
  const Synchronisation with = GENERATE(Synchronisation::barriers, Synchronisation::warp_barriers,
                                        Synchronisation::hand_overs);
  std::size_t racy_bytes = 0;
  constexpr unsigned kPrograms = 400;
  for (unsigned seed = 0; seed < kPrograms; ++seed) {
    INFO("seed " << seed);
    RandomProgram program(seed, with);
    program.run();
    // Finer ordering can hide a race behind two reads, since shadow memory keeps no more.
    if (with == Synchronisation::barriers) REQUIRE(program.reported == program.racy);
    racy_bytes += program.reported.count();
  }
  CHECK(racy_bytes > kPrograms);
  CHECK(racy_bytes < kPrograms * kBytes / 2);
}

}  // namespace lockstep::test::inspector
