// `lockstep inspect` and `lockstep run` on a user's own files.

#include "course/npy.hpp"
#include "helpers.hpp"

namespace lockstep::test::kernel_files {

constexpr const char* kTwice = "__global__ void twice(float* x) {\n  x[threadIdx.x] *= 2;\n}\n";

/// A .npy file as the format's description gives it, with the floats 1 to 6.
std::string npy_file(const std::string& dtype, const std::string& shape,
                     const std::string& fortran = "False") {
  const std::array<float, 6> values{1, 2, 3, 4, 5, 6};
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
         fmt::format("{:<117}\n", fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}",
                                              dtype, fortran, shape)) +
         std::string(reinterpret_cast<const char*>(values.data()), sizeof values);
}

nlohmann::json inspect_text(const std::string& name, const std::string& text, Words more = {}) {
  const Sandbox sandbox;
  more.insert(more.begin(), {"inspect", sandbox.write(name, text)});
  return lockstep_json(more);
}

TEST_CASE("an array goes in and comes out as .npy, with its shape", "[kernel-files]") {
  const Sandbox sandbox;
  sandbox.write("in.npy", npy_file("'<f4'", "(2, 3)"));
  const std::string kernel = sandbox.write(
      "Twice.CU",
      std::string(kTwice) + "// launch: --groups 1 --group-size 6\r\n// launch: --arg @in.npy");
  const std::string out = sandbox.path() / "out.npy";
  const auto report = lockstep_json(
      {GENERATE("inspect", "run"), kernel, "--save", "0=" + out, "--group-size", "5"});
  CHECK(report["buffers"][0]["head"] == nlohmann::json{2, 4, 6, 8, 10, 6});
  const NumpyArray saved = load_npy(out, 1000);
  CHECK(saved.shape == std::vector<std::size_t>{2, 3});
  CHECK(saved.type == ScalarType::f32);
  CHECK(reinterpret_cast<const float*>(saved.bytes.data())[4] == 10);
}

TEST_CASE("any numbers that NumPy writes make a buffer", "[kernel-files]") {
  const Sandbox sandbox;
  const auto head_of = [&](const std::string& content) {
    return inspect_text("k.cu", "__global__ void k(void* x) {}",
                        {"--groups", "1", "--group-size", "1", "--arg",
                         "@" + sandbox.write("a.npy", content)})["buffers"][0]["head"];
  };
  CHECK(head_of(npy_file("'<f4'", "(2, 3)", "True")) == nlohmann::json{1, 3, 5, 2, 4, 6});
  CHECK(head_of(npy_file("'<c8'", "(3,)")) == nlohmann::json{1, 2, 3, 4, 5, 6});
  // The float 1 is the bytes 00 00 80 3F, and 2 is 00 00 00 40.
  CHECK(head_of(npy_file("'>u4'", "(6,)"))[0] == 0x803F);
  CHECK(head_of(npy_file("'<f2'", "(12,)"))[3] == 2);
  CHECK(head_of(npy_file("'|i1'", "(24,)"))[2] == -128);
}

TEST_CASE("short types are filled, passed and saved with their shapes", "[kernel-files]") {
  const Sandbox sandbox;
  const std::string out = sandbox.path() / "out.npy";
  const auto report =
      inspect_text("k.cu",
                   "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n"
                   "__global__ void k(half* a, __nv_bfloat16* b, short* c, signed char d) {\n"
                   "  int i = threadIdx.x;\n  a[i] = __float2half(__half2float(a[i]) / 2);\n"
                   "  b[i] = __float2bfloat16(__bfloat162float(b[i]) + i);\n  c[i] = d * i;\n}",
                   {"--groups", "1", "--group-size", "4", "--arg", "f16[2,2]:iota", "--arg",
                    "bf16[4]:ones", "--arg", "i16[4]", "--arg", "i8=-100", "--save", "0=" + out});
  CHECK(report["buffers"][0]["head"] == nlohmann::json{0, 0.5, 1, 1.5});
  CHECK(report["buffers"][1]["head"] == nlohmann::json{1, 2, 3, 4});
  CHECK(report["buffers"][2]["head"] == nlohmann::json{0, -100, -200, -300});
  const NumpyArray saved = load_npy(out, 1000);
  CHECK(saved.type == ScalarType::f16);
  CHECK(saved.shape == std::vector<std::size_t>{2, 2});
}

