#pragma once

#include <functional>

#include "compute/device.hpp"
#include "timing/measurements.hpp"

namespace lockstep::bench {

/// Measures the ceilings of one route. It keeps its buffers, so that it can do so again and again.
class CeilingProbe {
 public:
  /// Runs the kernels in bench/kernels/. Throws if one gives a wrong answer.
  CeilingProbe(Device& device, std::size_t cache_bytes);
  /// Runs native code on all cores.
  explicit CeilingProbe(std::size_t cache_bytes);

  /// Raises the route's ceilings wherever a few more runs beat them. Slow ones are run only once.
  void sample(Route& route);

 private:
  struct Gauge {
    double Ceilings::* ceiling;
    /// Bytes or operations.
    double work;
    /// Returns the seconds that it took.
    std::function<double()> run;
  };

  void add_streams(Device& device, std::size_t wanted_bytes);
  template <class Real>
  void add_arithmetic(Device& device, double Ceilings::* ceiling);

  std::vector<Gauge> gauges_;
  double launch_seconds_ = 0;
};

}  // namespace lockstep::bench
