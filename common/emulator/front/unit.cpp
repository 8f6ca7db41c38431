#include "emulator/unit.hpp"

#include <fmt/core.h>
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Target/TargetMachine.h>

#include "emulator/front/jit.hpp"
#include "findings/compiler_log.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {

Unit::Unit(Backend backend, const std::string& file) {
  program.model.backend = backend;
  signature.place.file = file;
  adopt(std::make_unique<llvm::Module>("kernel", *context));
}

void Unit::adopt(std::unique_ptr<llvm::Module> compiled) {
  module = std::move(compiled);
  module->setTargetTriple(host_machine().getTargetTriple().str());
  module->setDataLayout(host_machine().createDataLayout());
}

llvm::BasicBlock* Unit::begin_entry() {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(*context),
                                       {llvm::PointerType::get(*context, 0)}, false);
  entry = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "lockstep.entry", *module);
  return llvm::BasicBlock::Create(*context, "", entry);
}

inspect::VariableId Unit::add_variable(inspect::Variable variable) {
  if (variable.parts.empty()) variable.parts.push_back({variable.name});
  program.model.variables.push_back(std::move(variable));
  return narrow<inspect::VariableId>(program.model.variables.size() - 1);
}

llvm::MDNode* Unit::tag(std::uint32_t number) const {
  auto* constant = llvm::ConstantInt::get(llvm::Type::getInt32Ty(*context), number);
  return llvm::MDNode::get(*context, llvm::ConstantAsMetadata::get(constant));
}

std::optional<std::uint32_t> Unit::number_in(const llvm::MDNode* tag) {
  if (tag == nullptr) return std::nullopt;
  return llvm::mdconst::extract<llvm::ConstantInt>(tag->getOperand(0))->getZExtValue();
}

std::optional<std::string> Unit::user_file(const llvm::DIFile* named) const {
  if (named == nullptr) return std::nullopt;
  const auto [known, is_new] = files_.try_emplace(named);
  if (!is_new) return known->second;
  const fs::path path =
      (fs::path(named->getDirectory().str()) / named->getFilename().str()).lexically_normal();
  if (path.filename() == kSourceAlias || path.filename() == "-") {
    known->second = signature.place.file;
  } else if (!is_library_header(path)) {
    known->second = display_path(path);
  }
  return known->second;
}

std::vector<Place> Unit::places_of(const llvm::DILocation* location) const {
  std::vector<Place> places;
  for (; location != nullptr; location = location->getInlinedAt()) {
    const std::optional<std::string> file = user_file(location->getFile());
    if (file && location->getLine() != 0)
      places.push_back({*file, location->getLine(), location->getColumn()});
  }
  return places;
}

std::vector<Place> Unit::places_of(const llvm::Instruction& instruction) const {
  // What LLVM has made up has no line of its own, and takes that of the code before it.
  // A library's kernel has none anywhere, so the search is kept short.
  constexpr int kMaxStepsBack = 64;
  const llvm::Instruction* near = &instruction;
  for (int step = 0; near != nullptr && step < kMaxStepsBack; ++step, near = near->getPrevNode()) {
    std::vector<Place> places = places_of(near->getDebugLoc().get());
    if (!places.empty()) return places;
  }
  return {signature.place};
}

void Unit::run_passes(const char* pipeline, bool for_gpu) const {
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  LLVMPassBuilderOptionsSetLoopVectorization(options.get(), 1);
  LLVMPassBuilderOptionsSetSLPVectorization(options.get(), 1);
  auto* machine =
      reinterpret_cast<LLVMTargetMachineRef>(for_gpu ? &gpu_machine() : &host_machine());
  if (LLVMErrorRef error =
          LLVMRunPasses(llvm::wrap(module.get()), pipeline, machine, options.get())) {
    throw MachineError(
        fmt::format("LLVM refused a pipeline: {}", llvm::toString(llvm::unwrap(error))));
  }
}

bool is_library_header(const fs::path& file) {
  const std::string& name = file.native();
  return name.starts_with(share_folder().native()) ||
         name.starts_with((installation_root() / "lib" / "clang").native()) ||
         name.starts_with("/usr/include/") || name.starts_with("/usr/lib/") ||
         name.starts_with("/include/");
}

llvm::CallInst* call(llvm::IRBuilder<>& builder, const llvm::Twine& name, llvm::Type* result,
                     llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Module* module = builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module->getOrInsertFunction(name.str(), llvm::FunctionType::get(result, types, false)),
      arguments);
}

llvm::CallInst* as_call_of(llvm::Value* value, llvm::StringRef name) {
  auto* found = llvm::dyn_cast<llvm::CallInst>(value);
  return found != nullptr && found->getCalledOperand()->getName() == name ? found : nullptr;
}

inspect::VariableId variable_behind(const llvm::Value* object) {
  if (const llvm::CallInst* address = as_call_of(const_cast<llvm::Value*>(object), kAddressCall))
    return llvm::cast<llvm::ConstantInt>(address->getArgOperand(0))->getZExtValue();
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
  return Unit::number_in(global != nullptr ? global->getMetadata(kVariableTag) : nullptr)
      .value_or(inspect::kUnknownVariable);
}

bool is_argument_block(llvm::Value* object) {
  auto* cast = llvm::dyn_cast<llvm::IntToPtrInst>(object);
  return cast != nullptr && as_call_of(cast->getOperand(0), kArgumentCall) != nullptr;
}

const BuiltinTraits* builtin_of(const llvm::Value* value) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(value);
  return site != nullptr ? builtin_named(site->getCalledOperand()->getName()) : nullptr;
}

std::uint64_t number_of(const llvm::Function& function) {
  // Even, since a pointer to a member function uses its lowest bit.
  return (stable_hash(function.getName()) | (std::uint64_t{1} << 62U)) & ~std::uint64_t{15};
}

std::vector<llvm::CallInst*> calls_of(const Unit& unit, llvm::StringRef name) {
  std::vector<llvm::CallInst*> calls;
  if (llvm::Function* function = unit.module->getFunction(name)) {
    for (llvm::User* user : function->users()) {
      if (llvm::CallInst* found = as_call_of(user, name)) calls.push_back(found);
    }
  }
  return calls;
}

std::vector<std::size_t> array_strides(const Unit& unit, llvm::Type* type) {
  std::vector<std::size_t> strides;
  while (type->isArrayTy()) {
    type = type->getArrayElementType();
    strides.push_back(
        std::max<std::size_t>(1, unit.module->getDataLayout().getTypeAllocSize(type)));
  }
  return strides;
}

void refuse(const Place& place, const std::string& what, const std::string& cure) {
  throw KernelError(
      Finding{.kind = FindingKind::unsupported,
              .place = place,
              .title = "the emulator cannot follow " + what,
              .detail = "It gives no verdict on code that it cannot see.",
              .cure = cure.empty()
                          ? "Do without it here, or try the kernel on a driver with `lockstep run`."
                          : cure,
              .code = cure.empty() ? FindingCode::needs_driver : FindingCode::general});
}

}  // namespace lockstep::emulator
