#include "emulator/front/clang.hpp"

#include <fmt/core.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "compute/image.hpp"
#include "emulator/front/declarations.hpp"
#include "emulator/front/opencl.hpp"
#include "emulator/image.hpp"
#include "findings/compiler_log.hpp"
#include "findings/empty_bodies.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

std::vector<std::string> clang_command(Backend backend, const KernelSource& source,
                                       const std::vector<std::string>& extra_headers) {
  // -O1 without its passes: the code is as written, but has the lifetimes of its variables. Without
  // -funroll-loops, every loop would be marked as one that may not be unrolled.
  std::vector<std::string> command = split(
      "clang-19 -O1 -Xclang -disable-llvm-passes -Xclang -debug-info-kind=limited "
      "-fno-strict-aliasing -funroll-loops "
      "-fno-finite-loops -fno-builtin -nogpulib -emit-llvm -c -o - " +
          clang_warning_options(),
      ' ');
  const std::string language =
      backend == Backend::cuda
          ? clang_cuda_options(kEmulatedCard) +
                " -x cuda --cuda-device-only -nostdinc -std=c++20 -fno-threadsafe-statics"
          : opencl_options(source);
  for (std::string& word : split(language, ' ')) command.push_back(std::move(word));

  const std::filesystem::path headers = share_folder() / "emulator";
  if (backend == Backend::cuda) {
    command.insert(command.end(),
                   {"-isystem", headers, "-isystem", share_folder() / "cuda" / "standard"});
  }
  command.insert(command.end(),
                 {"-include", headers / (backend == Backend::cuda ? "cuda.cuh" : "opencl.clh")});
  for (const std::string& name : extra_headers)
    command.insert(command.end(), {"-include", headers / name});
  for (const std::string& folder : source.include_folders()) command.push_back("-I" + folder);
  command.emplace_back("-");
  return command;
}

ClangOutput run_clang(Backend backend, const KernelSource& source,
                      const std::vector<std::string>& extra_headers) {
  std::string text = source.text_with_defines();
  if (contains(source.entry, "<"))
    text += fmt::format("void __lockstep_instantiate() {{ (void)&{}; }}\n", source.entry);
  CommandResult result = run_command(clang_command(backend, source, extra_headers), text);
  if (result.exit_code != 0) throw compile_error(result.errors, source.file);
  std::vector<Finding> warnings = empty_body_warnings(source.text, source.file);
  collect_warnings(compile_warnings(result.errors, source.file), warnings);
  return {std::move(result.output), warnings};
}

/// The number that nvvm.annotations gives `function` under `key`; 0 if there is none.
std::uint32_t annotation(const llvm::Function& function, llvm::StringRef key) {
  const llvm::NamedMDNode* all = function.getParent()->getNamedMetadata("nvvm.annotations");
  if (all == nullptr) return 0;
  for (const llvm::MDNode* note : all->operands()) {
    if (llvm::mdconst::dyn_extract_or_null<llvm::Function>(note->getOperand(0)) != &function)
      continue;
    if (llvm::cast<llvm::MDString>(note->getOperand(1))->getString() != key) continue;
    return llvm::mdconst::extract<llvm::ConstantInt>(note->getOperand(2))->getZExtValue();
  }
  return 0;
}

llvm::Function& choose_kernel(llvm::Module& module, const KernelSource& source) {
  std::vector<llvm::Function*> kernels;
  std::vector<std::string> names;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || annotation(function, "kernel") == 0) continue;
    kernels.push_back(&function);
    names.push_back(unmangled(function.getName().str()));
  }
  return *kernels[source.choose_entry(names)];
}

