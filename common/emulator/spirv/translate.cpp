#include "emulator/spirv/translate.hpp"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "emulator/spirv/translator.hpp"
#include "findings/compiler_log.hpp"
#include "spirv/binary.hpp"

namespace lockstep::emulator {
namespace {

void move_values_into_memory(llvm::Function& function) {
  std::vector<llvm::Instruction*> carried;
  std::vector<llvm::PHINode*> joins;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (!llvm::isa<llvm::AllocaInst>(each) &&
        (each.isUsedOutsideOfBlock(each.getParent()) ||
         llvm::any_of(each.users(), llvm::IsaPred<llvm::PHINode>)))
      carried.push_back(&each);
    if (auto* join = llvm::dyn_cast<llvm::PHINode>(&each)) joins.push_back(join);
  }
  for (llvm::Instruction* each : carried) llvm::DemoteRegToStack(*each);
  for (llvm::PHINode* join : joins) llvm::DemotePHIToStack(join);
}

}  // namespace

Unit translate_shader(const spirv::Module& shader, const spirv::Interface& interface,
                      const KernelSource& source,
                      const std::map<std::uint32_t, std::uint64_t>& constants) {
  Unit unit(Backend::vulkan, source.file);
  unit.signature = interface.signature;
  if (!spirv::is_listing(source.file))
    unit.program.model.warnings = shader_warnings(source.text, source.file);
  Translator(unit, shader, interface, source, constants).run();
  return unit;
}

Translator::Translator(Unit& unit, const spirv::Module& shader, const spirv::Interface& interface,
                       const KernelSource& source,
                       const std::map<std::uint32_t, std::uint64_t>& constants)
    : unit_(unit),
      shader_(shader),
      interface_(interface),
      source_(source),
      constants_(constants),
      builder_(*unit.context),
      debug_(*unit.module),
      file_(debug_.createFile(kSourceAlias, "")) {
  debug_.createCompileUnit(llvm::dwarf::DW_LANG_C, file_, "", false, "", 0);
}

void Translator::run() {
  for (const In& in : shader_.instructions()) {
    if (in.op() == spv::OpSource && in.size() > 3 && main_file_ == 0) main_file_ = in[3];
    if (in.op() == spv::OpCapability && in[1] == spv::CapabilityGroupNonUniform)
      has_subgroups_ = true;
  }
  describe_parameters();
  std::uint32_t number = 0;
  for (const In& in : shader_.instructions()) {
    if (spirv::is_listing(source_.file)) set_line(main_file_, ++number);
    translate(in);
  }
  debug_.finalize();

  builder_.SetInsertPoint(unit_.begin_entry());
  builder_.SetCurrentDebugLocation({});
  for (const auto& initialise : initialisers_) initialise();
  builder_.CreateCall(function(interface_.entry));
  builder_.CreateRetVoid();
}

void Translator::translate(const In& in) {
  if (translate_control(in)) return;
  if (in.op() == spv::OpVariable) {
    declare(in);
    return;
  }
  // Types and constants are made when they are first used.
  if (function_ == nullptr) return;

  Value* result = nullptr;
  switch (in.op()) {
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: pointers_[in[2]] = access_chain(in); return;
    case spv::OpStore: store(pointer(in[1]), operand(in[2])); return;
    case spv::OpCopyMemory: store(pointer(in[1]), load(pointer(in[2]))); return;
    case spv::OpControlBarrier: barrier(in); return;
    case spv::OpMemoryBarrier: fence(in[1], in[2]); return;
    case spv::OpAtomicStore: atomic(in); return;
    case spv::OpLoad: result = load(pointer(in[3])); break;
    case spv::OpArrayLength: result = array_length(in); break;
    case spv::OpExtInst:
      if (shader_.definition(in[3]).text(2).starts_with("NonSemantic.Shader.DebugInfo")) return;
      result = library_call(in);
      break;
    case spv::OpUndef: result = llvm::Constant::getNullValue(type(in[1])); break;
    default:
      result = compute(in.op(), in, 3);
      if (result == nullptr) result = matrix_operation(in);
      if (result == nullptr) result = atomic(in);
      if (result == nullptr) result = subgroup_operation(in);
  }
  if (result == nullptr)
    unsupported(
        fmt::format("the operation on this line (SPIR-V opcode {})", static_cast<int>(in.op())));
  values_[in[2]] = mark_risks(in, result);
}

