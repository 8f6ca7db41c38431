#include "emulator/front/opencl.hpp"

#include <fmt/core.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "emulator/launch.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

// A slot for each subgroup of the largest group, at the least size of a subgroup.
constexpr unsigned kScratchWords = kEmulatedCard.group_threads / 8;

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

/// Gives bodies to the functions that the headers call and OpenCL C cannot express.
void define_handles(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const std::string name = unmangled(function.getName().str());
    const bool is_cast = name == "__translate_sampler_initializer" || name == "__lockstep_open";
    if (!function.isDeclaration() || (!is_cast && name != "__lockstep_group_scratch")) continue;
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
    llvm::Type* result = function.getReturnType();
    if (is_cast) {
      llvm::Value* given = function.getArg(0);
      builder.CreateRet(given->getType()->isPointerTy() ? builder.CreatePointerCast(given, result)
                                                        : builder.CreateIntToPtr(given, result));
      continue;
    }
    llvm::Type* words = llvm::ArrayType::get(builder.getInt64Ty(), kScratchWords);
    builder.CreateRet(new llvm::GlobalVariable(
        module, words, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(words),
        "work_group_scratch", nullptr, llvm::GlobalValue::NotThreadLocal, kSharedSpace));
  }
}

/// libclc has no functions of halves. This defines one by its namesake for floats, or for shorts if
/// it only moves bits. What it leaves undefined is refused later, by name.
void define_for_halves(llvm::Function& function) {
  const std::string symbol = function.getName().str();
  const std::string name = unmangled(symbol);
  const std::string types = symbol.substr(symbol.find(name) + name.size());
  const bool makes_half = name.starts_with("convert_half");
  if ((!contains(types, "Dh") && !makes_half) || (contains(name, "_half") && !makes_half)) return;
  const bool moves_bits = name.starts_with("vload") || name.starts_with("vstore") ||
                          name.starts_with("shuffle") || name.ends_with("select");
  // These depend on the half's own spacing or layout, or write one through a pointer.
  const bool is_particular = name == "nextafter" || name == "isnormal" || name == "fract" ||
                             name == "modf" || name == "sincos" ||
                             (makes_half && contains(name, "_rt") && !name.ends_with("_rte"));
  if (is_particular) return;

  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::Type* result = function.getReturnType();
  if (makes_half) {
    llvm::Value* from = function.getArg(0);
    const bool is_signed = contains("casil", types.substr(types.size() - 1));
    builder.CreateRet(builder.CreateCast(
        llvm::CastInst::getCastOpcode(from, is_signed, result, true), from, result));
    return;
  }
  const auto stand_in = [&](llvm::Type* type) {
    if (!type->getScalarType()->isHalfTy()) return type;
    return type->getWithNewType(moves_bits ? builder.getInt16Ty() : builder.getFloatTy());
  };
  const auto cast = [&](llvm::Value* value, llvm::Type* to) {
    if (moves_bits) return builder.CreateBitCast(value, to);
    return builder.CreateCast(llvm::CastInst::getCastOpcode(value, true, to, true), value, to);
  };
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& each : function.args())
    arguments.push_back(cast(&each, stand_in(each.getType())));
  // A comparison of vectors gives integers as wide as their elements.
  const bool is_mask =
      result->isVectorTy() && result->isIntOrIntVectorTy(16) && !name.starts_with("convert_");
  // The stand-in differs from the types beside it, so that the name's abbreviations stay right.
  const char* bits = types.ends_with('t') ? "s" : "t";
  llvm::Value* value = call(builder,
                            symbol.substr(0, symbol.size() - types.size()) +
                                replace_all(types, "Dh", moves_bits ? bits : "f"),
                            is_mask ? result->getWithNewBitWidth(32) : stand_in(result), arguments);
  builder.CreateRet(result->isVoidTy() ? nullptr : cast(value, result));
}

}  // namespace

std::string opencl_options(const KernelSource& source) {
  std::string version = source.option("-cl-std=").value_or("CL1.2");
  // Later headers rely on 1.2, which takes all that came before it.
  if (version.starts_with("CL1.")) version = "CL1.2";
  std::string options = fmt::format(
      "-x cl -cl-std={} --target=nvptx64--nvidiacl -Xclang -cl-ext=+cl_khr_int64_base_atomics,"
      "+cl_khr_int64_extended_atomics,+cl_khr_fp16,+cl_khr_3d_image_writes",
      version);
  if (version == "CL3.0") {
    for (const char* feature : {"fp64", "int64", "images", "read_write_images", "3d_image_writes",
                                "generic_address_space", "program_scope_global_variables",
                                "atomic_order_acq_rel", "atomic_order_seq_cst", "subgroups"})
      options += fmt::format(",+__opencl_c_{}", feature);
    // Clang's headers look for these, but the compiler itself does not know them.
    for (const char* feature :
         {"atomic_scope_device", "atomic_scope_all_devices", "work_group_collective_functions"})
      options += fmt::format(" -D__opencl_c_{}", feature);
  }
  if (source.option("-cl-single-precision-constant")) options += " -cl-single-precision-constant";
  if (source.option(kGlobalOffsetOption)) options += fmt::format(" {}", kGlobalOffsetOption);
  return options;
}

std::vector<std::string> extra_opencl_headers(const llvm::Module& module) {
  constexpr std::array kCorrected{"sub_sat", "mad_sat", "tgamma",    "lgamma",
                                  "ldexp",   "nan",     "smoothstep"};
  bool is_rare = false;
  bool uses_images = false;
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration()) continue;
    const std::string name = unmangled(function.getName().str());
    is_rare |= llvm::is_contained(kCorrected, name);
    uses_images |= contains(name, "_image");
  }
  std::vector<std::string> headers;
  if (is_rare) headers.emplace_back("opencl_rare.clh");
  if (uses_images) headers.emplace_back("opencl_images.clh");
  return headers;
}

void link_opencl_library(llvm::Module& module) {
  define_handles(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() && function.getName().starts_with("_Z"))
      define_for_halves(function);
  }
  link_libclc(module);
}

}  // namespace lockstep::emulator
