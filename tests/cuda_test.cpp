// What can be tested of the CUDA backend with the toolkit but no GPU.

#include <set>

#include "backends/cuda/fit.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "cli/commands.hpp"
#include "compute/buffer.hpp"
#include "course/catalogue.hpp"
#include "helpers.hpp"
#include "host/build/build.hpp"
#include "host/build/mpi_options.hpp"
#include "launch/kernel_file.hpp"
#include "support/library.hpp"

namespace lockstep::test::cuda {

constexpr int kHopper = 90;

/// Compiles with NVRTC and checks launches against what that gives, but runs nothing.
class CompilingDevice : public Device {
 public:
  explicit CompilingDevice(std::set<fs::path>& compiled)
      : Device(load_driver(kEmulatorDriver).devices(Backend::cuda).front()), compiled_(&compiled) {}

  std::unique_ptr<Kernel> compile(const KernelSource& source) override {
    compiled_->insert(fs::canonical(source.file));
    // A starter's launch.toml may be unfinished, so its kernel takes the solution's defines.
    const fs::path starter =
        replace_all(fs::canonical(source.file).string(), "/solutions/", "/kernels/");
    if (fs::exists(starter) && compiled_->insert(starter).second) {
      lockstep::cuda::compile_with_nvrtc(KernelSource::load(starter, source.entry, source.defines),
                                         kHopper);
    }
    return std::make_unique<Kernel>(lockstep::cuda::compile_with_nvrtc(source, kHopper).signature);
  }

 private:
  class NoMemory : public Memory {
   public:
    using Memory::Memory;

   private:
    void upload(std::size_t /*offset*/, std::span<const std::byte> /*from*/) override {}
    void download(std::size_t /*offset*/, std::span<std::byte> /*to*/) override {}
  };

  std::unique_ptr<Memory> make_memory(std::size_t bytes) override {
    return std::make_unique<NoMemory>(bytes);
  }
  std::unique_ptr<Submission> start(const Batch& /*batch*/) override { return nullptr; }
  Timing execute(const Batch& /*batch*/) override { return {}; }