/// Makes the `LockstepImage` of headers/opencl_images.clh, whose format is the argument `format`.
llvm::Value* describe_image(llvm::IRBuilder<>& builder, llvm::Value* pixels, std::uint32_t format) {
  llvm::Type* fields = llvm::ArrayType::get(builder.getInt32Ty(), ImageFormat::kFields);
  auto* type = llvm::StructType::get(builder.getContext(), {pixels->getType(), fields});
  llvm::Value* image = builder.CreateAlloca(type);
  builder.CreateStore(pixels, image);
  llvm::Value* given = builder.CreateIntToPtr(
      call(builder, kArgumentCall, builder.getInt64Ty(), {builder.getInt32(format)}),
      builder.getPtrTy());
  for (unsigned i = 0; i < ImageFormat::kFields; ++i) {
    builder.CreateStore(
        builder.CreateAlignedLoad(builder.getInt32Ty(),
                                  builder.CreateConstGEP2_32(fields, given, 0, i), llvm::Align(1)),
        builder.CreateConstGEP2_32(fields, builder.CreateStructGEP(type, image, 1), 0, i));
  }
  return image;
}

void call_from_entry(Unit& unit, llvm::Function& kernel) {
  llvm::IRBuilder<> builder(unit.begin_entry());
  std::vector<llvm::Value*> arguments;
  auto next_format = narrow<std::uint32_t>(kernel.arg_size());
  for (const llvm::Argument& parameter : kernel.args()) {
    const Parameter& described = unit.signature.parameters[parameter.getArgNo()];
    llvm::Type* type = parameter.getType();
    llvm::Value* index = builder.getInt32(parameter.getArgNo());
    if (type->isPointerTy() && !parameter.hasByValAttr() && !described.is_sampler) {
      llvm::Value* address = call(builder, kAddressCall, builder.getPtrTy(), {index});
      if (described.image_axes != 0)
        address =
            describe_image(builder, builder.CreateAddrSpaceCast(address, type), next_format++);
      arguments.push_back(builder.CreateAddrSpaceCast(address, type));
      continue;
    }
    llvm::Value* bits = call(builder, kArgumentCall, builder.getInt64Ty(), {index});
    if (parameter.hasByValAttr() || described.is_sampler) {
      arguments.push_back(builder.CreateIntToPtr(bits, type));
    } else if (described.kind == Parameter::Kind::record) {
      arguments.push_back(builder.CreateAlignedLoad(
          type, builder.CreateIntToPtr(bits, builder.getPtrTy()), llvm::Align(1)));
    } else {
      llvm::Value* narrowed =
          builder.CreateTrunc(bits, builder.getIntNTy(type->getPrimitiveSizeInBits()));
      arguments.push_back(builder.CreateBitCast(narrowed, type));
    }
  }
  builder.CreateCall(&kernel, arguments);
  builder.CreateRetVoid();
}

}  // namespace

std::string compile_image(const KernelSource& source) {
  return run_clang(Backend::cuda, source, {}).bitcode;
}

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context) {
  llvm::SMDiagnostic problem;
  auto module = llvm::parseIR(llvm::MemoryBufferRef(bitcode, "kernel"), problem, context);
  if (!module) throw MachineError("cannot read clang's output: " + problem.getMessage().str());
  return module;
}

void take_kernel(Unit& unit, std::unique_ptr<llvm::Module> module, llvm::Function& kernel) {
  unit.signature.max_group_threads = annotation(kernel, "maxntidx");
  unit.program.listing.least_groups = std::max(1U, annotation(kernel, "minctasm"));
  unit.adopt(std::move(module));
  describe_parameters(unit, kernel);
  describe_variables(unit);
  call_from_entry(unit, kernel);
}

Unit compile_with_clang(Backend backend, const KernelSource& source, ClangOutput& compiled) {
  Unit unit(backend, source.file);
  const bool is_first = compiled.bitcode.empty();
  if (is_first) compiled = run_clang(backend, source, {});
  std::unique_ptr<llvm::Module> module = read_bitcode(compiled.bitcode, *unit.context);
  std::vector<std::string> more;
  if (is_first && backend == Backend::opencl) more = extra_opencl_headers(*module);
  if (!more.empty()) {
    compiled = run_clang(backend, source, more);
    module = read_bitcode(compiled.bitcode, *unit.context);
  }
  unit.program.model.warnings = compiled.warnings;
  llvm::Function& kernel = choose_kernel(*module, source);
  if (backend == Backend::opencl) link_opencl_library(*module);
  take_kernel(unit, std::move(module), kernel);
  return unit;
}

}  // namespace lockstep::emulator
