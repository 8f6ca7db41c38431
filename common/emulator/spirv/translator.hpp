// Translates SPIR-V into the LLVM IR that clang makes of the other two languages.
//
// The idea. glslc's unoptimised output keeps every variable and line, and each of its instructions
// has a few of LLVM's as its counterpart. The work is in memory: SPIR-V states a buffer's layout in
// decorations, so addresses are computed in bytes from those, and never from LLVM's own layout.
//
// The invariant. An instruction that is not understood is refused by name.
//
// An example. `p[i].v`, for a struct with the stride 32 and `v` at offset 16, is an OpAccessChain.
// It becomes the buffer's address + 32 * i + 16, so the rewrite can trace it back to the buffer.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "emulator/unit.hpp"

namespace lockstep::emulator {

/// Translates one SPIR-V module. Each file in this folder holds one family of instructions.
///
/// A matrix is an array of column vectors. A bool is an i1 as a value, and 32 bits in memory.
class Translator {
 public:
  Translator(Unit& unit, const spirv::Module& shader, const spirv::Interface& interface,
             const KernelSource& source, const std::map<std::uint32_t, std::uint64_t>& constants);

  void run();

 private:
  using Id = spirv::Id;
  using In = spirv::Instruction;
  using Value = llvm::Value;
  using Values = llvm::SmallVector<Value*, 4>;

  /// A SPIR-V pointer, which says more than an address does.
  struct Pointer {
    Value* address = nullptr;
    Id type = 0;
    /// One lane of a local vector. Going through the whole vector lets it stay in a register.
    std::optional<unsigned> lane;
    /// From the struct member that holds a matrix; 0 for the natural layout.
    std::uint32_t matrix_stride = 0;
    bool is_row_major = false;
    bool is_local = false;
    inspect::Sight sight = inspect::Sight::after_fence;
  };

  // translate.cpp: the module, its functions and their control flow.
  void translate(const In& in);
  bool translate_control(const In& in);
  void begin_function(const In& in);
  void end_function();
  void keep_breaks_in_their_loops();
  void set_line(Id file, std::uint32_t line);
  void branch(Id target);
  llvm::Function* function(Id id);
  llvm::BasicBlock* block(Id id);
  Value* operand(Id id);
  [[nodiscard]] Place here() const;
  [[noreturn]] void unsupported(const std::string& what) const;

  // types.cpp: types, constants and layouts.
  llvm::Type* type(Id id);
  llvm::Type* memory_type(Id id);
  Value* constant(const In& in);
  std::uint32_t literal(Id id);
  std::uint32_t count_of(Id composite);
  Id element_of(Id composite, std::uint32_t index);
  std::size_t size_of(Id id);
  std::size_t alignment_of(Id id);
  std::size_t stride_of(Id array);
  std::size_t offset_of(Id record, std::uint32_t member);
  std::vector<std::size_t> strides_of(Id id);

  // memory.cpp: variables, pointers, loads and stores.
  void describe_parameters();
  void declare(const In& in);
  [[nodiscard]] std::string source_name(Id variable) const;
  Pointer pointer(Id id);
  Pointer step(Pointer from, Value* index);
  Pointer access_chain(const In& in);
  Value* load(const Pointer& from, bool is_part = false);
  void store(const Pointer& to, Value* value, bool is_part = false);
  bool is_scattered(const Pointer& at);
  Value* array_length(const In& in);
  /// Improves a pointer's sight by what a variable, or a block's member, is declared with.
  void qualify(Pointer& pointer, Id declared, std::uint32_t member = spirv::Module::kWhole) const;

  // atomics.cpp
  Value* atomic(const In& in);
  llvm::Instruction* atomic_access(const In& in, const Pointer& target);

  // fields.cpp: what a trace needs to know of types.
  void note_fields(std::size_t variable, std::size_t part, Id declared);
  /// Returns false for a type that cannot be shown member by member.
  bool add_fields(Id id, const std::string& suffix, std::size_t offset,
                  std::vector<trace::Field>& fields);

  // subgroups.cpp: built-in variables, barriers and subgroup operations.
  Value* id(std::uint32_t which);
  Value* lane();
  Value* built_in(spv::BuiltIn which);
  void barrier(const In& in);
  void fence(Id scope, Id semantics);
  Value* subgroup_operation(const In& in);
  Value* subgroup_arithmetic(const In& in);
  Value* ballot_query(const In& in);
  Value* exchange(std::uint32_t flags, Value* value, Value* extra);
  Value* ballot(Value* predicate);
  Value* mask_as_vector(Value* mask);

  // arithmetic.cpp: instructions on values alone. `at` is the index of the first operand.
  Value* compute(spv::Op op, const In& in, std::size_t at);
  Value* composite(spv::Op op, const In& in, std::size_t at);
  Value* convert(spv::Op op, Value* value, llvm::Type* to);
  Value* bit_field(const In& in);
  Value* extended_integer(const In& in);
  Value* extract(Value* whole, unsigned index);
  Value* insert(Value* whole, Value* part, std::span<const std::uint32_t> path);
  Values parts(Value* whole);
  Value* assemble(llvm::Type* type, const Values& parts);
  Value* spread_like(Value* scalar, Value* shape);
  /// Applies `each` to the lanes of vectors, or once to scalars.
  Value* per_lane(const Values& arguments, const std::function<Value*(const Values&)>& each);

  // risks.cpp. Returns what later instructions are to use for `result`.
  Value* mark_risks(const In& in, Value* result);

  // matrices.cpp
  Value* matrix_operation(const In& in);
  Value* dot(Value* a, Value* b);
  Value* times_vector(Value* matrix, Value* vector);
  Value* transpose(Value* matrix);
  Value* cofactor(const std::vector<Values>& columns, std::size_t column, std::size_t row);
  Value* determinant(const std::vector<Values>& columns);
  Value* inverse(Value* matrix);
  std::vector<Values> elements(Value* matrix);

  // glsl_library.cpp: GLSL.std.450 and debugPrintfEXT.
  Value* library_call(const In& in);
  Value* common_function(std::uint32_t which, const Values& x, const In& in);
  Value* geometric_function(std::uint32_t which, const Values& x);
  Value* packing_function(std::uint32_t which, Value* x, llvm::Type* result);
  Value* libm(const std::string& name, const Values& arguments);
  Value* clamp(Value* x, double low, double high);

  Unit& unit_;
  const spirv::Module& shader_;
  const spirv::Interface& interface_;
  const KernelSource& source_;
  const std::map<std::uint32_t, std::uint64_t>& constants_;
  llvm::IRBuilder<> builder_;
  llvm::DIBuilder debug_;

  std::map<Id, Value*> values_;
  std::map<Id, Pointer> pointers_;
  std::map<Id, llvm::Type*> types_;
  /// The continue target of each loop, by its merge block.
  std::map<Id, Id> loop_ends_;
  std::vector<In> joins_;
  /// Each jump out of a loop of this function, with the loop's continue target.
  std::vector<std::pair<llvm::BranchInst*, llvm::BasicBlock*>> breaks_;
  /// The string that names the shader's own file.
  Id main_file_ = 0;
  /// Stores that set global variables up, made at the start of each invocation.
  std::vector<std::function<void()>> initialisers_;
  llvm::Function* function_ = nullptr;
  unsigned parameters_seen_ = 0;
  llvm::DIFile* file_ = nullptr;
  std::uint32_t line_ = 0;
  bool has_subgroups_ = false;
};

}  // namespace lockstep::emulator
