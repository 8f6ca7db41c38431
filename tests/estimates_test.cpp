// The virtual GPU as a user meets it. No expected value here comes from the model: each is a count
// or a bound that can be worked out by hand.

#include "helpers.hpp"
#include "model/card.hpp"

namespace lockstep::test::estimates {

using nlohmann::json;

json profile(const std::string& name, const std::string& source, const std::string& launch) {
  const Sandbox sandbox;
  Words words{"profile", sandbox.write(name, source)};
  if (!launch.empty()) std::ranges::copy(split(launch, ' '), std::back_inserter(words));
  return lockstep_json(words);
}

double seconds(const json& document) { return document.at("seconds"); }

bool is_near(double figure, double expected, double tolerance) {
  UNSCOPED_INFO(figure << " for " << expected);
  return std::abs((figure / expected) - 1) <= tolerance;
}

constexpr const char* kGather = R"(__global__ void gather(const float* x, float* y, size_t stride) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  const float value = x[i * stride];
  y[i] = value;
})";

TEST_CASE("A copy of 4 GiB runs at the memory's rate in each language", "[estimates]") {
  const auto [name, source] = GENERATE(table<std::string, std::string>(
      {{"copy.cu", R"(__global__ void copy(const float4* x, float4* y) {
          const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
          y[i] = x[i]; })"},
       {"copy.cl", R"(__kernel void copy(__global const float4* x, __global float4* y) {
          y[get_global_id(0)] = x[get_global_id(0)]; })"},
       {"copy.comp", R"(#version 450
          layout(local_size_x = 256) in;
          layout(binding = 0) readonly buffer X { vec4 x[]; };
          layout(binding = 1) writeonly buffer Y { vec4 y[]; };
          void main() { y[gl_GlobalInvocationID.x] = x[gl_GlobalInvocationID.x]; })"}}));
  const json result = profile(name, source,
                              "--groups 524288 --group-size 256 --arg f32[536870912]:random "
                              "--arg f32[536870912] --gpu rtx-3060 --gpu h100");
  INFO(name << result.dump());
  constexpr double kBytes = 4.0 * (1 << 30);
  for (const json& card : result.at("gpus")) {
    CHECK(is_near(seconds(card), kBytes / model::load_card(card.at("gpu")).memory_copy_rate, 0.1));
    CHECK(card.at("bound") == "memory");
    CHECK(card.at("counters").at("global_load_requests") == 524288 * 8);
    CHECK(card.at("counters").at("global_store_sectors") == kBytes / 2 / 32);
  }
  CHECK(result.at("gpus").size() == 2);
  CHECK(result.at("estimated") == true);
  CHECK(result.at("findings").empty());
}

TEST_CASE("A stride is charged to its line, with the change that mends it", "[estimates]") {
  const auto with_stride = [](int stride) {
    return profile("gather.cu", kGather,
                   fmt::format("--groups 65536 --group-size 256 --arg f32[268435456]:ones "
                               "--arg f32[16777216] --arg u64={}",
                               stride));
  };
  const json dense = with_stride(1);
  const json sparse = with_stride(8);
  INFO(sparse.dump());
  CHECK(sparse["counters"]["global_load_sectors"] == 16777216);
  // Nine words move for each element, in place of two.
  CHECK(is_near(seconds(sparse) / seconds(dense), 4.5, 0.15));
  CHECK(sparse["lines"][0]["line"] == 3);
  double shares = 0;
  for (const json& line : sparse["lines"]) shares += line.at("share").get<double>();
  CHECK(is_near(shares, 1, 0.01));
  CHECK(sparse["change"]["line"] == 3);
  CHECK(is_near(seconds(sparse["change"]), seconds(dense), 0.15));
  CHECK_SAYS(sparse["change"]["advice"].get<std::string>(), "Coalesce the read of `x`");
  CHECK(with_stride(8)["seconds"] == sparse["seconds"]);
}

TEST_CASE("Groups narrower than a sector still move their bytes", "[estimates]") {
  const json result =
      profile("columns.cu", R"(__global__ void columns(const float* x, float* y) {
      const unsigned i = (blockIdx.y * 256 + threadIdx.y) * 4096 + blockIdx.x;
      y[i] = x[i]; })",
              "--groups 4096,16 --group-size 1,256 --arg f32[16777216]:ones --arg f32[16777216]");
  CHECK(result["counters"]["memory_read_bytes"] > 0.9 * (64 << 20));
  CHECK(result["counters"]["memory_write_bytes"] > 0.9 * (64 << 20));
}

