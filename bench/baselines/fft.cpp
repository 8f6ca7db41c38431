// The transform of many rows, by FFTW. It is under the GPL, so it is not linked in: it is loaded if
// the machine has it.

#include <fftw3.h>

#include <map>

#include "baselines/baseline.hpp"
#include "compute/shape.hpp"
#include "support/library.hpp"

namespace lockstep::bench::fft {

const Library kLibrary("libfftw3f.so.3");

/// The fastest way to transform a row of `n` that FFTW can find by trying. That is done once,
/// and on arrays of its own, since trying overwrites them.
fftwf_plan plan_for(std::size_t n) {
  static std::map<std::size_t, fftwf_plan> plans;
  if (!plans.contains(n)) {
    const Mapping from(n * sizeof(fftwf_complex));
    const Mapping to(n * sizeof(fftwf_complex));
    plans[n] = kLibrary.function<decltype(fftwf_plan_dft_1d)>("fftwf_plan_dft_1d")(
        narrow<int>(n), from.as<fftwf_complex>(), to.as<fftwf_complex>(), FFTW_FORWARD,
        FFTW_PATIENT);
  }
  return plans.at(n);
}

void prepare(const HostData& data) { plan_for(data.problem().size.z); }

void rows_by_fftw(const HostData& data) {
  static const auto execute = kLibrary.function<decltype(fftwf_execute_dft)>("fftwf_execute_dft");
  const std::size_t n = data.problem().size.z;
  const std::span source = data.array<fftwf_complex>("source");
  const std::span target = data.array<fftwf_complex>("target");
  fftwf_plan plan = plan_for(n);
  // Threads may share a plan, and every row is aligned as the plan's own arrays were.
  in_parallel(source.size() / n, [&](std::size_t first, std::size_t count) {
    for (std::size_t row = first; row < first + count; ++row)
      execute(plan, &source[row * n], &target[row * n]);
    return 0.0F;
  });
}

const BaselineRegistration kRegistration =
    kLibrary ? BaselineRegistration{{"fft", kFftw, rows_by_fftw, prepare}} : BaselineRegistration{};

}  // namespace lockstep::bench::fft
