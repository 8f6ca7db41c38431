#include "ceilings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "baselines/baseline.hpp"
#include "baselines/limits.hpp"
#include "compute/buffer.hpp"
#include "pinning.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"

namespace lockstep::bench {
namespace {

constexpr double kSecondsForEachCeiling = 0.15;
constexpr std::size_t kLeastStreamBytes = std::size_t{128} << 20;
constexpr std::size_t kMostStreamBytes = std::size_t{512} << 20;
constexpr std::uint32_t kChains = 12;
constexpr std::uint32_t kFilling = 7;

/// The least of the seconds that `run` reports, after one run to warm up.
double least_of(const std::function<double()>& run) {
  double least = run();
  const Stopwatch spent;
  for (int round = 0; round < 2 || spent.seconds() < kSecondsForEachCeiling; ++round)
    least = std::min(least, run());
  return least;
}

std::size_t stream_bytes(std::size_t cache_bytes) {
  return std::clamp(std::bit_ceil(4 * cache_bytes), kLeastStreamBytes, kMostStreamBytes);
}

std::unique_ptr<Kernel> ceiling_kernel(Device& device, const std::string& name,
                                       const Defines& defines) {
  const std::string file = fmt::format("{}{}", name, words(device.info().backend).extension);
  return device.compile(KernelSource::load(share_folder() / "bench" / file, name, defines));
}

double least_time(Device& device, const Batch& batch) {
  return least_of([&] { return device.queue().run(batch).wall_seconds; });
}

/// How the kernels are shaped for a device.
struct CeilingShape {
  std::uint32_t group_size = 256;
  std::string words = "uint4";
  std::size_t vector_bytes = 16;
  std::size_t chunk = 1024;

  explicit CeilingShape(const DeviceInfo& device) {
    const bool is_glsl = device.backend == Backend::vulkan;
    group_size = std::min(group_size, device.limits.group_threads);
    if (is_glsl) words = "uvec4";
    if (device.is_gpu()) return;
    group_size = is_glsl ? 8 : 1;
    chunk = 4096;
    if (is_glsl && !device.features.int64) return;
    words = is_glsl ? "u64vec4" : "uint16";
    vector_bytes = is_glsl ? 32 : 64;
  }
};

void measure_bandwidths(Device& device, std::size_t wanted_bytes, Route& route) {
  const CeilingShape shape(device.info());
  const std::size_t bytes =
      std::min(wanted_bytes, std::bit_floor(device.info().limits.buffer_bytes));
  const Buffer<std::uint32_t> x(device, bytes / 4);
  const Buffer<std::uint32_t> y(device, bytes / 4);
  device.queue().run(Batch().fill(x, kFilling).fill(y, 0));

  const std::array mixes{&Ceilings::read, &Ceilings::copy, &Ceilings::update};
  for (std::size_t mix = 0; mix < mixes.size(); ++mix) {
    const auto kernel = ceiling_kernel(device, "stream",
                                       {{"MIX", std::to_string(mix)},
                                        {"VECTOR", shape.words},
                                        {"CHUNK", std::to_string(shape.chunk)},
                                        {"GROUP_SIZE", std::to_string(shape.group_size)},
                                        {"ON_CPU", device.info().is_gpu() ? "0" : "1"}});
    const auto groups = narrow<std::uint32_t>(bytes / shape.vector_bytes / shape.chunk);
    const double seconds = least_time(
        device, Batch().launch(*kernel, {{groups}, {shape.group_size}},
                               Region{&x.memory(), 0, bytes}, Region{&y.memory(), 0, bytes}));
    route.ceilings.*mixes[mix] = static_cast<double>((mix + 1) * bytes) / seconds;
    if (mixes[mix] == &Ceilings::copy && y.read(y.size() - 1, 1)[0] != kFilling)
      throw MachineError("the copy that measures its ceiling went wrong.");
  }
}

template <class Real>
double measure_flops(Device& device, Route& route) {
  const DeviceInfo& info = device.info();
  const CeilingShape shape(info);
  const bool has_vectors = !info.is_gpu() && info.backend == Backend::opencl;
  const std::string real = sizeof(Real) == 4 ? "float" : "double";
  const std::uint32_t groups = info.is_gpu() ? 8192 : 2048;
  const std::uint32_t rounds = info.is_gpu() || !has_vectors ? 1024 : 4096;

  // Twelve of the widest vectors may not fit in the processor's registers.
  double most = 0;
  for (const std::size_t lanes : has_vectors ? std::vector{64 / sizeof(Real), 32 / sizeof(Real)}
                                             : std::vector<std::size_t>{1}) {
    const auto kernel =
        ceiling_kernel(device, "multiply_add",
                       {{"REAL", real},
                        {"VECTOR", lanes == 1 ? real : real + std::to_string(lanes)},
                        {"GROUP_SIZE", std::to_string(shape.group_size)}});
    const Buffer<Real> results(device, std::size_t{groups} * shape.group_size * lanes);
    const double seconds = least_time(
        device, Batch().launch(*kernel, {{groups}, {shape.group_size}}, results, rounds, 1.0F));
    // Chain k starts at k and gains one a round.
    constexpr std::uint32_t kStarts = kChains * (kChains - 1) / 2;
    if (results.read(results.size() - 1, 1)[0] != static_cast<Real>(kStarts + (kChains * rounds))) {
      throw MachineError("the multiply-adds that measure its ceiling went wrong.");
    }
    most = std::max(most, 2.0 * kChains * rounds * static_cast<double>(results.size()) / seconds);
    if (route.launch_seconds == 0)
      route.launch_seconds =
          least_time(device, Batch().launch(*kernel, {{1}, {shape.group_size}}, results, 0U, 1.0F));
  }
  return most;
}

double least_host_time(const std::function<void()>& work) {
  return least_of([&] {
    const Stopwatch stopwatch;
    work();
    return stopwatch.seconds();
  });
}

}  // namespace

void measure_route(Device& device, std::size_t cache_bytes, Route& route) {
  // Drivers do not agree on how to report a GPU's cache.
  const bool is_discrete = device.info().kind == DeviceKind::gpu;
  measure_bandwidths(device, is_discrete ? kMostStreamBytes : stream_bytes(cache_bytes), route);
  route.ceilings.f32_flops = measure_flops<float>(device, route);
  if (device.info().features.doubles)
    route.ceilings.f64_flops = measure_flops<double>(device, route);
}

Ceilings measure_host(std::size_t cache_bytes) {
  const PinnedThreads pinned;
  const std::size_t bytes = stream_bytes(cache_bytes);
  const Mapping x(bytes);
  const Mapping y(bytes);
  const std::size_t n = bytes / sizeof(float);
  // Until a page is written, it is the kernel's one page of zeros.
  std::fill_n(x.as<float>(), n, 1.0F);
  const auto bandwidth = [&](double streams, limits::Stream stream) {
    return streams * static_cast<double>(bytes) / least_host_time([&] {
             in_parallel(n, [&](std::size_t first, std::size_t count) {
               return stream(x.as<float>() + first, y.as<float>() + first, count);
             });
           });
  };
  const auto flops = [](const std::vector<limits::Arithmetic>& versions) {
    double most = 0;
    for (const limits::Arithmetic version : versions) {
      double done = 0;
      const double seconds = least_host_time([&] { done = limits::on_all_cores(version); });
      most = std::max(most, done / seconds);
    }
    return most;
  };
  return {bandwidth(1, limits::read), bandwidth(2, limits::copy), bandwidth(3, limits::update),
          flops(limits::float_versions()), flops(limits::double_versions())};
}

}  // namespace lockstep::bench
