// One suite that every backend passes, directly and through a worker. CUDA's driver joins in
// where there is an NVIDIA GPU; elsewhere CUDA means the emulator.

#include <bit>
#include <numeric>

#include "backends/isolated/isolated.hpp"
#include "compute/buffer.hpp"
#include "helpers.hpp"

namespace lockstep::test::conformance {

using Numbers = std::vector<std::uint32_t>;

/// Each way to reach a device, opened once for the whole suite.
const std::vector<std::unique_ptr<Device>>& devices() {
  // Never destroyed: drivers do not expect calls from static destructors.
  static const auto* const all = [] {
    auto* opened = new std::vector<std::unique_ptr<Device>>;
    for (const Backend backend : kBackends) {
      opened->push_back(open_isolated(backend, {.validate = true}));
      opened->push_back(open_isolated(backend, {.inspect = true}));
      if (backend != Backend::cuda)
        opened->push_back(open_isolated(backend, {.selector = "emulator"}));
    }
    opened->push_back(open_device(Backend::vulkan, {.validate = true}));
    opened->push_back(open_device(Backend::opencl));
    return opened;
  }();
  return *all;
}

void on_every_device(const std::function<void(Device&)>& test) {
  for (const auto& device : devices()) {
    INFO("device " << &device - devices().data() << ", " << words(device->info().backend).title
                   << " on " << device->info().name);
    test(*device);
    CHECK_FALSE(has_error(device->take_inspection().findings));
  }
}

std::unique_ptr<Kernel> kernel(Device& device, const std::string& macro) {
  const std::string file = fmt::format("conformance{}", words(device.info().backend).extension);
  return device.compile(
      KernelSource::load(source_folder() / "tests" / "kernels" / file, "", {{macro, "1"}}));
}

Numbers counting(std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST_CASE("buffers keep what is written, at any offset and size", "[conformance]") {
  on_every_device([](Device& device) {
    // Larger than the worker's window and than Vulkan's staging buffer.
    Numbers expected = counting(2'500'003);
    Buffer<std::uint32_t> large(device, expected);
    large.write(Numbers{7, 8}, 2'000'001);
    expected[2'000'001] = 7;
    expected[2'000'002] = 8;
    CHECK((large.read() == expected));
    CHECK(large.read(2'000'000, 3) == Numbers{2'000'000, 7, 8});

    const Buffer<std::uint8_t> odd(device, std::vector<std::uint8_t>{1, 2, 3});
    CHECK(odd.read(1, 2) == std::vector<std::uint8_t>{2, 3});
    large.memory().poison();
    CHECK(large.read(2'500'002, 1) == Numbers{kPoisonWord});
  });
}

TEST_CASE("a slice is all that a kernel sees", "[conformance]") {
  on_every_device([](Device& device) {
    const std::size_t first = device.info().limits.offset_alignment;
    const Buffer<float> x(device, std::vector<float>(first + 5, 1));
    device.queue().run(
        Batch().launch(*kernel(device, "SCALE"), cover(3, 64), x.slice(first, 3), 2.5F, 3U));
    CHECK(x.read(first - 1, 6) == std::vector<float>{1, 2.5, 2.5, 2.5, 1, 1});
  });
}

TEST_CASE("launches have one, two or three dimensions", "[conformance]") {
  on_every_device([](Device& device) {
    const auto numbering = kernel(device, "NUMBER_THREADS");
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
      CHECK(out.read() == expected);
    }
  });
}

TEST_CASE("scalars of every type arrive, and doubles keep their precision", "[conformance]") {
  on_every_device([](Device& device) {
    const Buffer<double> out(device, 6);
    device.queue().run(Batch().launch(*kernel(device, "SCALARS"), {}, -7, out, 1.0, 4'000'000'000U,
                                      std::int64_t{-5'000'000'000}, 0.5F, std::uint64_t{1} << 40));
    CHECK(out.read() == std::vector<double>{-7, 1.0 / 3, 4e9, -5e9, 0.5, 0x1p40});
  });
}

TEST_CASE("groups share memory, wait at barriers and add atomically", "[conformance]") {
  on_every_device([](Device& device) {
    const Buffer<std::uint32_t> x(device, counting(6400));
    const Buffer<std::uint32_t> total(device, Numbers{0});
    device.queue().run(Batch().launch(*kernel(device, "REVERSE"), cover(6400, 64), x, total));
    CHECK(x.read(63, 3) == Numbers{0, 127, 126});
    CHECK(total.read() == Numbers{6400 * 6399 / 2});
  });
}

TEST_CASE("the launch can size shared memory", "[conformance]") {
  on_every_device([](Device& device) {
    const Buffer<std::uint32_t> x(device, counting(6));
    const auto dynamic = kernel(device, "DYNAMIC");
    // GLSL sizes it by a specialisation constant instead.
    device.queue().run(device.info().backend == Backend::vulkan
                           ? Batch().launch(*dynamic, cover(6, 3), x)
                           : Batch().launch(*dynamic, cover(6, 3), x, SharedBytes{12}));
    CHECK(x.read() == Numbers{2, 1, 0, 5, 4, 3});
  });
}

TEST_CASE("a batch runs in order, and so do batches that are submitted together", "[conformance]") {
  on_every_device([](Device& device) {
    constexpr std::uint32_t kCount = 50'000;
    const auto scale = kernel(device, "SCALE");
    const Buffer<float> a(device, kCount);
    const Buffer<float> b(device, kCount);
    Batch first{.timestamps = true};
    first.fill(a, std::bit_cast<std::uint32_t>(1.0F));
    for (int i = 0; i < 4; ++i) first.launch(*scale, cover(kCount, 64), a, 2.0F, kCount);
    const auto early = device.queue().submit(first);
    const auto late = device.queue().submit(
        Batch().copy(a, b).launch(*scale, cover(kCount, 64), b, 3.0F, kCount));

    late->wait();
    CHECK(late->finished());
    CHECK(eventually([&] { return early->finished(); }));
    const Timing timing = early->wait();
    CHECK(timing.device_seconds > 0);
    CHECK(timing.wall_seconds >= timing.device_seconds);
    CHECK((a.read() == std::vector<float>(kCount, 16)));
    CHECK((b.read() == std::vector<float>(kCount, 48)));
    CHECK_NOTHROW(device.queue().run({}));
  });
}

TEST_CASE("what is past a limit is refused, even where the driver would run it", "[conformance]") {
  on_every_device([](Device& device) {
    const Limits& limits = device.info().limits;
    CHECK(limits.group_threads >= 128);
    CHECK(limits.shared_bytes >= 16384);
    CHECK_THROWS_AS(device.allocate(0), InputError);
    CHECK_THROWS_AS(device.allocate(limits.buffer_bytes + 1), MachineError);

    const auto scale = kernel(device, "SCALE");
    const Buffer<float> x(device, 64);
    for (const LaunchShape& shape :
         {LaunchShape{{0}, {1}}, LaunchShape{{1}, {limits.group_threads + 1}},
          LaunchShape{{1, limits.groups.y + 1}, {1}},
          LaunchShape{{1}, {limits.group_threads, 2}}}) {
      const Finding finding =
          finding_of([&] { device.queue().run(Batch().launch(*scale, shape, x, 1.0F, 0U)); });
      CHECK(finding.kind == FindingKind::bad_launch);
      CHECK_SAYS(finding.detail, "allows 1 to");
    }
    if (device.info().backend == Backend::vulkan) return;
    const Buffer<std::uint32_t> y(device, 1);
    const auto dynamic = kernel(device, "DYNAMIC");
    const Batch greedy = Batch().launch(*dynamic, {}, y, SharedBytes{limits.shared_bytes + 1});

    CHECK_SAYS(finding_of([&] { device.queue().run(greedy); }).title, "too much");
  });
}

TEST_CASE("mistakes in using the API are errors, and leave the device working", "[conformance]") {
  on_every_device([](Device& device) {
    const auto scale = kernel(device, "SCALE");
    Buffer<float> x(device, std::vector<float>(64, 1));
    const auto refusal = [&](const auto&... arguments) {
      const Finding finding =
          finding_of([&] { device.queue().run(Batch().launch(*scale, {}, arguments...)); });
      CHECK(finding.kind == FindingKind::bad_launch);
      return finding.title;
    };
    CHECK_SAYS(refusal(x, 1.0F), "wrong number of arguments");
    CHECK_SAYS(refusal(x, 1.0, 1U), "does not fit");
    CHECK_SAYS(refusal(x.slice(1, 4), 1.0F, 1U), "does not fit");
    CHECK_THROWS_AS(x.read(60, 5), InputError);
    CHECK_THROWS_AS(x.write(std::vector<float>(2), 63), InputError);
    CHECK_THROWS_AS(device.queue().run(Batch().copy(x.slice(0, 8), x.slice(4, 8))), InputError);

    const bool is_shader = device.info().backend == Backend::vulkan;
    const Finding error = finding_of([&] {
      device.compile(
          {.file = "my file.txt",
           .text = fmt::format("{}\n\nnonsense here;\n", is_shader ? "#version 450" : ""),
           .defines = {{"A", "1"}}});
    });
    CHECK(error.kind == FindingKind::compile_error);
    CHECK(error.place.file == "my file.txt");
    CHECK(error.place.line == 3);

    device.queue().run(Batch().launch(*scale, {}, x, 4.0F, 1U));
    CHECK(x.read(0, 2) == std::vector<float>{4, 1});
  });
}

}  // namespace lockstep::test::conformance