TEST_CASE("headers are found through -I and through build options", "[kernel-files]") {
  const Sandbox sandbox;
  fs::create_directory(sandbox.path() / "inc");
  sandbox.write("inc/value.h", "#define VALUE (BASE + 2)\n");
  const auto [name, text] = GENERATE(table<std::string, std::string>(
      {{"k.cl", "#include <value.h>\nkernel void k(global int* x) { *x = VALUE; }"},
       {"k.cu", "#include <value.h>\n__global__ void k(int* x) { *x = VALUE; }"},
       {"k.comp",
        "#version 450\n#include <value.h>\nlayout(local_size_x = 1) in;\n"
        "layout(binding = 0) buffer X { int x; };\nvoid main() { x = VALUE; }"}}));
  const std::string launch = "\n// launch: --groups 1 --group-size 1 --arg i32[1] ";
  for (const char* options : {"-I inc -D BASE=5", "--options '-w -Iinc -D BASE=5'"}) {
    const auto report = lockstep_json({"inspect", sandbox.write(name, text + launch + options)});
    INFO(report);
    CHECK(report["buffers"][0]["head"][0] == 7);
  }
}

TEST_CASE("a compiled shader's findings name its line, or else its instruction", "[kernel-files]") {
  const Sandbox sandbox;
  const std::string glsl =
      sandbox.write("k.comp",
                    "#version 450\nlayout(local_size_x = 4) in;\nlayout(set = 1, binding = 3) "
                    "buffer X { uint x[]; "
                    "};\nvoid main() {\n  x[gl_GlobalInvocationID.x] = 7;\n}\n");
  const std::string binary = sandbox.path() / "k.spv";
  const std::string option = GENERATE("-g", "-O");
  REQUIRE(run_command({"glslc", option, glsl, "-o", binary}).exit_code == 0);
  const auto with = [&](const char* command, const char* buffer) {
    return lockstep_json({command, binary, "--groups", "1", "--group-size", "4", "--arg", buffer});
  };
  CHECK(with("run", "u32[4]")["buffers"][0]["head"] == nlohmann::json{7, 7, 7, 7});
  const auto finding = with("inspect", "u32[3]")["findings"].at(0);
  CHECK(finding["kind"] == "out-of-bounds");
  const Words lines = split(read_text(finding["file"].get<std::string>()), '\n');
  CHECK_SAYS(lines.at(finding["line"].get<std::size_t>() - 1), option == "-g" ? "= 7;" : "OpStore");
}

