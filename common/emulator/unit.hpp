#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "emulator/builtins.hpp"
#include "emulator/program.hpp"

namespace lockstep::emulator {

/// NVPTX's numbers, which every front end uses.
enum AddressSpace : std::uint8_t {
  kGlobalSpace = 1,
  kSharedSpace = 3,
  kConstantSpace = 4,
  kPrivateSpace = 5
};

/// Calls that stand for something until the last stage of the rewrite.
/// ptr (i32 variable): where a parameter's buffer, or a shared or private variable, starts.
inline constexpr const char* kAddressCall = "lockstep.address";
/// i64 (i32 slot): an entry of GroupState::arguments.
inline constexpr const char* kArgumentCall = "lockstep.argument";
/// i1 (): true, but hidden from LLVM, to keep a `break` inside its loop.
inline constexpr const char* kOpaqueTrueCall = "lockstep.true";
/// i1 (): whether the kernel is compiled for the virtual GPU.
inline constexpr const char* kIsModelledCall = "lockstep.is_modelled";

/// On an alloca or a global: its index in KernelModel::variables.
inline constexpr const char* kVariableTag = "lockstep.variable";
/// On a load or a store: it is one part of copying a struct or an array.
inline constexpr const char* kCopyTag = "lockstep.copy";
/// On an atomic: it is atomic only within a group.
inline constexpr const char* kGroupScopeTag = "lockstep.group_scope";
/// On a shader's load: its inspect::Sight.
inline constexpr const char* kSightTag = "lockstep.sight";
/// On a barrier: it only checks that a whole group starts an async copy.
inline constexpr const char* kCopyStartTag = "lockstep.copy_start";
/// On a branch: it belongs to a built-in function, not to the user's code.
inline constexpr const char* kBuiltinTag = "lockstep.builtin";

/// One kernel on its way from a front end to the JIT.
///
/// `entry` takes a ThreadState* and gets its arguments through the calls above. A shader's slots
/// are its buffers, then the address of its push constants, then each buffer's size in bytes.
struct Unit {
  /// An empty module for this processor.
  Unit(Backend backend, const std::string& file);

  /// Takes over a module from clang, and retargets it.
  void adopt(std::unique_ptr<llvm::Module> compiled);
  /// Makes `entry`, with one empty block.
  llvm::BasicBlock* begin_entry();

  inspect::VariableId add_variable(inspect::Variable variable);
  [[nodiscard]] llvm::MDNode* tag(std::uint32_t number) const;
  static std::optional<std::uint32_t> number_in(const llvm::MDNode* tag);

  /// The user's file that debug information names; nothing for one of our headers.
  [[nodiscard]] std::optional<std::string> user_file(const llvm::DIFile* named) const;
  /// The user's line that an instruction comes from, and then the calls that led to it.
  [[nodiscard]] std::vector<Place> places_of(const llvm::DILocation* location) const;
  [[nodiscard]] std::vector<Place> places_of(const llvm::Instruction& instruction) const;

  /// Runs a pipeline of LLVM passes over the module, with this processor's costs or a GPU's.
  void run_passes(const char* pipeline, bool for_gpu = false) const;

  std::unique_ptr<llvm::LLVMContext> context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module;
  llvm::Function* entry = nullptr;
  Signature signature;
  Program program;
  /// Where the variables live that the kernels of a whole program share, by name.
  std::map<std::string, std::byte*> outside_variables;

 private:
  mutable std::map<const llvm::DIFile*, std::optional<std::string>> files_;
};

/// Whether a file is one of ours or of the C and C++ libraries, and so not the user's.
bool is_library_header(const std::filesystem::path& file);

/// Calls the function `name`, declaring it if need be.
llvm::CallInst* call(llvm::IRBuilder<>& builder, const llvm::Twine& name, llvm::Type* result,
                     llvm::ArrayRef<llvm::Value*> arguments = {});

/// `value` as a call of the function `name`; null if it is anything else.
llvm::CallInst* as_call_of(llvm::Value* value, llvm::StringRef name);

/// The variable that starts at this pointer, if that is known.
inspect::VariableId variable_behind(const llvm::Value* object);

/// Whether this pointer is the start of the push constants, or of a struct passed by value.
bool is_argument_block(llvm::Value* object);

/// The built-in that `value` is a call of; null if it is anything else.
const BuiltinTraits* builtin_of(const llvm::Value* value);

/// What stands for a function's address. It is the same in every kernel, and is no real address.
std::uint64_t number_of(const llvm::Function& function);

/// Every call of the function `name` in the module.
std::vector<llvm::CallInst*> calls_of(const Unit& unit, llvm::StringRef name);

/// The strides of the arrays that `type` is made of, outermost first.
std::vector<std::size_t> array_strides(const Unit& unit, llvm::Type* type);

/// Stops with an `unsupported` finding. `what` completes "the emulator cannot follow ...".
[[noreturn]] void refuse(const Place& place, const std::string& what, const std::string& cure = {});

}  // namespace lockstep::emulator
