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
#include "timing/trial.hpp"

namespace lockstep::bench {
namespace {

constexpr std::size_t kLeastStreamBytes = std::size_t{128} << 20;
constexpr std::size_t kMostStreamBytes = std::size_t{256} << 20;
constexpr std::size_t kGpuStreamBytes = std::size_t{512} << 20;
constexpr std::uint32_t kChains = 12;
constexpr std::uint32_t kFilling = 7;
constexpr int kRunsInASample = 3;
constexpr double kSlowSeconds = 0.025;

std::size_t stream_bytes(std::size_t cache_bytes) {
  return std::clamp(std::bit_ceil(4 * cache_bytes), kLeastStreamBytes, kMostStreamBytes);
}

std::shared_ptr<Kernel> ceiling_kernel(Device& device, const std::string& name,
                                       const Defines& defines) {
  const std::string file = fmt::format("{}{}", name, words(device.info().backend).extension);
  return device.compile(KernelSource::load(share_folder() / "bench" / file, name, defines));
}

double seconds_on_device(Device& device, Batch batch) {
  batch.timestamps = device.info().is_gpu();
  return seconds_that_count(device.queue().run(batch), batch.timestamps);
}

double seconds_on_host(const std::function<void()>& work) {
  const PinnedThreads pinned;
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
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

}  // namespace

CeilingProbe::CeilingProbe(Device& device, std::size_t cache_bytes) {
  // Vulkan does not report a GPU's cache, and NVIDIA's OpenCL reports its L1.
  add_streams(device,
              device.info().kind == DeviceKind::gpu ? kGpuStreamBytes : stream_bytes(cache_bytes));
  add_arithmetic<float>(device, &Ceilings::f32_flops);
  if (device.info().features.doubles) add_arithmetic<double>(device, &Ceilings::f64_flops);
}

CeilingProbe::CeilingProbe(std::size_t cache_bytes) {
  const std::size_t bytes = stream_bytes(cache_bytes);
  const auto x = std::make_shared<Mapping>(bytes);
  const auto y = std::make_shared<Mapping>(bytes);
  const std::size_t n = bytes / sizeof(float);
  // Until a page is written, it is the kernel's one page of zeros.
  std::fill_n(x->as<float>(), n, 1.0F);
  const auto add_stream = [&](double Ceilings::* ceiling, double streams, limits::Stream stream) {
    const auto part = [=](std::size_t first, std::size_t count) {
      return stream(x->as<float>() + first, y->as<float>() + first, count);
    };
    gauges_.push_back({ceiling, streams * static_cast<double>(bytes),
                       [=] { return seconds_on_host([&] { in_parallel(n, part); }); }});
  };
  add_stream(&Ceilings::read, 1, limits::read);
  add_stream(&Ceilings::copy, 2, limits::copy);
  add_stream(&Ceilings::update, 3, limits::update);

  for (const auto& [ceiling, versions] :
       {std::pair(&Ceilings::f32_flops, limits::float_versions()),
        std::pair(&Ceilings::f64_flops, limits::double_versions())}) {
    for (const limits::Arithmetic version : versions) {
      gauges_.push_back({ceiling, limits::on_all_cores(version), [version] {
                           return seconds_on_host([&] { limits::on_all_cores(version); });
                         }});
    }
  }
}

void CeilingProbe::add_streams(Device& device, std::size_t wanted_bytes) {
  const CeilingShape shape(device.info());
  const std::size_t bytes =
      std::min(wanted_bytes, std::bit_floor(device.info().limits.buffer_bytes));
  const std::shared_ptr<Memory> x = device.allocate(bytes);
  const auto y = std::make_shared<Buffer<std::uint32_t>>(device, bytes / 4);
  const Region all_x{x.get(), 0, bytes};
  const Region all_y{&y->memory(), 0, bytes};
  device.queue().run(Batch().fill(all_x, kFilling).fill(all_y, 0));

  const std::array mixes{&Ceilings::read, &Ceilings::copy, &Ceilings::update};
  for (std::size_t mix = 0; mix < mixes.size(); ++mix) {
    const auto kernel = ceiling_kernel(device, "stream",
                                       {{"MIX", std::to_string(mix)},
                                        {"VECTOR", shape.words},
                                        {"CHUNK", std::to_string(shape.chunk)},
                                        {"GROUP_SIZE", std::to_string(shape.group_size)},
                                        {"ON_CPU", device.info().is_gpu() ? "0" : "1"}});
    const auto groups = narrow<std::uint32_t>(bytes / shape.vector_bytes / shape.chunk);
    const Batch batch = Batch().launch(*kernel, {{groups}, {shape.group_size}}, all_x, all_y);
    gauges_.push_back(
        {mixes[mix], static_cast<double>((mix + 1) * bytes),
         [&device, batch, kernel, x, y] { return seconds_on_device(device, batch); }});
    gauges_.back().run();
    if (mixes[mix] == &Ceilings::copy && y->read(y->size() - 1, 1)[0] != kFilling)
      throw MachineError("the copy that measures its ceiling went wrong.");
  }
}

template <class Real>
void CeilingProbe::add_arithmetic(Device& device, double Ceilings::* ceiling) {
  const DeviceInfo& info = device.info();
  const CeilingShape shape(info);
  const bool has_vectors = !info.is_gpu() && info.backend == Backend::opencl;
  const std::string real = sizeof(Real) == 4 ? "float" : "double";
  const std::uint32_t groups = info.is_gpu() ? 8192 : 1024;
  const std::uint32_t rounds = has_vectors ? 4096 : 1024;

  // Twelve of the widest vectors may not fit in the processor's registers.
  for (const std::size_t lanes : has_vectors ? std::vector{64 / sizeof(Real), 32 / sizeof(Real)}
                                             : std::vector<std::size_t>{1}) {
    const auto kernel =
        ceiling_kernel(device, "multiply_add",
                       {{"REAL", real},
                        {"VECTOR", lanes == 1 ? real : real + std::to_string(lanes)},
                        {"GROUP_SIZE", std::to_string(shape.group_size)}});
    const auto results =
        std::make_shared<Buffer<Real>>(device, std::size_t{groups} * shape.group_size * lanes);
    const Batch batch =
        Batch().launch(*kernel, {{groups}, {shape.group_size}}, *results, rounds, 1.0F);
    gauges_.push_back(
        {ceiling, 2.0 * kChains * rounds * static_cast<double>(results->size()),
         [&device, batch, kernel, results] { return seconds_on_device(device, batch); }});
    gauges_.back().run();
    // Chain k starts at k and gains one a round.
    constexpr std::uint32_t kStarts = kChains * (kChains - 1) / 2;
    if (results->read(results->size() - 1, 1)[0] !=
        static_cast<Real>(kStarts + (kChains * rounds))) {
      throw MachineError("the multiply-adds that measure its ceiling went wrong.");
    }

    if (launch_seconds_ > 0) continue;
    std::vector<double> seconds(100);
    for (double& each : seconds)
      each = device.queue()
                 .run(Batch().launch(*kernel, {{1}, {shape.group_size}}, *results, 0U, 1.0F))
                 .wall_seconds;
    launch_seconds_ = Seconds::of(seconds).median;
  }
}

void CeilingProbe::sample(Route& route) {
  route.launch_seconds = launch_seconds_;
  std::erase_if(gauges_, [&](const Gauge& gauge) {
    double least = gauge.run();
    for (int run = 1; run < kRunsInASample; ++run) least = std::min(least, gauge.run());
    double& ceiling = route.ceilings.*gauge.ceiling;
    ceiling = std::max(ceiling, gauge.work / least);
    return least > kSlowSeconds;
  });
}

}  // namespace lockstep::bench
