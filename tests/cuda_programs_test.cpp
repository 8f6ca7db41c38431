// Whole CUDA programs on the emulator. Those in programs/ carry model-labelled verdicts:
//
//   // expect: clean               with no argument it must find nothing, and exit with 0
//   // prints: TEXT                its output holds this
//   // [ARGUMENT] KIND: TEXT       at the end of a faulty line; given that argument, if there is
//   one,
//                                  the program gets a finding there that says this
//   // inspect only, // run only   otherwise both must give the same verdict

#include <csignal>

#include "helpers.hpp"
#include "host/build/build.hpp"
#include "host/build/report.hpp"

namespace lockstep::test::cuda_programs {

struct Fault {
  std::uint32_t line;
  FindingKind kind;
  std::string text;
};

/// By the program's argument.
std::map<std::string, std::vector<Fault>> labelled_faults(const std::string& source) {
  std::map<std::string, std::vector<Fault>> faults;
  std::uint32_t number = 0;
  for (const std::string& line : split(source, '\n')) {
    ++number;
    if (!contains(line, "  // ")) continue;
    std::string label = line.substr(line.rfind("// ") + 3);
    std::string argument;
    if (label.starts_with('[')) {
      argument = label.substr(1, label.find(']') - 1);
      label.erase(0, argument.size() + 3);
    }
    const std::size_t colon = label.find(": ");
    if (const auto kind = finding_kind_named(label.substr(0, colon)))
      faults[argument].push_back({number, *kind, label.substr(colon + 2)});
  }
  return faults;
}

void check_findings(std::vector<Finding> findings, const std::vector<Fault>& expected,
                    const fs::path& file) {
  std::erase_if(findings,
                [](const Finding& each) { return severity_of(each.kind) == Severity::advice; });
  INFO((findings.empty() ? "" : findings.back().message()));
  REQUIRE(findings.size() == expected.size());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    CHECK(name_of(findings[i].kind) == name_of(expected[i].kind));
    CHECK(findings[i].place.file == display_path(file));
    CHECK(findings[i].place.line == expected[i].line);
    CHECK_SAYS(findings[i].message(), expected[i].text);
  }
}

void check_run(const fs::path& executable, const fs::path& file, const std::string& argument,
               bool inspect, const std::vector<Fault>& expected) {
  INFO((inspect ? "inspect " : "run ") << argument);
  const cudart::RunSettings settings{executable.parent_path() / "report", inspect};
  fs::remove(settings.report);
  Words command = settings.environment();
  command.insert(command.begin(), "env");
  command.push_back(executable);
  if (!argument.empty()) command.push_back(argument);
  const CommandResult result = run_command(command);
  INFO(result.errors);
  const cudart::Report report = cudart::read_report(settings.report);
  CHECK(report.machine_fault.empty());
  check_findings(report.inspection.findings, expected, file);
  // The programs check error codes with assert.
  CHECK(result.errors.empty());
  CHECK_SAYS(result.output, join(directive(read_text(file), "prints"), " "));
  if (expected.empty()) CHECK(result.exit_code == 0);
}

TEST_CASE("programs in many styles get their known verdicts", "[cuda-programs]") {
  std::vector<fs::path> files = sorted_entries(source_folder() / "tests" / "programs");
  std::erase_if(files, [](const fs::path& each) { return each.extension() != ".cu"; });
  REQUIRE(files.size() >= 12);
  for (const fs::path& file : files) {
    DYNAMIC_SECTION(file.stem().string()) {
      const std::string source = read_text(file);
      auto faults = labelled_faults(source);
      const bool is_clean = directive(source, "expect") == Words{"clean"};
      REQUIRE((is_clean ? !faults.contains("") : !faults.empty()));
      if (is_clean) faults[""] = {};

      const TemporaryFolder folder;
      fs::path executable;
      try {
        executable = cudart::build_program({.source = file}, folder.path());
      } catch (const KernelError& error) {
        check_findings(error.findings(), faults[""], file);
        continue;
      }
      for (const auto& [argument, expected] : faults) {
        if (!contains(source, "// run only")) check_run(executable, file, argument, true, expected);
        if (!contains(source, "// inspect only"))
          check_run(executable, file, argument, false, expected);
      }
    }
  }
}