TEST_CASE("bad input is refused, with its cause", "[kernel-files]") {
  const Sandbox sandbox;
  const std::string kernel = sandbox.write("twice.cu", kTwice);
  const auto refusal = [&](const std::string& file, const std::string& groups,
                           const std::string& size, Words more) {
    more.insert(more.begin(),
                {"inspect", file, "--groups", groups, "--group-size", size, "--json"});
    const CommandResult result = lockstep(more);
    CHECK(result.exit_code == 2);
    CHECK(result.output.empty());
    return result.errors;
  };
  const auto with = [&](const std::string& spec) {
    return refusal(kernel, "1", "1", {"--arg", spec});
  };
  const auto with_file = [&](const std::string& content) {
    return with("@" + sandbox.write("a.npy", content));
  };

  CHECK_SAYS(with("float[4]"), "\"float\" is not a type");
  CHECK_SAYS(with("f32[0]"), "at least one element");
  CHECK_SAYS(with("f32[-1]"), "not a whole number");
  CHECK_SAYS(with("f32[4]:twos"), "not a fill");
  CHECK_SAYS(with("f32[4"), "cannot read");
  CHECK_SAYS(with("u8=256"), "from 0 to 255");
  CHECK_SAYS(with("f32=1,5"), "not a number");
  CHECK_SAYS(with("f64[2305843009213693953]:ones"), "past the limit of 256 MiB");
  CHECK_SAYS(with("@absent.npy"), "does not exist");
  CHECK_SAYS(with_file("PK, as a .npz file starts"), "not a .npy file");
  CHECK_SAYS(with_file(npy_file("'<f4'", "(6,)").substr(0, 140)), "cut off");
  CHECK_SAYS(with_file(npy_file("'<f4'", "(6,)").substr(0, 40)), "cut off");
  CHECK_SAYS(with_file(npy_file("'<f4'", "(4611686018427387904, 4)")), "cut off");
  CHECK_SAYS(with_file(npy_file("'<U1'", "(6,)")), "array of plain numbers");
  CHECK_SAYS(with("f32[4,0]"), "at least one element");
  CHECK_SAYS(with("f32[4294967296,4294967296]"), "past the limit");
  CHECK_SAYS(with("sampler=cubic"), "nearest or linear");
  CHECK_SAYS(with_file(npy_file("[('a', '<f4')]", "(6,)")), "records");
  CHECK_SAYS(with_file(npy_file("'<f4'", "(0,)")), "empty array");

  CHECK_SAYS(refusal(kernel, "1", "1", {"--options=-fplugin=x.so"}), "is not known");
  CHECK_SAYS(refusal(kernel, "1", "1", {"-I", "nowhere"}), "names no folder");
  CHECK_SAYS(refusal(sandbox.write("text.spv", kTwice), "1", "1", {}), "is not SPIR-V");
  CHECK_SAYS(refusal(kernel, "0", "1", {}), "at least 1");
  CHECK_SAYS(refusal(kernel, "1,1,1,1", "1", {}), "more than three axes");
  CHECK_SAYS(refusal(kernel, "1", "2048", {}), "allows 1 to 1,024");
  CHECK_SAYS(refusal(kernel, "65535,65535", "1024", {}), "the limit is 67,108,864");
  CHECK_SAYS(refusal(kernel, "1", "1", {"--arg", "u32=1", "--save", "0=x.npy"}), "not a buffer");
  CHECK_SAYS(refusal(kernel, "1", "1", {"--html", kernel}), "name of a kernel file");
  CHECK_SAYS(refusal(sandbox.write("empty.cl", "\n"), "1", "1", {}), "is empty");
  CHECK_SAYS(refusal(sandbox.write("binary.cl", std::string("\x7F"
                                                            "ELF\0",
                                                            5)),
                     "1", "1", {}),
             "binary");
  CHECK_SAYS(refusal(sandbox.write("huge.cl", std::string(2 << 20, ' ')), "1", "1", {}),
             "the limit is 1 MiB");
  CHECK_SAYS(refusal(sandbox.write("twice.txt", kTwice), "1", "1", {}), "cannot tell the language");
  CHECK(read_text(kernel) == kTwice);
}

TEST_CASE("a kernel is chosen by name, and a template by its arguments", "[kernel-files]") {
  const std::string text =
      "namespace a { __global__ void one(int* x) { *x = N; } }\n__global__ void two(int* x) { *x = "
      "2; }\n"
      "template <int K> __global__ void any(int* x) { *x = K; }\n// launch: --groups 1 "
      "--group-size 1 --arg i32[1] -D N=1\n";
  CHECK_SAYS(inspect_text("k.cu", text)["findings"][0].value("message", ""),
             "The file has: a::one, two.");
  CHECK(inspect_text("k.cu", text, {"--kernel", "a::one", "-DN=5"})["buffers"][0]["head"][0] == 5);
  CHECK(inspect_text("k.cu", text, {"--kernel", "any<7>"})["buffers"][0]["head"][0] == 7);
}

