// The parts of the virtual GPU, each alone.

#include <random>
#include <set>

#include "helpers.hpp"
#include "model/occupancy.hpp"
#include "model/request.hpp"

namespace lockstep::test::model_parts {

using namespace lockstep::model;

constexpr std::uint64_t kBase = 1 << 20;

Request strided(std::uint32_t bytes, std::uint64_t stride, Space space, std::uint64_t offset = 0,
                Pipe pipe = Pipe::load) {
  Addresses addresses{};
  for (std::uint32_t lane = 0; lane < kModelLanes; ++lane)
    addresses[lane] = kBase + offset + (lane * stride);
  std::vector<LineUse> uses;
  return price_request(addresses, bytes, pipe, space, uses);
}

TEST_CASE("A request's sectors and passes follow its stride", "[model]") {
  CHECK(strided(4, 4, Space::global).sectors == 4);
  CHECK(strided(4, 4, Space::global, 4).sectors == 5);
  CHECK(strided(4, 4, Space::global, 4).partial_sectors == 2);
  CHECK(strided(4, 8, Space::global).sectors == 8);
  CHECK(strided(4, 8, Space::global).ideal_sectors == 4);
  CHECK(strided(4, 4096, Space::global).sectors == 32);
  CHECK(strided(4, 0, Space::global).sectors == 1);
  CHECK(strided(16, 16, Space::global).sectors == 16);

  CHECK(strided(4, 4, Space::shared).passes == 1);
  CHECK(strided(4, 8, Space::shared).passes == 2);
  CHECK(strided(4, 128, Space::shared).passes == 32);
  CHECK(strided(4, 132, Space::shared).passes == 1);
  CHECK(strided(4, 0, Space::shared).passes == 1);
  CHECK(strided(16, 16, Space::shared).passes == 4);
  CHECK(strided(4, 4, Space::constant).passes == 32);
  CHECK(strided(4, 0, Space::global, 0, Pipe::atomic).turns == 32);
}

TEST_CASE("Sectors agree with a count of every byte", "[model]") {
  std::mt19937 random(GENERATE(range(0, 200)));
  const std::uint32_t bytes = 1U << (random() % 5);
  Addresses addresses{};
  std::set<std::uint64_t> sectors;
  for (std::uint64_t& address : addresses) {
    if (random() % 4 == 0) continue;
    address = kBase + (random() % 300 * bytes);
    for (std::uint32_t byte = 0; byte < bytes; ++byte) sectors.insert((address + byte) / 32);
  }
  std::vector<LineUse> uses;
  CHECK(price_request(addresses, bytes, Pipe::store, Space::global, uses).sectors ==
        sectors.size());
  std::set<std::uint64_t> listed;
  for (const LineUse& use : uses) {
    for (std::uint32_t i = 0; i < 4; ++i) {
      if ((use.sectors >> i & 1U) != 0) listed.insert((4 * use.line) + i);
    }
  }
  CHECK(listed == sectors);
}

TEST_CASE("Occupancy names what limits it", "[model]") {
  const Card card = load_card("a100-40gb");
  const auto limited = [&](std::uint32_t threads, std::uint32_t registers, std::size_t shared) {
    const Occupancy occupancy =
        occupancy_of(card, {.registers = registers}, {.group_size = {threads, 1, 1}}, shared << 10);
    return fmt::format("{} by {}", occupancy.groups, occupancy.limit);
  };
  CHECK(limited(256, 32, 0) == "8 by threads");
  CHECK(limited(32, 32, 0) == "32 by groups");
  CHECK(limited(256, 128, 0) == "2 by registers");
  CHECK(limited(256, 32, 48) == "3 by shared memory");
  CHECK(limited(256, 32, 200) == "0 by shared memory");
}

std::string complaint_about(const std::string& card) {
  try {
    load_card(card);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it loaded";
}

TEST_CASE("A user's card is read as saved, and its faults have lines", "[model]") {
  const Sandbox sandbox;
  const Card card = load_card(sandbox.write(
      "my card.toml",
      "\xEF\xBB\xBFtitle = \"Zoë's\"\r\nlike = \"RTX 3060\"\r\nmultiprocessors = 14\r\n"));
  CHECK(card.title == "Zoë's");
  CHECK(card.multiprocessors == 14);
  CHECK(card.clock_hz == load_card("rtx-3060").clock_hz);

  const auto complaint = [&](const std::string& line) {
    return complaint_about(sandbox.write("bad.toml", "like = \"t4\"\n" + line));
  };
  CHECK_SAYS(complaint("clock_mzh = 900"), "bad.toml:2: a card has no `clock_mzh`. Did you mean");
  CHECK_SAYS(complaint("clock_mhz = \"900\""), "bad.toml:2: `clock_mhz` is a number from");
  CHECK_SAYS(complaint("multiprocessors = 0"), "bad.toml:2: `multiprocessors` is a number");
  CHECK_SAYS(complaint("l2_mib = nan"), "bad.toml:2: `l2_mib` is a number");
  CHECK_SAYS(complaint("l2_mib ="), "bad.toml:2: ");
  CHECK_SAYS(complaint("format = 2"), "bad.toml:2: this Lockstep reads cards of format 1");
  CHECK_SAYS(complaint_about(sandbox.write("bare.toml", "capability = 8")), "has no `multi");
  CHECK_SAYS(complaint_about(sandbox.write("self.toml", "like = \"self.toml\"")), "circle");
  CHECK_SAYS(complaint_about("rtx-3061"), "Did you mean rtx-3060?");
}

TEST_CASE("The cards have the peaks of their data sheets", "[model]") {
  const std::map<std::string, double> teraflops{
      {"v100", 15.7},     {"t4", 8.1},        {"a100-40gb", 19.5},   {"a100-80gb", 19.5},
      {"h100", 67},       {"rtx-2070", 7.5},  {"rtx-2080-ti", 13.4}, {"rtx-3060", 12.7},
      {"rtx-3080", 29.8}, {"rtx-3090", 35.6}, {"rtx-a6000", 38.7},   {"rtx-4070-ti-super", 44.1},
      {"rtx-4090", 82.6}};
  CHECK(built_in_cards().size() == teraflops.size());
  for (const Card& card : built_in_cards()) {
    INFO(card.name);
    // A card under load runs a little above or below its boost clock.
    CHECK(std::abs((card.peak_flops(card.f32_lanes) / 1e12 / teraflops.at(card.name)) - 1) < 0.12);
    CHECK(card.l2_read_rate > card.memory_read_rate);
  }
}

}  // namespace lockstep::test::model_parts
