#include "emulator/front/clang.hpp"

#include <fmt/core.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "emulator/front/declarations.hpp"
#include "findings/compiler_log.hpp"
#include "findings/empty_bodies.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

std::vector<std::string> clang_command(Backend backend, const KernelSource& source,
                                       bool corrects_libclc) {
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
          : "-x cl -cl-std=CL1.2 --target=nvptx64--nvidiacl "
            "-Xclang -cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics";
  for (std::string& word : split(language, ' ')) command.push_back(std::move(word));

  const std::filesystem::path headers = share_folder() / "emulator";
  if (backend == Backend::cuda) {
    command.insert(command.end(),
                   {"-isystem", headers, "-isystem", share_folder() / "cuda" / "standard"});
  }
  command.insert(command.end(),
                 {"-include", headers / (backend == Backend::cuda ? "cuda.cuh" : "opencl.clh")});
  if (corrects_libclc) command.insert(command.end(), {"-include", headers / "opencl_rare.clh"});
  if (const auto folder = source.include_folder()) command.push_back(fmt::format("-I{}", *folder));
  command.emplace_back("-");
  return command;
}

ClangOutput run_clang(Backend backend, const KernelSource& source, bool corrects_libclc) {
  std::string text = source.text_with_defines();
  if (contains(source.entry, "<"))
    text += fmt::format("void __lockstep_instantiate() {{ (void)&{}; }}\n", source.entry);
  CommandResult result = run_command(clang_command(backend, source, corrects_libclc), text);
  if (result.exit_code != 0) throw compile_error(result.errors, source.file);
  std::vector<Finding> warnings = empty_body_warnings(source.text, source.file);
  collect_warnings(compile_warnings(result.errors, source.file), warnings);
  return {std::move(result.output), warnings};
}

/// Whether the kernel calls a function that opencl_rare.clh replaces. The compiled code is asked,
/// since a macro can make a name that is nowhere in the text.
bool calls_a_corrected_function(const llvm::Module& module) {
  constexpr std::array kCorrected{"sub_sat", "mad_sat", "tgamma",    "lgamma",
                                  "ldexp",   "nan",     "smoothstep"};
  return llvm::any_of(module, [&](const llvm::Function& function) {
    return function.isDeclaration() &&
           llvm::is_contained(kCorrected, unmangled(function.getName().str()));
  });
}

/// libclc is large, and a kernel that calls none of it need not wait for it.
void link_libclc(llvm::Module& module) {
  const bool is_needed = llvm::any_of(module, [](const llvm::Function& function) {
    return function.isDeclaration() && function.getName().starts_with("_Z");
  });
  if (!is_needed) return;
  llvm::SMDiagnostic problem;
  // The self-contained archive brings its own.
  const std::filesystem::path packed = installation_root() / "system" / "libclc.bc";
  auto library =
      llvm::getLazyIRFileModule(std::filesystem::exists(packed) ? packed.c_str() : LOCKSTEP_LIBCLC,
                                problem, module.getContext());
  if (library) {
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
  }
  if (!library ||
      llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded)) {
    throw Unavailable(
        "cannot load OpenCL's built-in functions. Install them with: sudo apt-get install "
        "libclc-19");
  }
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

void call_from_entry(Unit& unit, llvm::Function& kernel) {
  llvm::IRBuilder<> builder(unit.begin_entry());
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : kernel.args()) {
    llvm::Type* type = parameter.getType();
    llvm::Value* index = builder.getInt32(parameter.getArgNo());
    if (type->isPointerTy() && !parameter.hasByValAttr()) {
      llvm::Value* address = call(builder, kAddressCall, builder.getPtrTy(), {index});
      arguments.push_back(builder.CreateAddrSpaceCast(address, type));
      continue;
    }
    llvm::Value* bits = call(builder, kArgumentCall, builder.getInt64Ty(), {index});
    if (parameter.hasByValAttr()) {
      arguments.push_back(builder.CreateIntToPtr(bits, type));
    } else if (unit.signature.parameters[parameter.getArgNo()].kind == Parameter::Kind::record) {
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
  if (is_first) compiled = run_clang(backend, source, false);
  std::unique_ptr<llvm::Module> module = read_bitcode(compiled.bitcode, *unit.context);
  if (is_first && backend == Backend::opencl && calls_a_corrected_function(*module)) {
    compiled = run_clang(backend, source, true);
    module = read_bitcode(compiled.bitcode, *unit.context);
  }
  unit.program.model.warnings = compiled.warnings;
  llvm::Function& kernel = choose_kernel(*module, source);
  if (backend == Backend::opencl) link_libclc(*module);
  take_kernel(unit, std::move(module), kernel);
  return unit;
}

}  // namespace lockstep::emulator