TEST_CASE("the subgroup size is selectable, except in CUDA", "[kernel-files]") {
  const int size = GENERATE(8, 32, 64);
  const Words launch{"--groups", "1",        "--group-size",    "128",
                     "--arg",    "u32[128]", "--subgroup-size", std::to_string(size)};
  const auto first = [&](const std::string& name, const std::string& text) {
    return inspect_text(name, text, launch)["buffers"][0]["head"][0];
  };
  CHECK(
      first("k.cl",
            "kernel void k(global uint* x) { x[get_global_id(0)] = sub_group_reduce_add(1u); }") ==
      size);
  CHECK(first("k.comp",
              "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : "
              "require\nlayout(local_size_x = 128) in;\n"
              "layout(binding = 0) buffer X { uint x[]; };\nvoid main() { "
              "x[gl_LocalInvocationIndex] = subgroupAdd(1u); }") == size);
  CHECK(first("k.cu",
              "__global__ void k(unsigned* x) { x[threadIdx.x] = __popc(__activemask()); }") == 32);
}

TEST_CASE("printf works in each language", "[kernel-files]") {
  const auto printed = [](const std::string& name, const std::string& text) {
    return inspect_text(name, text, {"--groups", "1", "--group-size", "2"})["output"];
  };
  CHECK(
      printed(
          "k.cu",
          R"(__global__ void k() { printf("%d:%5.2f %s %lld%%\n", -(int)threadIdx.x, 1.5f, "a", 1LL << 40); })") ==
      "0: 1.50 a 1099511627776%\n-1: 1.50 a 1099511627776%\n");
  CHECK(
      printed("k.cl",
              R"(kernel void k() { printf("%v2hld %#x\n", (int2)(-1, get_local_id(0)), 255); })") ==
      "-1,0 0xff\n-1,1 0xff\n");
  CHECK(
      printed(
          "k.comp",
          "#version 450\n#extension GL_EXT_debug_printf : require\nlayout(local_size_x = 2) in;\n"
          "void main() { debugPrintfEXT(\"%u %.1v2f\", gl_LocalInvocationIndex, vec2(1, 2)); }") ==
      "0 1.0, 2.0\n1 1.0, 2.0\n");
}

TEST_CASE("dividing by zero gives a value, as on a GPU", "[kernel-files]") {
  const Sandbox sandbox;
  const std::string kernel =
      sandbox.write("k.cu",
                    "__global__ void k(int* x, int least, int zero) { x[0] = 7 / zero + least / "
                    "(zero - 1) + 7 % zero; x[1] = 9; }");
  const std::string command = GENERATE("inspect", "run");
  const auto report = lockstep_json({command, kernel, "--groups", "1", "--group-size", "1", "--arg",
                                     "i32[2]", "--arg", "i32=-2147483648", "--arg", "i32=0"});
  CHECK(report["exit"] == (command == "inspect" ? 1 : 0));
  for (const auto& finding : report["findings"]) CHECK(finding["kind"] != "crash");
  CHECK(report["buffers"][0]["head"][1] == 9);
}

TEST_CASE("each line's counts follow the stated model", "[kernel-files]") {
  const auto report = inspect_text(
      "k.cu", R"(__global__ void k(float* x, unsigned* total) {
    __shared__ float4 wide[256]; __shared__ double pairs[64]; __shared__ float words[1024];
    const int t = threadIdx.x;
    float v = x[t];
    v += x[t + 1];
    v += x[8 * t];
    v += x[0];
    words[t] = v;
    words[32 * t] = v;
    pairs[t] = v;
    pairs[2 * t] = v;
    wide[t] = make_float4(v, v, v, v);
    wide[8 * t] = make_float4(v, v, v, v);
    atomicAdd(total + t % 2, 1);
    if (t % 2) v = 0;
  })",
      {"--groups", "1", "--group-size", "32", "--arg", "f32[256]:ones", "--arg", "u32[2]:zeros"});
  std::map<int, std::pair<int, int>> costs;
  for (const auto& site : report["costs"]) costs[site["line"]] = {site["cost"], site["ideal"]};
  const std::map<int, std::pair<int, int>> expected{
      {4, {4, 4}},  {5, {5, 4}},  {6, {32, 4}}, {7, {1, 1}},   {8, {1, 1}},   {9, {32, 1}},
      {10, {2, 2}}, {11, {4, 2}}, {12, {4, 4}}, {13, {32, 4}}, {14, {16, 1}}, {15, {2, 1}}};
  CHECK(nlohmann::json(costs) == nlohmann::json(expected));
  CHECK(report["accesses"] == 32 * 11);
}