TEST_CASE("A warp's atomics merge only where the compiler knows the address", "[estimates]") {
  const auto counting = [](const std::string& index) {
    return profile(
        "count.cu", R"(__global__ void count(const unsigned* x, unsigned* bins) {
        atomicAdd(&bins[INDEX], 1U); })",
        "--groups 8192 --group-size 128 --arg u32[128]:zeros --arg u32[1]:zeros -D INDEX=" + index);
  };
  const json from_data = counting("x[threadIdx.x]");
  CHECK(from_data["bound"] == "atomics");
  CHECK(is_near(seconds(from_data) / seconds(counting("0")), 32, 0.1));
}

TEST_CASE("A function of the maths library costs the same in OpenCL and CUDA", "[estimates]") {
  const std::string launch = "--groups 4096 --group-size 256 --arg f32[1048576]:ones";
  const json cuda = profile("decay.cu", R"(__global__ void decay(float* x) {
      const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
      for (int k = 0; k < 100; ++k) x[i] = expf(-x[i]); })",
                            launch);
  const json opencl = profile("decay.cl", R"(__kernel void decay(__global float* x) {
      const uint i = get_global_id(0);
      for (int k = 0; k < 100; ++k) x[i] = exp(-x[i]); })",
                              launch);
  CHECK(is_near(seconds(opencl), seconds(cuda), 0.1));
}

TEST_CASE("A long loop that is cut short counts in full", "[estimates]") {
  const auto chains = [](const std::string& type, const std::string& card) {
    return profile("chains.cu", R"(__global__ void chains(T* y, unsigned rounds) {
        T a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
        for (unsigned k = 0; k < rounds; ++k) { a = a * b + c; b = b * c + d; c = c * d + a; d = d * a + b; }
        y[blockIdx.x * blockDim.x + threadIdx.x] = a; })",
                   fmt::format("--groups 8192 --group-size 256 -D T={} --arg {}[2097152] "
                               "--arg u32=1000000 --gpu {}",
                               type, type == "float" ? "f32" : "f64", card));
  };
  const double operations = 8.0 * 1e6 * 2097152;
  const json doubles = chains("double", "rtx-3060");
  const model::Card card = model::load_card("rtx-3060");
  CHECK(is_near(doubles["counters"]["f64_operations"], operations, 0.02));
  CHECK(is_near(seconds(doubles), operations / card.peak_flops(card.f64_lanes), 0.1));
  CHECK(doubles["bound"] == "double");
  CHECK(seconds(doubles) > 32 * seconds(chains("float", "rtx-3060")));
  CHECK(is_near(seconds(chains("double", "v100")) / seconds(chains("float", "v100")), 2, 0.25));
}

TEST_CASE("A shader's loop up to a push constant is cut short too", "[estimates]") {
  const json result = profile("fill.comp", R"(#version 450
      layout(local_size_x = 1) in;
      layout(binding = 0) buffer X { float x[]; };
      layout(push_constant) uniform P { uint n; };
      void main() { for (uint k = 0; k < n; ++k) x[k] = 1.0; })",
                              "--groups 1 --group-size 1 --arg f32[16000000] --arg u32=16000000");
  // No card stores more than once a cycle from one thread.
  CHECK(seconds(result) > 16e6 / 2e9);
}

TEST_CASE("A goal is met by the loads that a card would make", "[estimates]") {
  const Sandbox sandbox;
  REQUIRE(lockstep({"init", sandbox.path()}).exit_code == 0);
  const fs::path solved = source_folder() / "solutions/13-matmul";
  sandbox.write("13-matmul/launch.toml", read_text(solved / "launch.toml"));
  sandbox.write("13-matmul/blocked.cu",
                replace_all(read_text(solved / "blocked.cu"), "a_value * b_values[j]",
                            "a_value * b_tiles[j][k][tx]"));
  const json step = lockstep_json({"check", "13", "--backend", "cuda", "--workspace",
                                   sandbox.path()})["results"][0]["steps"][2];
  CHECK(step["status"] == "pass");
  CHECK_SAYS(step["remarks"].dump(), "once it is compiled for a GPU");
}

