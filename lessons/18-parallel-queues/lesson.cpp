#include "course/host_program.hpp"
#include "plan.hpp"

namespace lockstep::parallel_queues {

constexpr std::uint64_t kTwoTo32 = std::uint64_t{1} << 32;

/// The sequence's element at `index`, which the program makes in the same way.
std::uint32_t sample(std::uint64_t index, std::uint32_t key) {
  return static_cast<std::uint32_t>((index * 0x9E3779B97F4A7C15) >> 32) ^ key;
}

std::uint32_t scrambled(std::uint32_t x, std::uint64_t index) {
  const std::uint32_t mixed = (x ^ static_cast<std::uint32_t>(index)) * 0x85EBCA6B;
  return (mixed ^ (mixed >> 15)) + static_cast<std::uint32_t>(index >> 32);
}

/// The problem: the sum of each chunk of the scrambled sequence. The sizes are the number of
/// elements, the length of a chunk and the index of the first element.
struct SequenceProblem {
  explicit SequenceProblem(Problem& problem) {
    const std::uint64_t end = problem.size.z + problem.size.x;
    const auto key = static_cast<std::uint32_t>(problem.random.bits());
    std::vector<std::uint32_t> sums;
    std::vector<double> if_index_is_cut;
    std::vector<double> if_first_is_cut;
    for (std::uint64_t first = problem.size.z; first < end; first += problem.size.y) {
      std::uint32_t sum = 0;
      std::uint32_t high_halves = 0;
      const std::uint64_t stop = std::min(end, first + problem.size.y);
      for (std::uint64_t i = first; i < stop; ++i) {
        sum += scrambled(sample(i, key), i);
        high_halves += static_cast<std::uint32_t>(i >> 32);
      }
      sums.push_back(sum);
      if_index_is_cut.push_back(sum - high_halves);
      if_first_is_cut.push_back(sum - static_cast<std::uint32_t>((first >> 32) * (stop - first)));
    }
    problem.expect(declare_files(problem, key, sums.size()), sums)
        .suspect(if_index_is_cut,
                 "This is the answer with an index of 32 bits, which starts again from 0 at "
                 "4,294,967,296. The kernel must work out all 64 bits of it.")
        .suspect(if_first_is_cut,
                 "This is the answer when a chunk's first index is cut to 32 bits on its way to "
                 "the kernel. Keep it in a 64-bit type all the way.");
  }
};

std::vector<std::string> arguments_for(const Case& size) {
  return command_line(size.z, size.x, size.y);
}

void define(LessonBuilder& lesson) {
  const ProgramGoal bounded{
      "to keep at most two chunks' buffers on the device",
      "Make an input and an output buffer for each of two slots, and use them again and again.",
      [](const Activity& did, const Case& size) {
        // The fifth buffer is room for a driver's padding.
        return Goal::Outcome{did.peak_device_bytes < 5 * size.y * sizeof(std::uint32_t),
                             in_bytes(did.peak_device_bytes) + " of device memory at most"};
      }};
  const ProgramGoal in_flight{
      "to send each chunk while the one before is still in flight",
      "Give the chunks to two slots in turn. Wait for a slot only when you need it again, and for "
      "that slot alone.",
      [](const Activity& did, const Case&) {
        return Goal::Outcome{did.kernels > 1 && did.kernels_queued_ahead + 1 == did.kernels};
      }};
  const ProgramGoal overlapping{
      "to let each kernel overlap another chunk's transfers",
      "One queue runs its commands one after another. Give each slot a queue or stream of its own.",
      [](const Activity& did, const Case&) {
        if (did.device_has_one_queue) {
          return Goal::Outcome{
              true,
              "This device has only one queue. Both slots share it, so its barriers keep each "
              "kernel from overlapping any transfer. The host's work still overlaps the device's."};
        }
        return Goal::Outcome{
            did.queues_used >= 2 && did.kernels_free_to_overlap == did.kernels,
            fmt::format("{} of {} may overlap a transfer, on {}", did.kernels_free_to_overlap,
                        counted(did.kernels, "kernel"), counted(did.queues_used, "queue"))};
      }};

  const std::vector<std::string> axes{"count", "chunk", "first"};
  const Case across_the_edge{20'011, 3'000, kTwoTo32 - 7'000};
  add_program_step<SequenceProblem>(lesson,
                                    {.title = "a 64-bit index",
                                     .axes = axes,
                                     .cases = {across_the_edge, {1, 3'000, 5 * kTwoTo32}}},
                                    {.arguments = arguments_for});
  add_program_step<SequenceProblem>(
      lesson,
      {.title = "two queues",
       .axes = axes,
       .cases = {across_the_edge},
       .large = {{2'000'000, 250'000, kTwoTo32 - 900'000}}},
      {.arguments = arguments_for,
       .goals = {bounded, in_flight, overlapping},
       .shows_timeline = true,
       .full = HostProgram::Full{.size = {1'000'000'000, 4'000'000, 4'000'000'000},
                                 .kernels = 250,
                                 .max_memory_bytes = 1 << 30}});
}

const LessonRegistration kRegistration("18-parallel-queues", define);

}  // namespace lockstep::parallel_queues