TEST_CASE("a library's header may come first in a C++ file", "[cuda-programs]") {
  const std::string header =
      GENERATE("cublas_api.h", "cublas_v2.h", "cublasLt.h", "cuComplex.h", "cuda.h", "cuda_fp16.h",
               "cufft.h", "curand.h", "curand_kernel.h", "nvrtc.h");
  INFO(header);
  const Sandbox sandbox;
  const std::string file = sandbox.write(
      "first.cpp",
      "#include <" + header + ">\n#include <cuda_runtime.h>\nint main() { return dim3(3).x; }\n");
  CHECK(run_command({cudart::build_program({.source = file}, sandbox.path())}).exit_code == 3);
}

TEST_CASE("without the watch on the host, a missing wait still gives the old values",
          "[cuda-programs]") {
  const Sandbox sandbox;
  const std::string file = sandbox.write("stale.cu", R"(
__global__ void set(int* x) { *x = 2; }
int main() {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  *x = 1;
  set<<<1, 1>>>(x);
  printf("%d ", *x);
  cudaDeviceSynchronize();
  printf("%d", *x);
})");
  CHECK(run_command({cudart::build_program({.source = file, .watch_host = false}, sandbox.path())})
            .output == "1 2");
}

TEST_CASE("a program is told from a kernel file by its main()", "[cuda-programs]") {
  CHECK(cudart::is_whole_program("__global__ void k() {}\nint\nmain /* no */ (void) {}"));
  CHECK(cudart::is_whole_program("auto main() -> int { return 1'000; }"));
  CHECK_FALSE(
      cudart::is_whole_program("// int main() {}\n/* main( */ void domain() { puts(\"main(\"); }"));
  CHECK_FALSE(cudart::is_whole_program("__global__ void main(int* x) {} /*"));
}

TEST_CASE("a program may be spread over CUDA, C++ and C files", "[cuda-programs]") {
  const Sandbox sandbox;
  const auto kernel_file = [&](const std::string& name, int amount) {
    return sandbox.write(name + ".cu", fmt::format(R"(static __device__ int amount = {};
static __global__ void add(int* x) {{ x[threadIdx.x] += amount; }}
void {}(int* x, int n) {{ add << < 1, n >> > (x); }})",
                                                   amount, name));
  };
  const std::string first = kernel_file("first", 1);
  const std::string second = kernel_file("second", 20);
  const std::string helper = sandbox.write("helper.c", "int twice(int new) { return 2 * new; }");
  const std::string main = sandbox.write("main.cpp",
                                         "\xEF\xBB\xBF"
                                         R"(#include <cuda_runtime.h>
#include <omp.h>
#include <nvtx3/nvToolsExt.h>
extern "C" int twice(int);
void first(int*, int), second(int*, int);
int main(int count, char** arguments) {
  int* x;
  cudaMallocManaged(&x, sizeof(int));
  *x = 0;
  first(x, 1), second(x, count);
  cudaDeviceSynchronize();
  printf("%d %s", twice(*x), arguments[count - 1]);
})");
  CHECK_SAYS(lockstep_json({"run", main, first, second, helper})["output"].get<std::string>(),
             "42 ");

  // What follows -- is an argument, whatever its name.
  const nlohmann::json overrun = nlohmann::json::parse(
      lockstep({"inspect", "--json", first, second, helper, main, "--", "data.cu"}).output);
  CHECK_SAYS(overrun["output"].get<std::string>(), "data.cu");
  CHECK(overrun["findings"][0]["kind"] == "out-of-bounds");
  CHECK(overrun["findings"][0]["file"] == second);
  CHECK(overrun["findings"][0]["line"] == 2);
  CHECK_SAYS(lockstep({"run", main, first, helper}).output, "Name every source file");
}

TEST_CASE("main() may be in a header, and a library that is lacking is named", "[cuda-programs]") {
  const Sandbox sandbox;
  sandbox.write("start.cuh", "int main() { puts(\"started\"); }");
  CHECK_SAYS(lockstep({"run", sandbox.write("a.cu", "#include \"start.cuh\"")}).output, "started");
  const nlohmann::json refusal = lockstep_json(
      {"run", sandbox.write("b.cu", "\n#include <cusparse.h>\nint main() {}")})["findings"][0];
  CHECK(refusal["kind"] == "unsupported");
  CHECK(refusal["line"] == 2);
  CHECK_SAYS(refusal["message"].get<std::string>(), "cusparse.h");
}