TEST_CASE("A kernel with a race gets a time beside its finding", "[estimates]") {
  const json result = profile("racy.cu", R"(__global__ void racy(float* y) {
      __shared__ float tile[32][32];
      tile[threadIdx.y][threadIdx.x] = threadIdx.x;
      y[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; })",
                              "--groups 1024 --group-size 32,32 --arg f32[1048576]");
  CHECK(seconds(result) > 0);
  CHECK(std::ranges::any_of(result["findings"], [](const json& f) { return f["kind"] == "race"; }));
  CHECK(result["counters"]["shared_store_passes"] == 1024 * 32);
  CHECK(result["counters"]["shared_load_passes"] == 1024 * 32 * 32);
}

TEST_CASE("A card's shared memory replaces the emulator's", "[estimates]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("big.cu", R"(__global__ void big(float* y) {
      extern __shared__ float pool[];
      pool[threadIdx.x + 30000] = 1;
      y[blockIdx.x * blockDim.x + threadIdx.x] = pool[threadIdx.x + 30000]; })");
  const auto on = [&](const std::string& card) {
    return lockstep({"profile", file, "--groups", "64", "--group-size", "64", "--arg", "f32[4096]",
                     "--arg", "shared[131072]", "--gpu", card});
  };
  CHECK(on("h100").exit_code == 0);
  const CommandResult refused = on("t4");
  CHECK(refused.exit_code == 1);
  CHECK_SAYS(refused.output, "T4");
}

TEST_CASE("A program's time is the sum of its launches", "[estimates]") {
  const json result = profile("program.cu", std::string(kGather) + R"(
      __global__ void nothing() {}
      int main() {
        float *x, *y;
        cudaMalloc(&x, 1 << 22); cudaMalloc(&y, 1 << 22); cudaMemset(x, 0, 1 << 22);
        gather<<<4096, 256>>>(x, y, 1);
        nothing<<<1, 1>>>();
        cudaDeviceSynchronize(); cudaFree(x); cudaFree(y);
      })",
                              "");
  INFO(result.dump());
  std::map<std::string, json> launches;
  double sum = 0;
  for (const json& launch : result.at("launches")) {
    launches[launch.at("kernel")] = launch;
    sum += seconds(launch);
  }
  CHECK(is_near(seconds(result), sum, 1e-6));
  CHECK(launches.at("gather")["counters"]["global_load_requests"] == 4096 * 8);
  CHECK(launches.at("nothing")["bound"] == "launch");
}

TEST_CASE("The page keeps a kernel's text as text", "[estimates]") {
  const Sandbox sandbox;
  const std::string page = sandbox.path() / "profile.html";
  const std::string file = sandbox.write("a.cu", std::string(kGather) + "// </script><b>bold");
  REQUIRE(lockstep({"profile", file, "--groups", "64", "--group-size", "64", "--arg",
                    "f32[4096]:ones", "--arg", "f32[4096]", "--arg", "u64=1", "--html", page})
              .exit_code == 0);
  const std::string html = read_text(page);
  CHECK_SAYS(html, "&lt;b&gt;bold");
  CHECK_FALSE(contains(html, "<b>bold"));
  CHECK_SAYS(lowercase(html), "roofline");
  CHECK_SAYS(lowercase(html), "estimate");
}

TEST_CASE("The inspector counts every request of a long warp", "[estimates]") {
  const Sandbox sandbox;
  const json result = lockstep_json(
      {"inspect", sandbox.write("long.cu", R"(__global__ void walk(const float* x, float* y) {
          float sum = 0;
          for (int k = 0; k < 70000; ++k) sum += x[threadIdx.x];
          y[threadIdx.x] = sum; })"),
       "--groups", "1", "--group-size", "2", "--arg", "f32[2]:ones", "--arg", "f32[2]"});
  CHECK(result["costs"][0]["requests"] == 70000);
}

