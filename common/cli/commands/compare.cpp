#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "timing/bench_comparison.hpp"
#include "timing/bench_output.hpp"

namespace lockstep::cli {

ExitCode run_compare(const Options& options, const ComparedFiles& files) {
  const BenchComparison comparison({files.a, read_bench_json(files.a)},
                                   {files.b, read_bench_json(files.b)});
  print(options.json ? comparison.json() : comparison.render(Style::of(STDOUT_FILENO)));
  return kPassed;
}

}  // namespace lockstep::cli
