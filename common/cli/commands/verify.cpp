#include <fmt/core.h>

#include <future>
#include <mutex>

#include "check/verifier.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/verdict_text.hpp"

namespace lockstep::cli {

ExitCode run_verify(const Options& options) {
  Context context(options, course_named(options));
  const std::uint64_t seed = options.seed.value_or(fresh_seed());
  std::mutex mutex;
  std::size_t held = 0;
  std::size_t broken = 0;
  std::size_t untried = 0;
  const auto report = [&](const std::string& subject, const Claim& claim) {
    const std::scoped_lock lock(mutex);
    if (!claim.holds && claim.verdict &&
        (claim.verdict->status() == Status::skip || claim.verdict->status() == Status::error)) {
      ++untried;
      print(fmt::format("NOT TRIED: {}: {}. {}\n", subject, claim.statement,
                        claim.verdict->reason()));
      return;
    }
    ++(claim.holds ? held : broken);
    if (claim.holds && !options.verbose) return;
    print(fmt::format("{} {}: {}\n",
                      claim.holds ? context.style.paint(Tone::good, "true:")
                                  : context.style.paint(Tone::bad, "NOT TRUE:"),
                      subject, claim.statement));
    if (claim.verdict) print(render_verdict(*claim.verdict, Detail::steps, context.style) + '\n');
  };

  const std::vector<const Lesson*> lessons = context.lessons(true);
  for (const Lesson* lesson : lessons) {
    require_solutions(*lesson);
    if (!lesson->speaks(context.backends().front()) && context.backends().size() == 1) {
      tell(fmt::format("{} is not written in {}, so its kernels are not tried.", lesson->folder,
                       words(context.backends().front()).title));
    }
    for (const Claim& claim : verify_materials(*lesson)) report(lesson->folder, claim);
  }
  std::vector<std::future<void>> languages;
  for (const Backend backend : context.backends()) {
    languages.push_back(std::async(std::launch::async, [&, backend,
                                                        checker = &context.checker(backend)] {
      for (const Lesson* lesson : lessons) {
        if (!lesson->speaks(backend)) continue;
        const std::string subject = fmt::format("{} in {}", lesson->folder, words(backend).title);
        verify_lesson(
            *lesson, backend, *checker, seed, [&](const Claim& claim) { report(subject, claim); },
            options.quick ? Thoroughness::no_mistakes : Thoroughness::every_mutant);
      }
    }));
  }
  for (std::future<void>& language : languages) language.get();
  print(fmt::format("The inputs came from --seed {}.\n{} passed, {} failed\n", seed, held, broken));
  if (broken > 0) return kKernelFailed;
  return untried > 0 ? kMachineFault : kPassed;
}

}  // namespace lockstep::cli