bool Translator::translate_control(const In& in) {
  switch (in.op()) {
    case spv::OpLine:
      if (!spirv::is_listing(source_.file)) set_line(in[1], in[2]);
      break;
    case spv::OpNop:
    case spv::OpNoLine:
    case spv::OpSelectionMerge: break;
    case spv::OpLoopMerge: loop_ends_[in[1]] = in[2]; break;
    case spv::OpFunction: begin_function(in); break;
    case spv::OpFunctionEnd: end_function(); break;
    case spv::OpFunctionParameter: {
      Value* argument = values_[in[2]] = function_->getArg(parameters_seen_++);
      if (argument->getType()->isPointerTy())
        pointers_[in[2]] = {
            .address = argument, .type = shader_.pointee_of(in[2]), .is_local = true};
      break;
    }
    case spv::OpLabel: builder_.SetInsertPoint(block(in[1])); break;
    case spv::OpBranch: branch(in[1]); break;
    case spv::OpBranchConditional:
      builder_.CreateCondBr(operand(in[1]), block(in[2]), block(in[3]));
      break;
    case spv::OpSwitch: {
      auto* selector = llvm::cast<llvm::IntegerType>(operand(in[1])->getType());
      const std::size_t words = selector->getBitWidth() > 32 ? 2 : 1;
      llvm::SwitchInst* choice = builder_.CreateSwitch(operand(in[1]), block(in[2]));
      for (std::size_t at = 3; at < in.size(); at += words + 1) {
        const std::uint64_t high = words == 2 ? in[at + 1] : 0;
        choice->addCase(llvm::ConstantInt::get(selector, (high << 32) | in[at]),
                        block(in[at + words]));
      }
      break;
    }
    case spv::OpPhi:
      values_[in[2]] = builder_.CreatePHI(type(in[1]), 2);
      joins_.push_back(in);
      break;
    case spv::OpFunctionCall: {
      Values arguments;
      for (const Id argument : in.words.subspan(4)) {
        arguments.push_back(
            pointers_.contains(argument)
                ? builder_.CreateAddrSpaceCast(pointer(argument).address, builder_.getPtrTy())
                : operand(argument));
      }
      values_[in[2]] = builder_.CreateCall(function(in[3]), arguments);
      break;
    }
    case spv::OpReturn: builder_.CreateRetVoid(); break;
    case spv::OpReturnValue: builder_.CreateRet(operand(in[1])); break;
    case spv::OpUnreachable: builder_.CreateUnreachable(); break;
    default: return false;
  }
  return true;
}

void Translator::begin_function(const In& in) {
  function_ = function(in[2]);
  parameters_seen_ = 0;
  function_->setSubprogram(
      debug_.createFunction(file_, function_->getName(), "", file_, line_,
                            debug_.createSubroutineType(debug_.getOrCreateTypeArray({})), line_,
                            llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  builder_.SetCurrentDebugLocation(
      llvm::DILocation::get(*unit_.context, line_, 0, function_->getSubprogram()));
}

void Translator::end_function() {
  for (const In& in : std::exchange(joins_, {})) {
    auto* join = llvm::cast<llvm::PHINode>(values_[in[2]]);
    // LLVM wants a value for each edge, and SPIR-V gives one for each block.
    for (llvm::BasicBlock* from : llvm::predecessors(join->getParent())) {
      for (std::size_t at = 3; at < in.size(); at += 2) {
        if (block(in[at + 1]) == from) join->addIncoming(operand(in[at]), from);
      }
    }
  }
  keep_breaks_in_their_loops();
  function_ = nullptr;
}

/// To LLVM the code before a `break` is outside the loop, and lanes would meet there from different
/// iterations. An edge that is never taken keeps it inside.
void Translator::keep_breaks_in_their_loops() {
  // Optimised SPIR-V carries values between blocks, and a new edge could pass by their definitions.
  if (!breaks_.empty() && !source_.spirv.empty()) move_values_into_memory(*function_);
  for (const auto& [jump, loop_end] : std::exchange(breaks_, {})) {
    builder_.SetInsertPoint(jump);
    builder_.CreateCondBr(call(builder_, kOpaqueTrueCall, builder_.getInt1Ty()),
                          jump->getSuccessor(0), loop_end);
    builder_.SetInsertPoint(jump->getParent());
    jump->eraseFromParent();
  }
}

void Translator::set_line(Id file, std::uint32_t line) {
  file_ = debug_.createFile(
      file == main_file_ ? std::string(kSourceAlias) : shader_.definition(file).text(2), "");
  line_ = line;
  if (function_ == nullptr) return;
  llvm::DIScope* scope = debug_.createLexicalBlockFile(function_->getSubprogram(), file_);
  builder_.SetCurrentDebugLocation(llvm::DILocation::get(*unit_.context, line, 0, scope));
}

void Translator::branch(Id target) {
  llvm::BranchInst* jump = builder_.CreateBr(block(target));
  if (has_subgroups_ && loop_ends_.contains(target))
    breaks_.emplace_back(jump, block(loop_ends_.at(target)));
}

llvm::Function* Translator::function(Id id) {
  Value*& known = values_[id];
  if (known == nullptr) {
    const std::string name = shader_.name(id);
    known = llvm::Function::Create(llvm::cast<llvm::FunctionType>(type(shader_.definition(id)[4])),
                                   llvm::Function::InternalLinkage,
                                   name.substr(0, name.find('(')) + "()", *unit_.module);
  }
  return llvm::cast<llvm::Function>(known);
}

llvm::BasicBlock* Translator::block(Id id) {
  Value*& known = values_[id];
  if (known == nullptr) known = llvm::BasicBlock::Create(*unit_.context, "", function_);
  return llvm::cast<llvm::BasicBlock>(known);
}

llvm::Value* Translator::operand(Id id) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  Value* made = constant(shader_.definition(id));
  return values_[id] = made;
}

Place Translator::here() const { return {unit_.user_file(file_).value_or(source_.file), line_}; }

void Translator::unsupported(const std::string& what) const {
  refuse(line_ == 0 ? unit_.signature.place : here(), what);
}

}  // namespace lockstep::emulator