  std::set<fs::path>* compiled_;
};

TEST_CASE("NVRTC compiles every starter, solution and tuned kernel to fit its launches",
          "[nvrtc]") {
  std::set<fs::path> compiled;
  KernelCache cache(std::make_unique<CompilingDevice>(compiled));
  const Catalogue catalogue;
  for (const Lesson& lesson : catalogue.lessons()) {
    for (const Step& step : lesson.steps) {
      if (step.program) continue;
      INFO(lesson.folder << ", " << step.title);
      const auto record = [&](const Approach& approach, const fs::path& folder, const Case& size) {
        Problem problem(size, 1);
        const std::any posed = step.pose(problem);
        Plan plan(cache, problem, folder);
        approach.record(plan, posed);
        plan.run();
      };

      std::vector<Case> sizes{step.large.empty() ? step.cases.front() : step.large.back()};
      CHECK_NOTHROW(record(step.approaches[0], lesson.solutions, sizes[0]));
      // A tuned plan may take its fast path only at some sizes.
      if (!step.tuned_cases.empty()) sizes.push_back(step.tuned_cases.back());
      for (const Approach& tuned : std::span(step.approaches).subspan(1)) {
        for (const Case& size : sizes) {
          if (tuned.speaks(Backend::cuda))
            CHECK_NOTHROW(record(tuned, lesson.solutions / "tuned", size));
        }
      }
    }
  }
  for (const char* folder : {"kernels", "solutions"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
      INFO(entry.path());
      if (entry.path().extension() == ".cu" && !cudart::is_whole_program(read_text(entry)))
        CHECK(compiled.contains(fs::canonical(entry)));
    }
  }
}

TEST_CASE("NVRTC compiles every CUDA case that the emulator does", "[nvrtc]") {
  for (const fs::path& file : sorted_entries(source_folder() / "tests" / "cases")) {
    if (file.extension() != ".cu") continue;
    INFO(file);
    const KernelSource source =
        read_launch({.file = file, .parse_comment = cli::parse_launch_comment}, kInspectLimits)
            .source;
    const Words expected = directive(source.text, "expect");
    const auto compile = [&] { lockstep::cuda::compile_with_nvrtc(source, kHopper); };
    if (expected.at(0) == "compile-error") {
      CHECK(finding_of(compile).kind == FindingKind::compile_error);
    } else {
      CHECK_NOTHROW(compile());
    }
  }
}

TEST_CASE("nvcc accepts the lessons' whole programs, and the tests' correct ones", "[nvrtc]") {
  REQUIRE_FALSE(cudart::find_nvcc().empty());
  const TemporaryFolder scratch;
  const fs::path mpi = programs::mpi_include_folders().at(0);
  for (const char* folder : {"kernels", "solutions", "tests/programs"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
      const std::string text = entry.path().extension() == ".cu" ? read_text(entry) : "";
      const bool is_faulty = contains(folder, "tests") && directive(text, "expect").empty();
      if (!cudart::is_whole_program(text) || is_faulty) continue;
      // The device pass checks the host code too, and stopping at PTX saves most of the time.
      Words command{cudart::find_nvcc(),
                    "-std=c++20",
                    "--extended-lambda",
                    "-I",
                    mpi,
                    "-ptx",
                    "-o",
                    scratch.path() / "program.ptx",
                    entry.path()};
      // The lessons must suit nvcc's oldest card. The tests use all that the emulated one has.
      if (contains(folder, "tests")) command.emplace_back("-arch=sm_80");
      const CommandResult result = run_command(command);
      INFO(entry.path() << '\n' << result.errors);
      CHECK(result.exit_code == 0);
    }
  }
}

TEST_CASE("a card newer than NVRTC gets PTX, and one too old a remedy", "[nvrtc]") {
  const KernelSource source{.file = "k.cu",
                            .text = "template <int N> __global__ void k(float4 v, char c) {}",
                            .entry = "k<3>"};
  CHECK(lockstep::cuda::compile_with_nvrtc(source, kHopper)
            .image.starts_with("\x7F"
                               "ELF"));
  const auto future = lockstep::cuda::compile_with_nvrtc(source, 990);
  CHECK_SAYS(future.image, ".entry " + future.mangled_name);
  CHECK(future.signature.parameters.at(0).bytes == 16);
  CHECK(future.signature.parameters.at(1).bytes == 1);
  CHECK_THROWS_AS(lockstep::cuda::compile_with_nvrtc(source, 20), Unavailable);
}

// ctest runs this with mock_cuda/ in place of NVIDIA's driver.
TEST_CASE("the backend makes the calls that the driver API documents", "[cuda-driver]") {
  const auto device = open_device(Backend::cuda);
  REQUIRE(device->info().name == "Mock GPU");
  CHECK(device->info().limits.group_size == Extent{1024, 1024, 64});
  CHECK(device->info().limits.groups == Extent{0x7FFFFFFF, 65535, 65535});
  CHECK(device->info().limits.shared_bytes == 49152);

  const auto kernel = device->compile(
      {.file = "k.cu", .text = "__global__ void k(unsigned* out, unsigned value) {}"});
  const Buffer<std::uint32_t> a(*device, 12);
  const Buffer<std::uint32_t> b(*device, 12);
  const auto submission = device->queue().submit(
      Batch{.timestamps = true}
          .fill(a, 9)
          .launch(*kernel, {{2, 3, 4}, {5, 6, 7}}, a.slice(4, 8), 77U, SharedBytes{64})
          .copy(a, b));
  CHECK(submission->wait().device_seconds == 0.002);
  CHECK(submission->finished());
  CHECK(b.read() == std::vector<std::uint32_t>{9, 9, 9, 9, 2, 3, 4, 5, 6, 7, 64, 77});

  device->queue().run(Batch().launch(*kernel, {}, a, 1U, SharedBytes{65536}));
  CHECK(a.read().at(6) == 65536);
  const Buffer<float> uploaded(*device, std::vector<float>{1});
  CHECK(Library("libcuda.so.1").function<int()>("mock_unfinished_uploads")() == 0);
  CHECK_SAYS(finding_of([&] { device->queue().run(Batch().launch(*kernel, {}, a, 1.0F)); }).detail,
             "takes one 32-bit integer, but the launch gives one f32");

  const Finding crash =
      finding_of([&] { device->queue().run(Batch().launch(*kernel, {}, a, 0U)); });
  CHECK(crash.kind == FindingKind::crash);
}

TEST_CASE("a card that cannot be used is named, and the emulator goes on", "[cuda-driver]") {
  const auto [setting, cause] = GENERATE(std::pair("MOCK_CAPABILITY=30", "older than any toolkit"),
                                         std::pair("MOCK_DRIVER=10020", "driver knows CUDA 10.2"),
                                         std::pair("MOCK_INIT=803", "Restart the machine"));
  const CommandResult result = run_command(
      {"env", setting, program(), "check", "1", "--solutions", "--backend", "cuda", "--json"});
  const nlohmann::json verdict = nlohmann::json::parse(result.output)["results"][0];
  CHECK(result.exit_code == 0);
  CHECK(verdict["emulated"] == true);
  CHECK_SAYS(verdict["notice"].get<std::string>(), cause);
}

TEST_CASE("an NVRTC without C++20 compiles kernels", "[cuda-driver]") {
  const fs::path home = fs::path(program()).parent_path().parent_path() / "tests" / "old_toolkit";
  const Sandbox sandbox;
  const CommandResult result =
      run_command({"env", "CUDA_HOME=" + home.string(), program(), "run", "--groups", "1",
                   "--group-size", "1", "--arg", "u32[8]", "--arg", "u32=1",
                   sandbox.write("k.cu",
                                 "static_assert(__cplusplus == 201703L);\n__global__ void "
                                 "k(unsigned* out, unsigned value) {}")});
  CHECK_SAYS(result.output, "ran on Mock GPU");
}

TEST_CASE("an nvcc without C++20 is given C++17", "[cuda-driver]") {
  const Sandbox sandbox;
  const std::string nvcc = sandbox.write(
      "nvcc", fmt::format("#!/bin/sh\ncase $* in *c++20*) echo \"nvcc fatal : Value 'c++20' is not "
                          "defined\" >&2; exit 1 ;; esac\nexec '{}' \"$@\"\n",
                          cudart::find_nvcc().string()));
  fs::permissions(nvcc, fs::perms::owner_all);
  const CommandResult result = run_command(
      {"env", fmt::format("PATH={}:{}", sandbox.path().string(), std::getenv("PATH")), program(),
       "run",
       sandbox.write("old.cu", "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }")});
  CHECK_SAYS(result.output, "201703");
}

TEST_CASE("card, driver and toolkit are compared", "[cuda-fit]") {
  using lockstep::cuda::misfit_of;
  CHECK(misfit_of({"A100", 80, 12020, 12080, {50, 80, 90}}).empty());
  CHECK(misfit_of({"RTX 5090", 120, 12080, 11080, {35, 90}}).empty());
  CHECK_SAYS(misfit_of({"GTX 1080", 61, 13000, 13000, {75, 90}}),
             "GTX 1080 (compute capability 6.1). Install CUDA Toolkit 12");
  CHECK_SAYS(misfit_of({"K80", 37, 11040, 12000, {50, 90}}), "Install CUDA Toolkit 11");
  CHECK_SAYS(misfit_of({"T4", 75, 12040, 13000, {75, 90}}), "install CUDA Toolkit 12.4");
  CHECK_SAYS(misfit_of({"T4", 75, 12040, 10010}), "10.1 is too old");
  CHECK(lockstep::cuda::misfit_at_start(100).empty());
}

TEST_CASE("the toolkit's headers are found wherever it was installed from", "[cuda-fit]") {
  const auto [library, headers] = GENERATE(
      std::pair("cuda/lib64", "cuda/include"), std::pair("usr/lib/x86_64-linux-gnu", "usr/include"),
      std::pair("env/lib", "env/targets/x86_64-linux/include"),
      std::pair("nvidia/cuda_nvrtc/lib", "nvidia/cuda_runtime/include"));
  const Sandbox sandbox;
  std::ignore = sandbox.write(std::string(headers) + "/cooperative_groups.h", "");
  CHECK(lockstep::cuda::toolkit_headers(sandbox.path() / library / "libnvrtc.so").at(0) ==
        sandbox.path() / headers);
}

TEST_CASE("with a GPU, nvcc builds a whole program", "[cuda-driver]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("$HOME `whole`.cu",
                                         "#include <cstdio>\nint main(int, char** argv) { "
                                         "printf(\"%d %s\", __NVCC__ + N, argv[1]); }");
  const CommandResult result = lockstep({"run", file, "--json", "-DN=2", "--", "word"});
  INFO(result.output << result.errors);
  REQUIRE(result.exit_code == 0);
  const nlohmann::json ran = nlohmann::json::parse(result.output);
  CHECK(ran["device"] == "Mock GPU");
  CHECK(ran["output"] == "3 word");

  const nlohmann::json failed =
      lockstep_json({"run", sandbox.write("bad.cu", "int main() {\n  x;\n}"), "-DN=2"});
  CHECK(failed["findings"][0]["file"] == (sandbox.path() / "bad.cu").string());
  CHECK(failed["findings"][0]["line"] == 2);
}

}  // namespace lockstep::test::cuda
