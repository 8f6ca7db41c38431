// What can be tested of the CUDA backend with the toolkit but no GPU.

#include <set>

#include "backends/cuda/nvrtc.hpp"
#include "cli/commands.hpp"
#include "compute/buffer.hpp"
#include "course/catalogue.hpp"
#include "helpers.hpp"
#include "host/build/build.hpp"
#include "launch/launch_spec.hpp"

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
      Problem problem(step.large.empty() ? step.cases.front() : step.large.back(), 1);
      const std::any posed = step.pose(problem);
      const auto record = [&](const Approach& approach, const fs::path& folder) {
        Plan plan(cache, problem, folder);
        approach.record(plan, posed);
        plan.run();
      };

      CHECK_NOTHROW(record(step.approaches[0], lesson.solutions));
      for (const Approach& tuned : std::span(step.approaches).subspan(1)) {
        if (tuned.speaks(Backend::cuda)) CHECK_NOTHROW(record(tuned, lesson.solutions / "tuned"));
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
        read_launch({.file = file, .parse_comment = cli::parse_launch_comment}, {1 << 28, 1 << 26})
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
  for (const char* folder : {"kernels", "solutions", "tests/programs"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
      const std::string text = entry.path().extension() == ".cu" ? read_text(entry) : "";
      const bool is_faulty = contains(folder, "tests") && directive(text, "expect").empty();
      if (!cudart::is_whole_program(text) || is_faulty) continue;
      // The device pass checks the host code too, and stopping at PTX saves most of the time.
      const CommandResult result =
          run_command({cudart::find_nvcc(), "-std=c++20", "--extended-lambda", "-ptx", "-o",
                       scratch.path() / "program.ptx", entry.path()});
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

  const Finding crash =
      finding_of([&] { device->queue().run(Batch().launch(*kernel, {}, a, 0U)); });
  CHECK(crash.kind == FindingKind::crash);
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
