#include "backends/opencl/kernel.hpp"

#include <map>

#include "findings/compiler_log.hpp"
#include "support/text.hpp"

namespace lockstep::opencl {
namespace {

Parameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
  static const std::map<std::string, NumberType> kNumbers{
      {"char", {1}},       {"uchar", {1}},       {"short", {2}},       {"ushort", {2}},
      {"int", {4}},        {"uint", {4}},        {"long", {8}},        {"ulong", {8}},
      {"half", {2, true}}, {"float", {4, true}}, {"double", {8, true}}};

  Parameter parameter{.name = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)};
  const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
  if (type == "sampler_t" || (type.starts_with("image") && type.ends_with("_t"))) {
    throw KernelError(Finding{
        .kind = FindingKind::unsupported,
        .title = fmt::format("only the emulator can pass the `{}` `{}`", type, parameter.name),
        .cure = "Add --device emulator."});
  }
  const auto number = kNumbers.find(type.substr(0, type.find_first_of("*123468")));
  if (number != kNumbers.end()) parameter.number = number->second;

  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    parameter.kind = Parameter::Kind::shared;
  } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    parameter.kind = Parameter::Kind::buffer;
  } else if (kNumbers.contains(type)) {
    parameter.kind = Parameter::Kind::number;
    parameter.bytes = number->second.bytes;
  } else {
    // A vector, a struct or a typedef. clSetKernelArg checks its size.
    parameter.kind = Parameter::Kind::record;
  }
  return parameter;
}

Signature signature_of(const cl::Kernel& kernel, const cl::Device& device,
                       const std::string& file) {
  const auto fixed = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  Signature signature{
      .name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
      .place = {file},
      .fixed_group_size = {narrow<std::uint32_t>(fixed[0]), narrow<std::uint32_t>(fixed[1]),
                           narrow<std::uint32_t>(fixed[2])},
      .max_group_threads =
          narrow<std::uint32_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device)),
      .static_shared_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device)};
  for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
    signature.parameters.push_back(parameter_of(kernel, i));
  }
  return signature;
}

/// Compilers offer sub-groups only from OpenCL C 2.0 on. A 3.0 device need not take "CL2.0".
std::string_view language_for(const cl::Device& device, const KernelSource& source) {
  const std::string version = device.getInfo<CL_DEVICE_VERSION>();
  if (!contains(source.text, "sub_group") || version.starts_with("OpenCL 1.")) return "CL1.2";
  return version.starts_with("OpenCL 2.") ? "CL2.0" : "CL3.0";
}

}  // namespace

std::unique_ptr<ClKernel> build(const cl::Context& context, const cl::Device& device,
                                const KernelSource& source) {
  std::string options = "-cl-kernel-arg-info";
  if (!source.option("-cl-std="))
    options += fmt::format(" -cl-std={}", language_for(device, source));
  for (const std::string& option : source.options) options += ' ' + option;
  for (const std::string& folder : source.include_folders())
    options += contains(folder, " ") ? fmt::format(" -I \"{}\"", folder) : " -I " + folder;

  cl::Program program(context, source.text_with_defines());
  try {
    program.build({device}, options.c_str());
  } catch (const cl::BuildError&) {
    throw compile_error(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device), source.file,
                        source.added_lines());
  }
  std::vector<std::string> names = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
  std::erase(names, "");
  const cl::Kernel kernel(program, names[source.choose_entry(names)].c_str());
  return std::make_unique<ClKernel>(signature_of(kernel, device, source.file), kernel);
}

}  // namespace lockstep::opencl
