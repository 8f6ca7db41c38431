#include <csignal>
#include <fstream>

#include "backends/isolated/isolated.hpp"
#include "compute/buffer.hpp"
#include "helpers.hpp"

namespace lockstep::test::isolation {

constexpr const char* kEndless =
    "__kernel void spin(volatile __global int* x) { while (x[0] == 0) {} }";

Finding fault_of(Device& device, const std::string& text) {
  const auto kernel = device.compile({.file = "kernel", .text = text});
  const Buffer<int> x(device, std::vector{0});
  return finding_of([&] { device.queue().run(Batch().launch(*kernel, {}, x)); });
}

/// The state letter and the processor time of a process; an empty state if it is gone.
std::pair<std::string, long> status_of(pid_t process) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  if (line.empty()) return {};
  const Words fields = split(line.substr(line.rfind(')') + 2), ' ');
  return {fields[0], std::stol(fields[11])};
}

pid_t child_of(pid_t parent) {
  for (const fs::path& entry : sorted_entries("/proc")) {
    std::string line;
    std::getline(std::ifstream(entry / "stat"), line);
    if (contains(line, "(lockstep-worker) ") && split(line, ' ').at(3) == std::to_string(parent))
      return std::stoi(line);
  }
  return 0;
}

TEST_CASE("a kernel that crashes costs only its worker", "[isolation]") {
  const auto opencl = open_isolated(Backend::opencl, {.selector = "cpu"});
  const Finding crash =
      fault_of(*opencl, "__kernel void wild(__global int* x) { x[1L << 45] = 1; }");
  CHECK(crash.kind == FindingKind::crash);
  CHECK_SAYS(crash.detail, "segmentation fault");
  CHECK_FALSE(opencl->usable());
  CHECK(child_of(::getpid()) == 0);

  const auto cuda = open_isolated(Backend::cuda, {.selector = "emulator"});
  CHECK(fault_of(*cuda, "__global__ void wild(int* x) { x[1L << 45] = 1; }").kind ==
        FindingKind::crash);
}

TEST_CASE("a kernel that ends its process with success has not passed", "[isolation]") {
  const auto device = open_isolated(Backend::opencl, {.selector = "cpu"});
  const Finding crash = fault_of(*device, R"(__kernel void quit(__global int* x) {
  #ifdef __x86_64__
    __asm__ volatile("mov $231, %eax; xor %edi, %edi; syscall");
  #else
    __asm__ volatile("mov x8, #94; mov x0, #0; svc #0");
  #endif
  })");
  CHECK_SAYS(crash.detail, "exit with code 0");
}

TEST_CASE("a kernel that never ends is stopped", "[isolation]") {
  const auto device = open_isolated(
      Backend::opencl, {.selector = GENERATE("cpu", "emulator"), .timeout_seconds = 0.5});
  const Finding hang = fault_of(*device, kEndless);
  CHECK(hang.kind == FindingKind::hang);
  CHECK_SAYS(hang.cure, "--timeout");
  CHECK(child_of(::getpid()) == 0);
}

TEST_CASE("a flood of output is cut short, and stays out of the JSON", "[isolation]") {
  const Sandbox sandbox;
  const auto report = lockstep_json(
      {"run",
       sandbox.write(
           "flood.cu",
           R"(__global__ void flood() { for (int i = 0; i < 999; ++i) printf("line %d\n", i); })"),
       "--groups", "4", "--group-size", "64"});
  CHECK(report["exit"] == 0);
  CHECK(report["output"].get<std::string>().size() < 100'000);
  CHECK_SAYS(report["output"].get<std::string>(), "was dropped");
}

TEST_CASE("no worker outlives Ctrl-C or a kill", "[isolation]") {
  const int signal = GENERATE(SIGINT, SIGKILL);
  const Sandbox sandbox;
  const Descriptor quiet = memory_file();
  Process parent({"env", "--default-signal", program(), "run", sandbox.write("spin.cl", kEndless),
                  "--device", "emulator", "--groups", "1", "--group-size", "1", "--arg",
                  "i32[1]:zeros", "--timeout", "500"},
                 {.descriptors = {quiet.get(), quiet.get(), quiet.get()}});
  pid_t worker = 0;
  REQUIRE(eventually([&] { return (worker = child_of(parent.id())) != 0; }));
  REQUIRE(eventually([&] { return status_of(worker).second > 40; }));
  ::kill(parent.id(), signal);
  parent.wait();
  CHECK(eventually([&] { return contains("Z", status_of(worker).first); }));
}

}  // namespace lockstep::test::isolation
