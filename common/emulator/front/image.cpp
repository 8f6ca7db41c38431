#include "emulator/image.hpp"

#include <fmt/core.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "emulator/front/clang.hpp"
#include "emulator/front/jit.hpp"
#include "emulator/rewrite/rewrite.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace lockstep::emulator {
namespace {

/// Writes a constant over zeros. Returns false if it holds a variable's address.
bool lay_out(const llvm::Constant& value, const llvm::DataLayout& layout, std::byte* to) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return true;
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&value)) {
    const std::uint64_t number = number_of(*function);
    std::memcpy(to, &number, sizeof number);
    return true;
  }
  if (const auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(&value))
    return cast->isCast() && lay_out(*cast->getOperand(0), layout, to);
  if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
    std::memcpy(to, data->getRawDataValues().data(), data->getRawDataValues().size());
    return true;
  }
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value)) {
    const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value);
    const llvm::APInt bits =
        real != nullptr ? real->getValue().bitcastToAPInt() : value.getUniqueInteger();
    std::memcpy(to, bits.getRawData(), layout.getTypeStoreSize(value.getType()));
    return true;
  }
  if (!llvm::isa<llvm::ConstantAggregate>(value)) return false;
  auto* record = llvm::dyn_cast<llvm::StructType>(value.getType());
  for (unsigned i = 0; i < value.getNumOperands(); ++i) {
    const llvm::Constant& part = *value.getAggregateElement(i);
    const std::size_t offset = record != nullptr
                                   ? layout.getStructLayout(record)->getElementOffset(i)
                                   : i * layout.getTypeAllocSize(part.getType());
    if (!lay_out(part, layout, to + offset)) return false;
  }
  return true;
}

Place declaration_of(const llvm::GlobalVariable& global, const Unit& unit) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> found;
  global.getDebugInfo(found);
  if (found.empty()) return {};
  const llvm::DIGlobalVariable* declared = found[0]->getVariable();
  return {unit.user_file(declared->getFile()).value_or(""), declared->getLine()};
}

/// An object may outlive the kernel that made it, so all kernels need the same table of its virtual
/// functions.
std::unique_ptr<llvm::Module> with_shared_tables(std::unique_ptr<llvm::Module> module) {
  for (llvm::GlobalVariable& global : module->globals()) {
    if (global.getName().starts_with("_ZTV") && !global.isDeclaration()) global.setConstant(false);
  }
  return module;
}

}  // namespace

bool Image::has_function(const std::string& name) const {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = read_bitcode(bitcode_, context);
  return module->getFunction(name) != nullptr;
}

std::string Image::target_of(const std::string& pointer) const {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = read_bitcode(bitcode_, context);
  const llvm::GlobalVariable* holder = module->getNamedGlobal(pointer);
  return holder != nullptr ? holder->getInitializer()->stripPointerCasts()->getName().str() : "";
}

std::vector<Image::Symbol> Image::symbols() const {
  Unit unit(Backend::cuda, {});
  unit.adopt(with_shared_tables(read_bitcode(bitcode_, *unit.context)));
  const llvm::DataLayout& layout = unit.module->getDataLayout();
  std::vector<Symbol> symbols;
  for (const llvm::GlobalVariable& global : unit.module->globals()) {
    const bool is_literal = global.isConstant() && global.hasLocalLinkage();
    if (global.isDeclaration() || is_literal || global.getAddressSpace() == kSharedSpace ||
        global.getName().starts_with("llvm."))
      continue;
    Symbol symbol{global.getName().str(), layout.getTypeAllocSize(global.getValueType()),
                  global.getSection() == "lockstep_managed"};
    if (!global.getInitializer()->isNullValue()) symbol.initial.resize(symbol.bytes);
    if (lay_out(*global.getInitializer(), layout, symbol.initial.data())) {
      symbols.push_back(std::move(symbol));
    } else if (!global.isConstant()) {
      refuse(declaration_of(global, unit),
             fmt::format("`{}`, which starts with an address", unmangled(symbol.name)),
             "Make it `const`, or set it in a kernel or with cudaMemcpyToSymbol.");
    }
  }
  return symbols;
}

Image::Kernel Image::compile(const std::string& name,
                             const std::map<std::string, std::byte*>& addresses,
                             const CompileOptions& options) const {
  Unit unit(Backend::cuda, {});
  std::unique_ptr<llvm::Module> module = with_shared_tables(read_bitcode(bitcode_, *unit.context));
  llvm::Function* kernel = module->getFunction(name);
  if (kernel == nullptr || kernel->isDeclaration()) {
    refuse({}, fmt::format("`{}`, which was not compiled for the device", unmangled(name)),
           "Define and launch a kernel outside any test of __CUDA_ARCH__.");
  }
  if (const llvm::DISubprogram* declared = kernel->getSubprogram())
    unit.signature.place.file = unit.user_file(declared->getFile()).value_or("");
  unit.outside_variables = addresses;
  take_kernel(unit, std::move(module), *kernel);
  // A library's kernel has no line that the user could look at.
  if (unit.signature.place.file.empty()) unit.signature.place = {};
  rewrite(unit, options);
  Signature signature = unit.signature;
  return {std::move(signature), link(std::move(unit), options)};
}

std::vector<Place> places_in_executable(const std::string& executable, std::uintptr_t offset) {
  // Never destroyed, because a program may fault while it ends.
  static auto* const symbolizer = new llvm::symbolize::LLVMSymbolizer();
  auto frames = symbolizer->symbolizeInlinedCode(
      executable, {offset, llvm::object::SectionedAddress::UndefSection});
  if (!frames) {
    llvm::consumeError(frames.takeError());
    return {};
  }
  std::vector<Place> places;
  for (std::uint32_t i = 0; i < frames->getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& frame = frames->getFrame(i);
    const fs::path file = fs::path(frame.FileName).lexically_normal();
    if (frame.Line != 0 && !is_library_header(file))
      places.push_back({display_path(file), frame.Line, frame.Column});
  }
  return places;
}

}  // namespace lockstep::emulator
