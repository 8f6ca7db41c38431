#include <random>

#include "helpers.hpp"
#include "host/observers/vk_observer/observer.hpp"
#include "host/order/activity.hpp"
#include "host/order/hazards.hpp"
#include "host/order/timeline.hpp"

/// The layer would end the program here.
void lockstep::vk_observer::stop(const Finding& finding, const record::Origin& /*origin*/) {
  throw KernelError(finding);
}

namespace lockstep::test::history {

using record::Command;
using record::Work;

constexpr record::Access kFillFirstHalf{1, 0, 50, true};
constexpr record::Access kReadAll{1, 0, 100, false};

/// Two queues and a buffer, followed by `rest`, by way of the record's text.
programs::History after_setup(const std::vector<record::Entry>& rest) {
  std::string lines = record::encode(record::Queue{}) + record::encode(record::Queue{}) +
                      record::encode(record::Memory{100});
  for (const record::Entry& entry : rest) lines += record::encode(entry);
  return programs::History(record::decode(lines));
}

std::optional<Finding> race_in(const std::vector<record::Entry>& rest) {
  const auto by_line = [](const record::Origin& origin) {
    return std::vector<Place>{{"program", origin.line}};
  };
  return programs::Hazards(after_setup(rest), Backend::cuda, by_line).race();
}

TEST_CASE("the order of random commands is that of a search of their graph", "[history]") {
  std::mt19937 random(GENERATE(range(0U, 200U)));
  programs::CommandOrder order;
  std::vector<programs::Timestamp> stamps;
  std::vector<std::set<std::size_t>> ancestors;
  std::set<std::size_t> awaited;
  const auto add_with_ancestors = [&](std::set<std::size_t>& set, std::size_t command) {
    set.insert(command);
    set.insert(ancestors[command].begin(), ancestors[command].end());
  };
  for (std::size_t next = 0; next < 30; ++next) {
    std::vector<const programs::Timestamp*> after;
    ancestors.push_back(awaited);
    for (std::size_t edges = next == 0 ? 0 : random() % 3; edges > 0; --edges) {
      const std::size_t earlier = random() % next;
      after.push_back(&stamps[earlier]);
      add_with_ancestors(ancestors[next], earlier);
    }
    stamps.push_back(order.issue(after));
    std::set<std::size_t> covered;
    for (std::size_t earlier = 0; earlier < next; ++earlier) {
      if (stamps[next].covers(stamps[earlier])) covered.insert(earlier);
    }
    REQUIRE(covered == ancestors[next]);
    if (random() % 6 != 0) continue;
    const std::size_t ended = random() % stamps.size();
    order.wait_for(stamps[ended]);
    add_with_ancestors(awaited, ended);
  }
}

TEST_CASE("commands that share bytes race unless something orders them", "[history]") {
  const Command upload{
      .queue = 1, .work = Work::upload, .accesses = {kFillFirstHalf}, .origin = {7}};
  Command kernel{.queue = 2, .work = Work::kernel, .accesses = {kReadAll}, .origin = {9}};

  const Finding race = race_in({upload, kernel}).value_or(Finding{});
  CHECK(race.kind == FindingKind::race);
  CHECK(race.place.line == 9);
  CHECK(race.related.at(0).place.line == 7);
  CHECK_SAYS(race.cure, "cudaStreamWaitEvent");

  CHECK_FALSE(race_in({upload, record::Wait{{1}}, kernel}));
  CHECK(race_in({upload, record::Wait{{}, true}, kernel}));
  CHECK(race_in({upload, kernel, record::Wait{{1}}}));
  CHECK_FALSE(race_in({kernel, kernel}));
  CHECK_FALSE(race_in({upload, Command{.queue = 2, .accesses = {{1, 50, 50, true}}}}));

  // A chain of markers, longer than one word of the bit sets.
  std::vector<record::Entry> chain{upload};
  for (record::Id id = 1; id < 200; ++id) chain.emplace_back(Command{.queue = 2, .after = {id}});
  kernel.after = {200};
  chain.emplace_back(kernel);
  CHECK_FALSE(race_in(chain));
  std::get<Command>(chain[100]).after.clear();
  CHECK(race_in(chain));
}

TEST_CASE("the timeline and the counts show what may overlap", "[history]") {
  const auto two_chunks = [](record::Id second_queue, std::vector<record::Id> second_follows) {
    return after_setup(
        {Command{1, Work::upload}, Command{.queue = 1, .work = Work::kernel, .after = {1}},
         Command{.queue = second_queue, .work = Work::upload, .after = std::move(second_follows)},
         Command{.queue = second_queue, .work = Work::kernel, .after = {3}}});
  };
  const programs::History apart = two_chunks(2, {});
  CHECK(programs::Activity(apart, Backend::cuda).kernels_free_to_overlap == 2);
  CHECK(draw_timeline(apart, Backend::cuda).at(1).starts_with("stream 1 |[U][K]   "));
  CHECK(draw_timeline(apart, Backend::cuda).at(2).starts_with("stream 2 |   [U][K]"));

  const programs::History together = two_chunks(1, {2});
  CHECK(programs::Activity(together, Backend::cuda).kernels_free_to_overlap == 0);
  CHECK(draw_timeline(together, Backend::cuda).at(1).starts_with("stream 1 |[U][K][U][K]"));
}

TEST_CASE("a record that makes no sense is refused", "[history]") {
  CHECK_THROWS_AS(record::decode("rubbish\n"), InputError);
  CHECK_THROWS_AS(record::decode("{\"type\": 99}\n"), InputError);
  CHECK_THROWS_AS(after_setup({Command{.queue = 3}}), InputError);
  CHECK_THROWS_AS(after_setup({Command{.queue = 1, .after = {1}}}), InputError);
  CHECK_THROWS_AS(after_setup({Command{.queue = 1, .accesses = {{2}}}}), InputError);
  CHECK_THROWS_AS(after_setup({record::Wait{{1}}}), InputError);
  // A program may be stopped in the middle of a line.
  CHECK(record::decode(record::encode(record::Queue{}) + "{\"ty").size() == 1);
}

TEST_CASE("Vulkan orders only what a barrier or a semaphore names", "[history]") {
  constexpr VkPipelineStageFlags kCompute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  constexpr VkPipelineStageFlags kTransfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const record::Call call;
  const record::Id first = call->add_queue();
  const record::Id second = call->add_queue();
  vk_observer::Dependencies ordering;
  const record::Id upload =
      ordering.issue({.queue = first, .work = Work::upload, .accesses = {kFillFirstHalf}});
  const auto kernel_follows = [&](record::Id queue) {
    const record::Id id =
        ordering.issue({.queue = queue, .work = Work::kernel, .accesses = {kReadAll}});
    return std::ranges::count(call->pending().at(id).after, upload) > 0;
  };
  const vk_observer::Barrier::Memory shown{VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_SHADER_READ_BIT};

  CHECK_FALSE(kernel_follows(first));
  ordering.apply(first, {kCompute, kCompute, {shown}});
  CHECK_FALSE(kernel_follows(first));
  ordering.apply(first, {kTransfer, kCompute});
  CHECK_SAYS(finding_of([&] { kernel_follows(first); }).title, "not their memory");
  ordering.apply(first, {kTransfer, kCompute, {shown}});
  CHECK(kernel_follows(first));

  CHECK_FALSE(kernel_follows(second));
  ordering.await(second, kTransfer, ordering.signal(first));
  CHECK_FALSE(kernel_follows(second));
  ordering.await(second, kCompute, ordering.signal(first));
  CHECK(kernel_follows(second));
}

}  // namespace lockstep::test::history
