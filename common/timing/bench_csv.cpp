#include <fmt/core.h>

#include "support/markup.hpp"
#include "timing/bench_output.hpp"

namespace lockstep {

std::string bench_csv(const BenchReport& report) {
  std::string text =
      "lesson,operation,type,size,role,name,backend,device,emulated,software,verified,min_seconds,"
      "median_seconds,spread,compile_seconds,upload_seconds,launch_seconds,kernel_seconds,"
      "download_seconds,bytes,flops,share_of_ceiling,above_ceiling,why,estimate_gpu,estimate_"
      "seconds\r\n";
  std::vector<Measurement> rows = report.results;
  if (report.is_only_estimated)
    rows.insert(rows.begin(), report.estimates.begin(), report.estimates.end());
  for (const Measurement& row : rows) {
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{}", csv_text(row.lesson),
                        csv_text(row.operation), csv_text(row.type), row.size, row.role,
                        csv_text(row.name), row.backend, csv_text(row.device), row.emulated,
                        row.software, row.verified());
    const Standing standing = row.standing.value_or(Standing{.why = row.fault});
    const Phases& took = row.phases;
    for (const double number : {row.seconds.min, row.seconds.median, row.seconds.spread,
                                took.compile, took.upload, took.launch, took.kernel, took.download,
                                row.bytes_moved, row.flops, standing.share_of_ceiling}) {
      // An empty cell stays out of a chart or an average, where a zero would not.
      text += row.has_speed() && number > 0 ? fmt::format(",{:.9g}", number) : ",";
    }
    text += fmt::format(",{},{},", standing.above_ceiling, csv_text(standing.why));
    const std::optional<RowEstimate> estimate = row.estimate;
    text += estimate ? fmt::format("{},{:.3g}\r\n", csv_text(estimate->gpu), estimate->seconds)
                     : ",\r\n";
  }
  return text;
}

}  // namespace lockstep
