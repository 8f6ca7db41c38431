// The aims of the versions that are tuned for GPUs, as estimates on an H100. Nothing is timed.

#include "helpers.hpp"
#include "host/build/build.hpp"

namespace lockstep::test::tuned {

double estimated_seconds(Words arguments) {
  arguments.insert(arguments.begin(), "profile");
  arguments.insert(arguments.end(), {"--gpu", "h100"});
  return lockstep_json(arguments).at("seconds");
}

/// For a copy by float4s that reads and writes `bytes` in all.
double copy_seconds(std::size_t bytes) {
  const Sandbox sandbox;
  const std::string file = sandbox.write("copy.cu", R"(
      __global__ void copy(const float4* from, float4* to) {
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
        to[i] = from[i];
      })");
  const std::size_t floats = bytes / 2 / sizeof(float);
  const std::string buffer = fmt::format("f32[{}]:zeros", floats);
  return estimated_seconds({file, "--groups", std::to_string(floats / 4 / 256), "--group-size",
                            "256", "--arg", buffer, "--arg", buffer});
}

TEST_CASE("the tuned kernels that only move memory come close to a copy", "[tuned-estimates]") {
  struct Aim {
    const char* lesson;
    const char* step;
    std::size_t elements;
    double bytes_each;
    double share_of_copy;
    const char* backend;
  };
  // The scan is a different kernel with and without shuffles. The rest take turns at a language.
  for (const Aim& aim :
       {Aim{"2", "1", 1 << 25, 12, 0.9, "vulkan"}, Aim{"4", "1", 1 << 25, 4, 0.9, "opencl"},
        Aim{"4", "3", 1 << 25, 8, 0.9, "cuda"}, Aim{"7", "3", 1 << 24, 8, 0.85, "vulkan"},
        Aim{"10", "2", 1 << 25, 8, 0.9, "cuda"}, Aim{"10", "2", 1 << 25, 8, 0.9, "opencl"},
        Aim{"26", "2", 1 << 24, 8, 0.85, "vulkan"}, Aim{"27", "2", 1 << 26, 1.125, 0.85, "cuda"}}) {
    INFO("lesson " << aim.lesson << ", step " << aim.step << ", " << aim.backend);
    const double seconds =
        estimated_seconds({aim.lesson, "--step", aim.step, "--tuned", "--size",
                           std::to_string(aim.elements), "--backend", aim.backend});
    const auto bytes = static_cast<std::size_t>(static_cast<double>(aim.elements) * aim.bytes_each);
    CHECK(copy_seconds(bytes) / seconds >= aim.share_of_copy);
  }
}

TEST_CASE("the tuned product of 4096 x 4096 reaches 70% of the peak", "[tuned-estimates]") {
  // Multiprocessors, their lanes, a multiply and an add, and the clock.
  constexpr double kPeakFlops = 132 * 128 * 2 * 1.98e9;
  constexpr double kFlops = 2.0 * 4096 * 4096 * 4096;
  const char* backend = GENERATE("cuda", "opencl", "vulkan");
  INFO(backend);
  const double seconds =
      estimated_seconds({"13", "--tuned", "--size", "16777216", "--backend", backend});
  CHECK(kFlops / seconds / kPeakFlops >= 0.7);
}

TEST_CASE("the tensor cores' product is three times as fast as that of floats",
          "[tuned-estimates]") {
  const auto seconds = [](const char* lesson) {
    return estimated_seconds({lesson, "--tuned", "--size", "16777216", "--backend", "cuda"});
  };
  CHECK(seconds("13") / seconds("28") >= 3);
}

TEST_CASE("tuned attention is well ahead of the lesson's", "[tuned-estimates]") {
  const auto seconds = [](const char* version) {
    return estimated_seconds(
        {"29", "--step", "3", version, "--size", "262144", "--backend", "cuda"});
  };
  CHECK(seconds("--solutions") / seconds("--tuned") >= 1.5);
}

TEST_CASE("ptxas keeps the kernels that need most registers out of memory", "[tuned-ptxas]") {
  const auto [file, defines] = GENERATE(values<std::pair<std::string, Words>>(
      {{"10-scan/tuned/scan_gpu.cu", {}},
       {"13-matmul/tuned/sgemm_gpu.cu", {}},
       {"26-softmax/tuned/softmax_gpu.cu", {"-DGROUP_SIZE=256", "-DVECTORS=16"}},
       {"28-tensor-cores/tuned/hgemm_gpu.cu", {}},
       {"29-attention/tuned/attend_gpu.cu", {"-DGROUP_SIZE=64", "-DHEAD_SIZE=32", "-DKEYS=4"}},
       {"13-matmul/tuned/sgemm_gpu.cu",
        {"-DTILE_COLUMNS=128", "-DTILE_DEPTH=8", "-DTHREAD_COLUMNS=16"}},
       {"13-matmul/tuned/sgemm_gpu.cu",
        {"-DTILE_COLUMNS=128", "-DTILE_DEPTH=8", "-DTHREAD_COLUMNS=16", "-DALIGNED=1",
         "-DWHOLE_TILES=1"}}}));
  const TemporaryFolder scratch;
  Words command{cudart::find_nvcc(),
                "-arch=sm_90",
                "-cubin",
                "-Xptxas=-v",
                "-o",
                scratch.path() / "kernel.cubin",
                source_folder() / "solutions" / file};
  command.insert(command.end(), defines.begin(), defines.end());
  CHECK_SAYS(run_command(command).errors, " 0 bytes stack frame, 0 bytes spill stores");
}

}  // namespace lockstep::test::tuned