TEST_CASE("A slow answer fails on one card, and takes no pass away", "[estimates]") {
  const Sandbox sandbox;
  const std::string workspace = sandbox.path() / "workspace";
  REQUIRE(lockstep({"init", workspace}).exit_code == 0);
  REQUIRE(lockstep({"gpus", "--choose", "t4", "--workspace", workspace}).exit_code == 0);
  const std::string solution = read_text(source_folder() / "solutions/01-buffer-transfer/copy.cu");
  const auto check = [&](const std::string& text) {
    sandbox.write("workspace/01-buffer-transfer/copy.cu", text);
    return lockstep_json(
        {"check", "1", "--backend", "cuda", "--workspace", workspace})["results"][0];
  };
  const auto record = [&] {
    return json::parse(read_text(workspace + "/progress.json"))["lessons"]["01-buffer-transfer"];
  };

  const json fast = check(solution);
  const json estimate = fast["steps"][0]["estimate"];
  CHECK(fast["status"] == "pass");
  CHECK(estimate["gpu"] == "t4");
  CHECK(estimate["seconds"] == estimate["solution_seconds"]);
  const json best = record();
  CHECK(best.contains("best_seconds"));

  const json slow =
      check(replace_all(solution, "if (i < n) target[i] = source[i];",
                        "if (i == 0) for (unsigned k = 0; k < n; ++k) target[k] = source[k];"));
  CHECK(slow["status"] == "fail");
  CHECK(slow["findings"][0]["kind"] == "slow");
  CHECK(slow["findings"][0]["line"] == 5);
  CHECK_SAYS(slow["steps"][0]["reason"].get<std::string>() + slow.dump(), "RTX 3060");
  CHECK(record() == best);
}

TEST_CASE("bench and tune keep estimates apart from measurements", "[estimates]") {
  const Sandbox sandbox;
  REQUIRE(lockstep({"init", sandbox.path()}).exit_code == 0);
  const json bench = lockstep_json({"bench", "7", "--gpu", "t4", "--backend", "cuda", "--size",
                                    "1048576", "--quick", "--workspace", sandbox.path()});
  int estimated = 0;
  for (const json& row : bench.at("results")) {
    if (!row.contains("estimate") || row["estimate"].is_null()) continue;
    ++estimated;
    CHECK(row["estimate"]["gpu"] == "t4");
    // 8 MiB cannot move through L2 in less.
    CHECK(seconds(row["estimate"]) > (8 << 20) / model::load_card("t4").l2_read_rate);
    CHECK(row["seconds"].is_null());
  }
  CHECK(estimated >= 2);

  const CommandResult tuned = lockstep({"tune", "5", "--solutions", "--gpu", "t4", "--backend",
                                        "cuda", "--workspace", sandbox.path()});
  CHECK(tuned.exit_code == 0);
  CHECK_SAYS(lowercase(tuned.output), "estimate");
}

TEST_CASE("Estimated registers are near those of ptxas", "[nvrtc]") {
  const fs::path file = source_folder() / "bench/ladders/sgemm_steps.cu";
  const Sandbox sandbox;
  const CommandResult compiled = run_command({LOCKSTEP_NVCC, "-arch=sm_86", "-cubin", "-Xptxas",
                                              "-v", "-o", sandbox.path() / "a.cubin", file});
  const std::string log = compiled.output + compiled.errors;
  REQUIRE(compiled.exit_code == 0);
  for (const auto& [kernel, threads] : std::map<std::string, std::string>{{"shared_tiles", "1024"},
                                                                          {"thread_columns", "512"},
                                                                          {"thread_squares", "256"},
                                                                          {"wide_loads", "256"},
                                                                          {"warp_tiles", "128"}}) {
    INFO(kernel);
    const std::string used = log.substr(log.find("Used ", log.find(kernel)) + 5);
    Words words{"profile", file, "--kernel", kernel, "--group-size", threads};
    std::ranges::copy(split("--groups 2,2 --gpu rtx-3090 --arg f32[65536]:ones --arg "
                            "f32[65536]:ones --arg f32[65536]:ones --arg i32=256 --arg i32=256 "
                            "--arg i32=256 --arg f32=1 --arg f32=1",
                            ' '),
                      std::back_inserter(words));
    CHECK(is_near(lockstep_json(words).at("registers"), std::stod(used), 0.35));
  }
}

TEST_CASE("the estimate of a lesson's unsolved starter comes with a warning", "[estimates]") {
  const Sandbox sandbox;
  lockstep({"init", sandbox.path()});
  Words command{"profile", "1", "--backend", "cuda", "--workspace", sandbox.path()};
  CHECK_SAYS(lockstep(command).errors, "the speed of a wrong answer");
  command.emplace_back("--solutions");
  CHECK_FALSE(contains(lockstep(command).errors, "wrong answer"));
}

TEST_CASE("a lesson that lacks the chosen language is profiled in its own", "[estimates]") {
  CHECK_SAYS(
      lockstep({"profile", "28", "--solutions", "--backend", "opencl", "--size", "65536"}).output,
      "in CUDA");
}

}  // namespace lockstep::test::estimates