TEST_CASE("a finding names the variable, the index, the threads and the cure, once",
          "[kernel-files]") {
  const std::string text = R"(__kernel void k(__global float* out) {
    __local float tile[4][8];
    const int t = get_local_id(0);
    tile[t / 8][t % 8] = t;
    out[get_global_id(0)] = tile[3 - t / 8][t % 8];
  }
  // launch: --groups 3 --group-size 32 --arg f32[96])";
  const Sandbox sandbox;
  const std::string file = sandbox.write("k.cl", text);
  const auto report = lockstep_json({"inspect", file});
  // The early reads are of unset memory too, but only because of the race.
  REQUIRE(report["findings"].size() == 1);
  for (const char* part :
       {"race on `tile` (local memory)", "work-item 16 of work-group 0 writes tile[2][0]",
        "Work-item 8 of work-group 0 reads it on line 5", "96 times",
        "barrier(CLK_LOCAL_MEM_FENCE)"}) {
    CHECK_SAYS(report["findings"][0].value("message", ""), part);
  }
  CHECK(lockstep_json({"inspect", file}) == report);
}

TEST_CASE("faults on one line number of two files are two findings", "[kernel-files]") {
  const Sandbox sandbox;
  sandbox.write("b.cuh", "\n__device__ void f(float* x) {\n  x[5] = 1;\n}\n");
  const std::string file = sandbox.write(
      "a.cu", "#include \"b.cuh\"\n__global__ void k(float* x) {\n  x[4] = 1;\n  f(x);\n}\n");
  const auto findings = lockstep_json(
      {"inspect", file, "--groups", "1", "--group-size", "1", "--arg", "f32[4]"})["findings"];
  REQUIRE(findings.size() == 2);
  CHECK(findings[0]["code"] == "out-of-bounds.past-bounds");
  CHECK(findings[0].value("file", "").ends_with("a.cu"));
  CHECK(findings[1].value("file", "").ends_with("b.cuh"));
}

TEST_CASE("a corrected built-in is used however its name is made", "[kernel-files]") {
  const std::string name = GENERATE("F=sub_sat", "F=JOIN(sub_s,at)");
  const auto report = inspect_text("k.cl",
                                   "#define JOIN(a, b) a##b\n__kernel void k(__global int* x, int "
                                   "least) { x[0] = F(0, least); }",
                                   {"-D", name, "--groups", "1", "--group-size", "1", "--arg",
                                    "i32[1]", "--arg", "i32=-2147483648"});
  CHECK(report["buffers"][0]["head"][0] == 2147483647);
}

TEST_CASE("the page keeps the user's text as text", "[kernel-files]") {
  const Sandbox sandbox;
  const std::string page = sandbox.path() / "page.html";
  const std::string kernel = sandbox.write("<b>k.cu",
                                           "// </span><script>alert(1)</script>\n__global__ void "
                                           "k(float* x) { x[8 * threadIdx.x] = 1; }");
  CHECK(lockstep({"inspect", kernel, "--groups", "1", "--group-size", "32", "--arg", "f32[256]",
                  "--html", page})
            .exit_code == 0);
  const std::string html = read_text(page);
  CHECK_SAYS(html, "&lt;script&gt;");
  CHECK_SAYS(html, "&lt;b&gt;k.cu");
  CHECK_SAYS(html, "32.0 sectors a request (ideal 4.0)");
  CHECK_SAYS(html, "<svg");
  CHECK_FALSE(contains(html, "<script"));
}

}  // namespace lockstep::test::kernel_files
