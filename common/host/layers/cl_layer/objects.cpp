// The calls that make buffers, programs and kernels.

#include "host/layers/cl_layer/layer.hpp"
#include "support/text.hpp"

namespace lockstep::cl_layer {
namespace {

constexpr cl_mem_flags kHiddenFromHost =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                     cl_int* error) {
  const std::scoped_lock lock(notes().mutex);
  const bool poisons = notes().examiner.inspects() && host == nullptr && bytes > 0 &&
                       bytes <= kMaxInspectedBytes &&
                       (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0;
  std::vector<std::byte> content(poisons ? bytes : 0);
  foreign::poison(content);
  cl_mem buffer = driver().clCreateBuffer(
      context, (flags & ~kHiddenFromHost) | (poisons ? CL_MEM_COPY_HOST_PTR : 0), bytes,
      poisons ? content.data() : host, error);
  notes().poisoned.erase(buffer);
  if (poisons) notes().poisoned.insert(buffer);
  return buffer;
}

cl_device_id first_device_of(cl_program program) {
  return ask<std::array<cl_device_id, 64>>(driver().clGetProgramInfo, program,
                                           CL_PROGRAM_DEVICES)[0];
}

/// A program may keep a kernel's binary, and make it again from that.
cl_int program_info(cl_program program, cl_program_info what, size_t bytes, void* value,
                    size_t* needed) {
  const cl_int code = driver().clGetProgramInfo(program, what, bytes, value, needed);
  if (code != CL_SUCCESS || what != CL_PROGRAM_BINARIES || value == nullptr ||
      *static_cast<char**>(value) == nullptr)
    return code;
  const std::size_t size =
      ask<std::array<size_t, 64>>(driver().clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)[0];
  const std::scoped_lock lock(notes().mutex);
  notes().origins_of_binaries[stable_hash({*static_cast<char**>(value), size})] =
      origin_of(program, first_device_of(program));
  return code;
}

cl_program from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                       const size_t* sizes, const unsigned char** binaries, cl_int* codes,
                       cl_int* error) {
  cl_program program =
      driver().clCreateProgramWithBinary(context, count, devices, sizes, binaries, codes, error);
  if (program == nullptr) return program;
  const std::scoped_lock lock(notes().mutex);
  notes().origins[program] =
      notes()
          .origins_of_binaries[stable_hash({reinterpret_cast<const char*>(binaries[0]), sizes[0]})];
  return program;
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, void(CL_CALLBACK* notify)(cl_program, void*),
                       void* data) {
  const auto text_of = [](cl_program each) {
    return ask<std::string>(driver().clGetProgramInfo, each, CL_PROGRAM_SOURCE);
  };
  Origin origin{text_of(program), options != nullptr ? options : ""};
  for (cl_uint i = 0; i < header_count; ++i) origin.headers[names[i]] = text_of(headers[i]);
  {
    const std::scoped_lock lock(notes().mutex);
    notes().origins[program] = origin;
  }
  return driver().clCompileProgram(program, count, devices, options, header_count, headers, names,
                                   notify, data);
}

/// The emulator has no linker, and is given the sources one after another.
cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint part_count, const cl_program* parts,
                        void(CL_CALLBACK* notify)(cl_program, void*), void* data, cl_int* error) {
  cl_program program = driver().clLinkProgram(context, count, devices, options, part_count, parts,
                                              notify, data, error);
  if (program == nullptr) return program;
  const std::scoped_lock lock(notes().mutex);
  Origin whole;
  for (cl_program part : std::span(parts, part_count)) {
    Origin origin = origin_of(part, first_device_of(part));
    whole.text += origin.text + '\n';
    whole.options += origin.options + ' ';
    whole.headers.merge(origin.headers);
  }
  notes().origins[program] = whole;
  return program;
}

cl_kernel with_arguments_of(cl_kernel made, cl_kernel model) {
  const std::scoped_lock lock(notes().mutex);
  notes().arguments[made] = notes().arguments[model];
  return made;
}

cl_int noted(cl_int code, cl_kernel kernel, cl_uint index, Given given) {
  const std::scoped_lock lock(notes().mutex);
  if (code == CL_SUCCESS) notes().arguments[kernel][index] = std::move(given);
  return code;
}

void hook_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = [](cl_program program, const char* name, cl_int* error) {
    return with_arguments_of(driver().clCreateKernel(program, name, error), nullptr);
  };
  table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels,
                                      cl_uint* count) {
    cl_uint made = 0;
    const cl_int code = driver().clCreateKernelsInProgram(program, room, kernels, &made);
    for (cl_uint i = 0; code == CL_SUCCESS && kernels != nullptr && i < made; ++i)
      with_arguments_of(kernels[i], nullptr);
    if (count != nullptr) *count = made;
    return code;
  };
  table.clCloneKernel = [](cl_kernel kernel, cl_int* error) {
    return with_arguments_of(driver().clCloneKernel(kernel, error), kernel);
  };
  table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
    const cl_int code = driver().clSetKernelArg(kernel, index, bytes, value);
    const auto* first = static_cast<const std::byte*>(value);
    return noted(code, kernel, index,
                 {bytes, {first, first + (value != nullptr && code == CL_SUCCESS ? bytes : 0)}});
  };
  table.clSetKernelArgSVMPointer = [](cl_kernel kernel, cl_uint index, const void* pointer) {
    return noted(driver().clSetKernelArgSVMPointer(kernel, index, pointer), kernel, index,
                 {.is_shared_virtual = true});
  };
}

}  // namespace

Origin origin_of(cl_program program, cl_device_id device) {
  if (notes().origins.contains(program)) return notes().origins.at(program);
  return {
      ask<std::string>(driver().clGetProgramInfo, program, CL_PROGRAM_SOURCE),
      ask<std::string>(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS)};
}

void hook_objects(cl_icd_dispatch& table) {
  hook_kernels(table);
  table.clCreateBuffer = create_buffer;
  table.clCreateSubBuffer = [](cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                               const void* info, cl_int* error) {
    return driver().clCreateSubBuffer(parent, flags & ~kHiddenFromHost, type, info, error);
  };
  table.clGetProgramInfo = program_info;
  table.clCreateProgramWithBinary = from_binary;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
  table.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char** texts,
                                       const size_t* lengths, cl_int* error) {
    cl_program program = driver().clCreateProgramWithSource(context, count, texts, lengths, error);
    const std::scoped_lock lock(notes().mutex);
    notes().origins.erase(program);
    return program;
  };
  table.clCreateUserEvent = [](cl_context context, cl_int* error) {
    const std::scoped_lock lock(notes().mutex);
    cl_event event = driver().clCreateUserEvent(context, error);
    if (event != nullptr) notes().user_events.insert(event);
    return event;
  };
  table.clSetUserEventStatus = [](cl_event event, cl_int status) {
    const cl_int code = driver().clSetUserEventStatus(event, status);
    const std::scoped_lock lock(notes().mutex);
    notes().user_events.erase(event);
    return code;
  };
}

}  // namespace lockstep::cl_layer
