#include "self_test/conformance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <tuple>

#include "compute/buffer.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

// The condition's text says in a bug report what went wrong.
#define CONFORMS(...) require_that(__VA_ARGS__, #__VA_ARGS__)

namespace lockstep {
namespace {

using Numbers = std::vector<std::uint32_t>;

void require_that(bool holds, std::string_view condition) {
  if (!holds) throw MachineError(fmt::format("expected {}", condition));
}

template <class Error>
bool throws(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    return true;
  }
  return false;
}

Finding refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const KernelError& error) {
    return error.findings().front();
  }
  throw MachineError("a faulty kernel or launch was not refused");
}

std::unique_ptr<Kernel> conformance_kernel(Device& device, const std::string& macro) {
  const std::string file = fmt::format("conformance{}", words(device.info().backend).extension);
  return device.compile(
      KernelSource::load(share_folder() / "self_test" / file, "", {{macro, "1"}}));
}

Numbers counting(std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void keeps_what_is_written(Device& device) {
  // Larger than the worker's window and than Vulkan's staging buffer.
  Numbers expected = counting(2'500'003);
  Buffer<std::uint32_t> large(device, expected);
  large.write(Numbers{7, 8}, 2'000'001);
  expected[2'000'001] = 7;
  expected[2'000'002] = 8;
  CONFORMS(large.read() == expected);
  CONFORMS(large.read(2'000'000, 3) == Numbers{2'000'000, 7, 8});

  const Buffer<std::uint8_t> odd(device, std::vector<std::uint8_t>{1, 2, 3});
  CONFORMS(odd.read(1, 2) == std::vector<std::uint8_t>{2, 3});
  large.memory().poison();
  CONFORMS(large.read(2'500'002, 1) == Numbers{kPoisonWord});
}

void sees_only_its_slice(Device& device) {
  const std::size_t first = device.info().limits.offset_alignment;
  const Buffer<float> x(device, std::vector<float>(first + 5, 1));
  device.queue().run(Batch().launch(*conformance_kernel(device, "SCALE"), cover(3, 64),
                                    x.slice(first, 3), 2.5F, 3U));
  CONFORMS(x.read(first - 1, 6) == std::vector<float>{1, 2.5, 2.5, 2.5, 1, 1});
}

void has_three_dimensions(Device& device) {
  const auto numbering = conformance_kernel(device, "NUMBER_THREADS");
  for (const LaunchShape& shape :
       {LaunchShape{{3}, {7}}, LaunchShape{{2, 3}, {8, 4}}, LaunchShape{{2, 3, 4}, {4, 2, 3}}}) {
    Numbers expected;
    for (std::uint32_t z = 0; z < shape.groups.z * shape.group_size.z; ++z) {
      for (std::uint32_t y = 0; y < shape.groups.y * shape.group_size.y; ++y) {
        for (std::uint32_t x = 0; x < shape.groups.x * shape.group_size.x; ++x)
          expected.push_back(x + (100 * y) + (10000 * z));
      }
    }
    const Buffer<std::uint32_t> out(device, expected.size());
    device.queue().run(Batch().launch(*numbering, shape, out));
    CONFORMS(out.read() == expected);
  }
}

void passes_scalars(Device& device) {
  const Buffer<float> out(device, 3);
  device.queue().run(
      Batch().launch(*conformance_kernel(device, "SCALARS"), {}, -7, out, 4'000'000'000U, 0.5F));
  CONFORMS(out.read() == std::vector<float>{-7, 4e9, 0.5});
}

void passes_long_integers(Device& device) {
  const Buffer<std::int64_t> out(device, 2);
  device.queue().run(Batch().launch(*conformance_kernel(device, "LONG_INTEGERS"), {}, -7, out,
                                    std::int64_t{-5'000'000'000}, std::uint64_t{1} << 40));
  CONFORMS(out.read() == std::vector<std::int64_t>{-5'000'000'007, std::int64_t{1} << 40});
}

void passes_doubles(Device& device) {
  const Buffer<double> out(device, 1);
  device.queue().run(Batch().launch(*conformance_kernel(device, "DOUBLES"), {}, 3, out, 1.0));
  CONFORMS(out.read() == std::vector<double>{1.0 / 3});
}

void shares_memory(Device& device) {
  const Buffer<std::uint32_t> x(device, counting(6400));
  const Buffer<std::uint32_t> total(device, Numbers{0});
  device.queue().run(
      Batch().launch(*conformance_kernel(device, "REVERSE"), cover(6400, 64), x, total));
  CONFORMS(x.read(63, 3) == Numbers{0, 127, 126});
  CONFORMS(total.read() == Numbers{6400 * 6399 / 2});
}

void sizes_shared_memory(Device& device) {
  const Buffer<std::uint32_t> x(device, counting(6));
  const auto dynamic = conformance_kernel(device, "DYNAMIC");
  // GLSL sizes it by a specialisation constant instead.
  device.queue().run(device.info().backend == Backend::vulkan
                         ? Batch().launch(*dynamic, cover(6, 3), x)
                         : Batch().launch(*dynamic, cover(6, 3), x, SharedBytes{12}));
  CONFORMS(x.read() == Numbers{2, 1, 0, 5, 4, 3});
}

void keeps_order(Device& device) {
  constexpr std::uint32_t kCount = 50'000;
  const auto scale = conformance_kernel(device, "SCALE");
  const Buffer<float> a(device, kCount);
  const Buffer<float> b(device, kCount);
  Batch first{.timestamps = true};
  first.fill(a, std::bit_cast<std::uint32_t>(1.0F));
  for (int i = 0; i < 4; ++i) first.launch(*scale, cover(kCount, 64), a, 2.0F, kCount);
  const auto early = device.queue().submit(first);
  const auto late =
      device.queue().submit(Batch().copy(a, b).launch(*scale, cover(kCount, 64), b, 3.0F, kCount));

  late->wait();
  CONFORMS(late->finished());
  const Timing timing = early->wait();
  CONFORMS(early->finished());
  CONFORMS(timing.device_seconds > 0);
  CONFORMS(timing.wall_seconds >= timing.device_seconds);
  CONFORMS(a.read() == std::vector<float>(kCount, 16));
  CONFORMS(b.read() == std::vector<float>(kCount, 48));
  device.queue().run({});
}

void refuses_past_limits(Device& device) {
  const Limits& limits = device.info().limits;
  CONFORMS(limits.group_threads >= 128);
  CONFORMS(limits.shared_bytes >= 16384);
  CONFORMS(throws<InputError>([&] { std::ignore = device.allocate(0); }));
  CONFORMS(throws<MachineError>([&] { std::ignore = device.allocate(limits.buffer_bytes + 1); }));

  const auto scale = conformance_kernel(device, "SCALE");
  const Buffer<float> x(device, 64);
  for (const LaunchShape& shape :
       {LaunchShape{{0}, {1}}, LaunchShape{{1}, {limits.group_threads + 1}},
        LaunchShape{{1, limits.groups.y + 1}, {1}}, LaunchShape{{1}, {limits.group_threads, 2}}}) {
    const Finding finding =
        refusal_of([&] { device.queue().run(Batch().launch(*scale, shape, x, 1.0F, 0U)); });
    CONFORMS(finding.kind == FindingKind::bad_launch);
    CONFORMS(contains(finding.detail, "allows 1 to"));
  }
  if (device.info().backend == Backend::vulkan) return;
  const Buffer<std::uint32_t> y(device, 1);
  const auto dynamic = conformance_kernel(device, "DYNAMIC");
  const Batch greedy = Batch().launch(
      *dynamic, {}, y,
      SharedBytes{std::max(limits.shared_bytes, limits.shared_bytes_on_request) + 1});

  CONFORMS(contains(refusal_of([&] { device.queue().run(greedy); }).title, "too much"));
}

void survives_mistakes(Device& device) {
  const auto scale = conformance_kernel(device, "SCALE");
  Buffer<float> x(device, std::vector<float>(64, 1));
  const auto refusal = [&](const auto&... arguments) {
    const Finding finding =
        refusal_of([&] { device.queue().run(Batch().launch(*scale, {}, arguments...)); });
    CONFORMS(finding.kind == FindingKind::bad_launch);
    return finding.title;
  };
  CONFORMS(contains(refusal(x, 1.0F), "wrong number of arguments"));
  CONFORMS(contains(refusal(x, 1.0, 1U), "does not fit"));
  CONFORMS(contains(refusal(x.slice(1, 4), 1.0F, 1U), "does not fit"));
  CONFORMS(throws<InputError>([&] { std::ignore = x.read(60, 5); }));
  CONFORMS(throws<InputError>([&] { x.write(std::vector<float>(2), 63); }));
  CONFORMS(throws<InputError>(
      [&] { std::ignore = device.queue().run(Batch().copy(x.slice(0, 8), x.slice(4, 8))); }));

  const bool is_shader = device.info().backend == Backend::vulkan;
  const Finding error = refusal_of([&] {
    device.compile({.file = "my file.txt",
                    .text = fmt::format("{}\n\nnonsense here;\n", is_shader ? "#version 450" : ""),
                    .defines = {{"A", "1"}}});
  });
  CONFORMS(error.kind == FindingKind::compile_error);
  CONFORMS(error.place.file == "my file.txt");
  CONFORMS(error.place.line == 3);

  device.queue().run(Batch().launch(*scale, {}, x, 4.0F, 1U));
  CONFORMS(x.read(0, 2) == std::vector<float>{4, 1});
}

}  // namespace

const std::vector<ConformanceCheck>& conformance_checks() {
  static const std::vector<ConformanceCheck> checks{
      {"buffers keep what is written, at any offset and size", keeps_what_is_written},
      {"a slice is all that a kernel sees", sees_only_its_slice},
      {"launches have one, two or three dimensions", has_three_dimensions},
      {"scalars of 32 bits arrive", passes_scalars},
      {"integers of 64 bits arrive", passes_long_integers, {.int64 = true}},
      {"doubles arrive, and keep their precision", passes_doubles, {.doubles = true}},
      {"groups share memory, wait at barriers and add atomically", shares_memory},
      {"the launch can size shared memory", sizes_shared_memory},
      {"a batch runs in order, and so do batches that are submitted together", keeps_order},
      {"what is past a limit is refused, even where the driver would run it", refuses_past_limits},
      {"mistakes in using the API are errors, and leave the device working", survives_mistakes}};
  return checks;
}

}  // namespace lockstep
