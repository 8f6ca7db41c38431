// Every solution and tuned plan, under the limits, alignments and features of real devices. The
// emulator runs the kernels. The figures are those that each vendor's drivers typically list
// (compare vulkan.gpuinfo.org and opencl.gpuinfo.org), and the least that the two specifications
// require.

#include <set>
#include "backends/isolated/isolated.hpp"
#include "check/checker.hpp"
#include "helpers.hpp"
#include "passing_solution.hpp"

namespace lockstep::test::profiles {

constexpr std::uint32_t kAny = 0x7FFFFFFF;
constexpr std::size_t kMebibyte = 1 << 20;

struct Profile {
  Backend backend;
  Limits limits;
  Features features;
  /// The lanes that really run.
  std::uint32_t lanes = 32;
};

/// Checks launches against a profile, and hands them to the emulator.
class ProfiledDevice : public Device {
 public:
  ProfiledDevice(const Profile& profile, std::unique_ptr<Device> emulator)
      : Device({.backend = profile.backend,
                .name = "the profile",
                .kind = DeviceKind::gpu,
                .limits = profile.limits,
                .features = profile.features,
                .subgroup_size = profile.lanes}),
        emulator_(std::move(emulator)) {}

  std::unique_ptr<Kernel> compile(const KernelSource& source) override {
    const auto uses = [&](std::string_view word) {
      return std::ranges::any_of(split(source.text, '\n'), [&](const std::string& line) {
        return contains(line.substr(0, line.find("//")), word);
      });
    };
    // A lesson may pick the type by a define.
    const bool uses_doubles =
        uses("double ") || std::ranges::any_of(source.defines, [](const auto& define) {
          return define.second == "double";
        });
    const Features needs{uses_doubles, uses("int64"),
                         uses("sub_group_") || uses("GL_KHR_shader_subgroup")};
    if (!provides(info().features, needs))
      throw MachineError(source.file + " needs a feature that its step does not declare");
    return emulator_->compile(source);
  }

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override {
    return emulator_->allocate(bytes);
  }
  std::unique_ptr<Submission> start(const Batch& batch) override {
    return emulator_->queue().submit(batch);
  }

  std::unique_ptr<Device> emulator_;
};

/// Returns the steps that were past a limit, and so were left to the emulator.
std::set<std::string> try_all(const Profile& profile) {
  Checker checker(profile.backend, {.timeout_seconds = 120},
                  [&](Backend backend, DeviceOptions options) -> std::unique_ptr<Device> {
                    if (!options.selector.empty()) return open_isolated(backend, options);
                    options.selector = "emulator";
                    options.subgroup_size = profile.lanes;
                    return std::make_unique<ProfiledDevice>(profile,
                                                            open_isolated(backend, options));
                  });
  std::set<std::string> past_a_limit;
  const Catalogue catalogue;
  for (const Lesson& lesson : catalogue.lessons()) {
    if (lesson.steps.front().program) continue;
    for (const bool tuned : {false, true}) {
      for (const StepVerdict& step : check_solution_passes(checker, lesson, tuned).steps) {
        for (const std::string& remark : step.remarks) {
          if (contains(remark, "lower limit")) past_a_limit.insert(lesson.folder + ": " + remark);
        }
      }
    }
  }
  return past_a_limit;
}

const std::set<std::string> kNone;

TEST_CASE("a GeForce RTX 3060 with NVIDIA's driver", "[profile-nvidia]") {
  const Limits limits{{kAny, 65535, 65535}, {1024, 1024, 64}, 1024, 49152, 3072 * kMebibyte, 512};
  CHECK(try_all({Backend::opencl, limits, {true, true, false}}) == kNone);
  // Its Vulkan allows no less than this, and the tests of the lessons hold CUDA to its limits.
  CHECK(try_all({Backend::vulkan, limits, {true, true, true}}) == kNone);
}

TEST_CASE("a Radeon RX 580", "[profile-amd]") {
  CHECK(try_all({Backend::opencl,
                 {{kAny, kAny, kAny}, {1024, 1024, 1024}, 256, 32768, 3072 * kMebibyte, 256},
                 {true, true, true},
                 64}) == kNone);
  CHECK(try_all({Backend::vulkan,
                 {{65535, 65535, 65535}, {1024, 1024, 1024}, 1024, 32768, 4095 * kMebibyte, 16},
                 {true, true, true},
                 64}) == kNone);
}

TEST_CASE("an Intel Iris Xe, whose subgroups have 8 to 32 lanes", "[profile-intel]") {
  CHECK(try_all({Backend::opencl,
                 {{kAny, kAny, kAny}, {256, 256, 256}, 256, 65536, 4095 * kMebibyte, 128},
                 {false, true, true},
                 8}) == kNone);
  CHECK(try_all({Backend::vulkan,
                 {{65535, 65535, 65535}, {1024, 1024, 1024}, 1024, 65536, 1024 * kMebibyte, 64},
                 {false, true, true},
                 32}) == kNone);
}

TEST_CASE("with only what the specifications guarantee, the emulator takes what does not fit",
          "[profile-least]") {
  CHECK_FALSE(try_all({Backend::opencl,
                       {{kAny, kAny, kAny}, {1, 1, 1}, 1, 32768, 128 * kMebibyte, 128},
                       {false, true, false}})
                  .empty());
  CHECK_FALSE(try_all({Backend::vulkan,
                       {{65535, 65535, 65535}, {128, 128, 64}, 128, 16384, 128 * kMebibyte, 256},
                       {}})
                  .empty());
}

}  // namespace lockstep::test::profiles
