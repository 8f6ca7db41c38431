#pragma once

#include <filesystem>

#include "report/style.hpp"
#include "timing/measurements.hpp"

namespace lockstep {

/// For a terminal. `detailed` adds each row's phases, and the reason for its speed.
std::string render_bench(const BenchReport& report, bool detailed, const Style& style);
std::string bench_csv(const BenchReport& report);
/// One page that needs no other file and no network.
std::string bench_html(const BenchReport& report);
std::string bench_json(const BenchReport& report);

/// The machine, and the names and times of the rows, from a file that bench_json() wrote. Throws
/// InputError for any other file.
BenchReport read_bench_json(const std::filesystem::path& file);

}  // namespace lockstep