TEST_CASE("the commands give a program its headers, macros and arguments", "[cuda-programs]") {
  const Sandbox sandbox;
  const fs::path header = sandbox.write(
      "my headers/fill.cuh", "__global__ void fill(int* x) {\n  x[threadIdx.x] = 1;\n}\n");
  const std::string file =
      sandbox.write("<program>, 1.cu",
                    "\xEF\xBB\xBF#include <fill.cuh>\r\n"
                    "int main(int, char** argv) {\r\n"
                    "  int* x;\r\n"
                    "  cudaMalloc(&x, COUNT * sizeof(int));\r\n"
                    "  fill<<<1, 8>>>(x);\r\n"
                    "  printf(\"%s|%s\", argv[1], argv[2]);\r\n"
                    "  return cudaDeviceSynchronize() == cudaSuccess ? 5 : 0;\r\n"
                    "}\r\n");
  const auto command = [&](Words words) {
    words.insert(words.end(), {file, "--json", "--device", "emulator", "--timeout", "120", "-I",
                               header.parent_path(), "--", "--json", "a b"});
    const CommandResult result = lockstep(words);
    INFO(result.errors);
    CHECK(result.exit_code == 1);
    return nlohmann::json::parse(result.output);
  };

  const nlohmann::json ran = command({"run", "-DCOUNT=8"});
  CHECK(ran["findings"].empty());
  CHECK(ran["output"] == "--json|a b");
  CHECK(ran["emulated"] == true);
  CHECK(ran["exit_code"] == 5);
  CHECK(ran["launches"] == 1);

  const fs::path page = sandbox.path() / "page.html";
  const nlohmann::json inspected = command({"inspect", "-D", "COUNT=7", "--html", page});
  REQUIRE(inspected["findings"].size() == 1);
  CHECK(inspected["findings"][0]["kind"] == "out-of-bounds");
  CHECK(inspected["findings"][0]["file"] == header.string());
  CHECK(inspected["findings"][0]["line"] == 2);
  CHECK_SAYS(read_text(page), "1 launch");
  CHECK_SAYS(read_text(page), "&lt;program&gt;, 1.cu");
}

TEST_CASE("options for the wrong kind of file are refused", "[cuda-programs]") {
  const Sandbox sandbox;
  const std::string whole = sandbox.write("whole.cu", "int main() {}");
  const std::string kernel = sandbox.write("kernel.cu", "__global__ void k() {}");
  for (const auto& [words, remedy] : std::vector<std::pair<Words, std::string>>{
           {{"run", whole, "--groups", "1"}, "makes its own launches"},
           {{"run", whole, "-I", "nowhere"}, "names no folder"},
           {{"run", whole, "-D", "1=2"}, "NAME=VALUE"},
           {{"run", kernel, "--", "7"}, "only for a CUDA program"}}) {
    const CommandResult result = lockstep(words);
    CHECK(result.exit_code == 2);
    CHECK_SAYS(replace_all(result.errors, "\n", " "), remedy);
  }
}

TEST_CASE("a program that never ends leaves nothing behind", "[cuda-programs]") {
  const Sandbox sandbox;
  const fs::path temporary = sandbox.path() / "tmp";
  const fs::path mark = sandbox.path() / "pid";
  fs::create_directory(temporary);
  const std::string file = sandbox.write("endless.cu", R"(#include <unistd.h>
int main(int, char** argv) {
  FILE* mark = fopen(argv[1], "w");
  fprintf(mark, "%d\n", getpid());
  fclose(mark);
  for (;;) pause();
})");
  const auto has_gone = [&] {
    const std::string state =
        run_command({"cat", fmt::format("/proc/{}/stat", trim(read_text(mark)))}).output;
    return (state.empty() || contains(state, ") Z ")) && fs::is_empty(temporary);
  };
  Words command{"env",       "TMPDIR=" + temporary.string(),
                program(),   "run",
                "--device",  "emulator",
                "--timeout", "120",
                file,        "--",
                mark};

  Process interrupted(command, {});
  REQUIRE(eventually([&] { return fs::exists(mark) && fs::file_size(mark) > 0; }));
  ::kill(interrupted.id(), SIGTERM);
  CHECK(eventually(has_gone));

  std::ranges::replace(command, std::string("120"), std::string("0.5"));
  const CommandResult late = run_command(command);
  CHECK(late.exit_code == 1);
  CHECK_SAYS(late.output, "stopped after 0.5 s");
  CHECK(eventually(has_gone));
}

}  // namespace lockstep::test::cuda_programs
