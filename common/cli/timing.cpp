#include "cli/timing.hpp"

#include <fmt/core.h>

#include <malloc.h>

#include <algorithm>
#include <climits>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

void prepare_for_timing(const Options& options) {
  // Gives each of PoCL's threads a core of its own, as the CPU baselines have.
  ::setenv("POCL_AFFINITY", "1", 0);
  // Each verification needs large arrays, and fresh pages cost more than filling them does.
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
  constexpr std::size_t kMaxSize = std::size_t{1} << 28;
  if (options.size > kMaxSize)
    throw InputError(fmt::format("--size goes up to {}.", with_commas(kMaxSize)));
}

std::optional<fs::path> passing_folder(Context& context, const Lesson& lesson, std::size_t step,
                                       Backend backend) {
  if (!context.has_workspace() && context.options.workspace.empty()) return std::nullopt;
  const fs::path folder = context.workspace().folder_of(lesson);
  // Starters fail, and checking every one of them would take long.
  const auto is_untouched = [&](const fs::path& starter) {
    const fs::path copy = folder / starter.filename();
    return !fs::exists(copy) ||
           read_bytes(copy, kMaxTextBytes) == read_bytes(starter, kMaxTextBytes);
  };
  if (std::ranges::all_of(exercise_files(lesson.starters, {backend}), is_untouched))
    return std::nullopt;

  const Verdict verdict = context.checker(backend).check(
      lesson, {.folder = folder,
               .seed = fresh_seed(),
               .wants_step = [&](std::size_t each) { return each == step; },
               .estimates = false});
  return verdict.status() == Status::pass ? std::optional(folder) : std::nullopt;
}

}  // namespace lockstep::cli
