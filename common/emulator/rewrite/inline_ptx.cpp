// Translates the inline PTX that kernels and CUB commonly hold.
//
// The idea. Each PTX register is a name for an LLVM value, and each instruction makes a new one.
// There are no jumps: an instruction under a predicate selects between its result and what the
// register held before.
//
// The invariant. A block with any instruction that is not understood is refused whole, by name.
//
// An example. `shfl.sync.up.b32 r|p, %1, 1, 0, -1; @p add.s32 r, r, %1; mov.b32 %0, r;` becomes a
// shuffle, an addition and a select.

#include <fmt/core.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cctype>
#include <set>

#include "emulator/rewrite/stages.hpp"
#include "support/text.hpp"

namespace lockstep::emulator {
namespace {

struct PtxInstruction {
  std::string text;
  std::string predicate;
  std::string name;
  std::vector<std::string> modifiers;
  /// A vector such as `{a, b}` is one operand with several parts, and so is `r|p`.
  std::vector<std::vector<std::string>> operands;

  [[nodiscard]] bool has(std::string_view modifier) const {
    return std::ranges::count(modifiers, modifier) > 0;
  }
};

/// Empty for a declaration, which needs nothing done.
PtxInstruction parse_ptx(std::string_view text) {
  const auto word = [&] {
    text.remove_prefix(std::min(text.find_first_not_of("{} \t\n\r"), text.size()));
    const std::string first(text.substr(0, text.find_first_of(" \t\n\r")));
    text.remove_prefix(first.size());
    return first;
  };
  PtxInstruction parsed{std::string(trim(text))};
  std::string head = word();
  if (head.starts_with('@')) parsed.predicate = std::exchange(head, word()).substr(1);
  if (head.empty() || head.starts_with(".reg")) return {};
  parsed.modifiers = split(head, '.');
  parsed.name = parsed.modifiers.front();
  parsed.modifiers.erase(parsed.modifiers.begin());
  bool continues = false;
  for (std::string operand : split(trim(text), ',')) {
    if (!continues) parsed.operands.emplace_back();
    continues = (continues || contains(operand, "{")) && !contains(operand, "}");
    std::erase_if(operand, [](char c) { return std::strchr("{}[] \t\n\r", c) != nullptr; });
    std::ranges::copy(split(operand, '|'), std::back_inserter(parsed.operands.back()));
  }
  return parsed;
}

class PtxTranslator {
 public:
  PtxTranslator(const Unit& unit, llvm::CallInst& site) : unit_(unit), site_(site), b_(&site) {}

  void run() {
    const auto& block = *llvm::cast<llvm::InlineAsm>(site_.getCalledOperand());
    std::vector<llvm::Type*> results;
    llvm::Type* type = site_.getType();
    if (!type->isVoidTy())
      results = type->isStructTy() ? type->subtypes().vec() : std::vector{type};
    unsigned number = 0;
    for (const llvm::InlineAsm::ConstraintInfo& each : block.ParseConstraints()) {
      if (each.Type != llvm::InlineAsm::isInput) continue;
      // An operand that is both read and written has its input tied to its output.
      const bool is_tied = std::isdigit(static_cast<unsigned char>(each.Codes[0][0])) != 0;
      registers_['$' + (is_tied ? each.Codes[0] : std::to_string(results.size() + number))] =
          site_.getArgOperand(number);
      ++number;
    }
    std::string code;
    for (const std::string& line : split(block.getAsmString(), '\n'))
      code += line.substr(0, line.find("//")) + '\n';
    for (const std::string& statement : split(code, ';')) {
      now_ = parse_ptx(statement);
      if (!now_.name.empty()) translate();
    }
    llvm::Value* whole = llvm::PoisonValue::get(type->isVoidTy() ? b_.getInt1Ty() : type);
    for (unsigned i = 0; i < results.size(); ++i) {
      llvm::Value* part = read(fmt::format("${}", i), results[i]);
      whole = type->isStructTy() ? b_.CreateInsertValue(whole, part, i) : part;
    }
    if (!results.empty()) site_.replaceAllUsesWith(whole);
    site_.eraseFromParent();
  }

 private:
  using Value = llvm::Value;

  [[noreturn]] void give_up() const {
    refuse(unit_.places_of(site_).front(),
           fmt::format("the inline PTX `{}`", now_.text.substr(0, 60)),
           "Use the intrinsic function that does the same.");
  }

  /// The modifiers besides the type must all be among these.
  void allow(std::initializer_list<std::string_view> known) const {
    for (std::size_t i = 0; i + 1 < now_.modifiers.size(); ++i) {
      if (!llvm::is_contained(known, now_.modifiers[i])) give_up();
    }
  }

  llvm::Type* type_named(const std::string& name) {
    if (name == "pred") return b_.getInt1Ty();
    if (name == "f32") return b_.getFloatTy();
    if (name == "f64") return b_.getDoubleTy();
    for (const unsigned bits : {8U, 16U, 32U, 64U}) {
      if (name.find_first_of("bsu") == 0 && name.substr(1) == std::to_string(bits))
        return b_.getIntNTy(bits);
    }
    give_up();
  }
  llvm::Type* type() { return type_named(now_.modifiers.empty() ? "" : now_.modifiers.back()); }
  [[nodiscard]] bool is_signed() const { return now_.modifiers.back().starts_with('s'); }

  /// A register has bits and no type.
  Value* as(Value* value, llvm::Type* wanted) {
    if (value->getType() == wanted) return value;
    value = value->getType()->isPointerTy()
                ? b_.CreatePtrToInt(value, b_.getInt64Ty())
                : b_.CreateBitCast(value, b_.getIntNTy(value->getType()->getScalarSizeInBits()));
    if (wanted->isPointerTy()) return b_.CreateIntToPtr(value, wanted);
    return b_.CreateBitCast(
        b_.CreateZExtOrTrunc(value, b_.getIntNTy(wanted->getScalarSizeInBits())), wanted);
  }

  Value* id(unsigned which) {
    return call(b_, symbol_of(Builtin::id), b_.getInt32Ty(), {b_.getInt32(which)});
  }
  Value* lane() { return b_.CreateAnd(id(kLockstepLocalIndex), kModelLanes - 1); }

  Value* special_register(const std::string& name) {
    if (name == "%laneid") return lane();
    if (name == "%warpid") return b_.CreateUDiv(id(kLockstepLocalIndex), b_.getInt32(kModelLanes));
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer")
      return b_.CreateIntrinsic(llvm::Intrinsic::readcyclecounter, {}, {});
    if (!name.starts_with("%lanemask_")) give_up();
    Value* own = b_.CreateShl(b_.getInt32(1), lane());
    Value* below = b_.CreateSub(own, b_.getInt32(1));
    if (name.ends_with("eq")) return own;
    Value* mask = name.ends_with("lt") || name.ends_with("ge") ? below : b_.CreateOr(below, own);
    return contains(name, "_g") ? b_.CreateNot(mask) : mask;
  }

  Value* read(const std::string& name, llvm::Type* wanted) {
    if (name.starts_with('!')) return b_.CreateNot(read(name.substr(1), wanted));
    if (const auto found = registers_.find(name); found != registers_.end())
      return as(found->second, wanted);
    if (name.starts_with('%')) return as(special_register(name), wanted);
    const bool is_bits =
        name.size() > 2 && name[0] == '0' && std::strchr("fFdD", name[1]) != nullptr;
    char* end = nullptr;
    Value* number =
        wanted->isFloatingPointTy() && !is_bits
            ? llvm::ConstantFP::get(wanted, std::strtod(name.c_str(), &end))
            : b_.getInt64(std::strtoull(name.c_str() + (is_bits ? 2 : 0), &end, is_bits ? 16 : 0));
    if (name.empty() || (*end != '\0' && *end != 'U')) give_up();
    return as(number, wanted);
  }

  const std::vector<std::string>& parts(std::size_t operand) {
    if (operand >= now_.operands.size() || now_.operands[operand].empty()) give_up();
    return now_.operands[operand];
  }
  Value* in(std::size_t operand, llvm::Type* wanted) { return read(parts(operand)[0], wanted); }
  Value* in(std::size_t operand) { return in(operand, type()); }
  Value* word(std::size_t operand) { return in(operand, b_.getInt32Ty()); }

  void write(Value* value, std::size_t part = 0) {
    Value*& held = registers_[parts(0).at(part)];
    held = now_.predicate.empty() || held == nullptr
               ? value
               : b_.CreateSelect(read(now_.predicate, b_.getInt1Ty()), value,
                                 as(held, value->getType()));
  }

  void translate() {
    const std::string& name = now_.name;
    const std::set<std::string> kHaveEffects{"ld",     "st",         "shfl", "vote", "trap", "exit",
                                             "membar", "activemask", "atom", "red",  "fence"};
    if (kHaveEffects.contains(name) && !now_.predicate.empty()) give_up();
    if (name == "mov") {
      move();
    } else if (name == "atom" || name == "red" || ((name == "ld" || name == "st") && is_scoped())) {
      atomic();
    } else if (name == "ld" || name == "st") {
      access();
    } else if (name == "nanosleep") {
      return;
    } else if (name == "shfl") {
      shuffle();
    } else if (name == "vote" || name == "activemask") {
      vote();
    } else if (name == "trap") {
      call(b_, symbol_of(Builtin::trap), b_.getVoidTy(),
           {llvm::ConstantPointerNull::get(b_.getPtrTy())});
    } else if (name == "exit") {
      // Everything has been inlined, so to return is to end the thread.
      llvm::BasicBlock* before = site_.getParent();
      before->splitBasicBlock(&site_);
      before->getTerminator()->eraseFromParent();
      b_.SetInsertPoint(before);
      b_.CreateRetVoid();
      b_.SetInsertPoint(&site_);
    } else if (name == "membar" || name == "fence") {
      fence();
    } else if (name == "selp") {
      write(b_.CreateSelect(in(3, b_.getInt1Ty()), in(1), in(2)));
    } else if (name == "setp") {
      write(comparison());
    } else if (name == "cvt") {
      write(conversion());
    } else if (name == "vshr" || name == "vshl" || name == "vadd") {
      if (std::ranges::count(now_.modifiers, "u32") != 3 || !now_.has("add") || now_.has("wrap") ||
          now_.has("sat"))
        give_up();
      write(b_.CreateAdd(name == "vadd" ? b_.CreateAdd(word(1), word(2))
                                        : shifted(word(1), word(2), name == "vshl", false),
                         word(3)));
    } else {
      write(type()->isFloatingPointTy() ? float_arithmetic() : integer_arithmetic());
    }
  }

  void move() {
    const std::size_t pieces = std::max(parts(0).size(), parts(1).size());
    if (pieces == 1) {
      write(in(1));
      return;
    }
    auto* vector =
        llvm::FixedVectorType::get(b_.getIntNTy(type()->getScalarSizeInBits() / pieces), pieces);
    Value* whole =
        parts(1).size() == 1 ? b_.CreateBitCast(in(1), vector) : llvm::PoisonValue::get(vector);
    for (std::size_t i = 0; i < pieces; ++i) {
      if (parts(1).size() == 1) {
        write(b_.CreateExtractElement(whole, i), i);
      } else {
        whole = b_.CreateInsertElement(whole, read(parts(1)[i], vector->getElementType()), i);
      }
    }
    if (parts(0).size() == 1) write(b_.CreateBitCast(whole, type()));
  }

  [[nodiscard]] bool is_scoped() const {
    return now_.has("cta") || now_.has("gpu") || now_.has("sys");
  }

  void fence() {
    call(b_, symbol_of(Builtin::fence), b_.getVoidTy(),
         {b_.getInt32(kLockstepOrdersShared | kLockstepOrdersGlobal |
                      (now_.has("cta") ? 0 : kLockstepReachesDevice))});
  }

  Value* address(std::size_t operand) {
    const std::vector<std::string> terms = split(parts(operand)[0], '+');
    Value* pointer = read(terms[0], b_.getPtrTy());
    return terms.size() > 1 ? b_.CreatePtrAdd(pointer, read(terms[1], b_.getInt64Ty())) : pointer;
  }

  llvm::AtomicRMWInst::BinOp atomic_operation() {
    using Update = llvm::AtomicRMWInst;
    const std::map<std::string_view, Update::BinOp> operations{
        {"add", type()->isFloatingPointTy() ? Update::FAdd : Update::Add},
        {"min", is_signed() ? Update::Min : Update::UMin},
        {"max", is_signed() ? Update::Max : Update::UMax},
        {"and", Update::And},
        {"or", Update::Or},
        {"xor", Update::Xor},
        {"exch", Update::Xchg},
        {"inc", Update::UIncWrap},
        {"dec", Update::UDecWrap}};
    for (const auto& [name, operation] : operations) {
      if (now_.has(name)) return operation;
    }
    give_up();
  }

  /// An ordering is a fence beside the access.
  void atomic() {
    allow({"global", "cta", "gpu", "sys", "relaxed", "acquire", "release", "acq_rel", "add", "min",
           "max", "and", "or", "xor", "exch", "inc", "dec", "cas"});
    constexpr auto kOrder = llvm::AtomicOrdering::SequentiallyConsistent;
    const std::size_t first = now_.name == "atom" || now_.name == "ld" ? 1 : 0;
    const llvm::Align alignment(type()->getScalarSizeInBits() / 8);
    if (now_.has("release") || now_.has("acq_rel")) fence();
    Value* pointer = address(first);
    llvm::Instruction* access = nullptr;
    if (now_.name == "ld") {
      access = b_.CreateAlignedLoad(type(), pointer, alignment);
      llvm::cast<llvm::LoadInst>(access)->setAtomic(kOrder);
    } else if (now_.name == "st") {
      access = b_.CreateAlignedStore(in(1), pointer, alignment);
      llvm::cast<llvm::StoreInst>(access)->setAtomic(kOrder);
    } else if (now_.has("cas")) {
      access = b_.CreateAtomicCmpXchg(pointer, in(2), in(3), alignment, kOrder, kOrder);
    } else {
      access = b_.CreateAtomicRMW(atomic_operation(), pointer, in(first + 1), alignment, kOrder);
    }
    if (now_.has("cta")) access->setMetadata(kGroupScopeTag, unit_.tag(0));
    if (first == 1) write(now_.has("cas") ? b_.CreateExtractValue(access, 0) : access);
    if (now_.has("acquire") || now_.has("acq_rel")) fence();
  }

  /// Shared memory has addresses of its own in PTX, so only generic and global ones are taken.
  void access() {
    allow({"global", "volatile", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "v2", "v4"});
    const bool is_load = now_.name == "ld";
    const std::vector<std::string>& data = parts(is_load ? 0 : 1);
    Value* pointer = address(is_load ? 1 : 0);
    // A spin on such a load must see the store, and one wide store must not be torn.
    const bool is_volatile = now_.has("volatile") || now_.has("cg") || now_.has("cv");
    auto* vector = llvm::FixedVectorType::get(type(), data.size());
    const llvm::Align alignment(vector->getPrimitiveSizeInBits() / 8);
    Value* whole = llvm::PoisonValue::get(vector);
    if (is_load) whole = b_.CreateAlignedLoad(vector, pointer, alignment, is_volatile);
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (!is_load) {
        whole = b_.CreateInsertElement(whole, read(data[i], type()), i);
        continue;
      }
      Value* loaded = b_.CreateExtractElement(whole, i);
      write(is_signed() ? b_.CreateSExt(loaded, b_.getInt64Ty()) : loaded, i);
    }
    if (!is_load) b_.CreateAlignedStore(whole, pointer, alignment, is_volatile);
  }

  /// By the pseudocode for shfl.sync in the PTX manual.
  void shuffle() {
    allow({"sync", "up", "down", "bfly", "idx"});
    Value* own = lane();
    Value* distance = b_.CreateAnd(word(2), kModelLanes - 1);
    Value* segment = b_.CreateAnd(b_.CreateLShr(word(3), 8), kModelLanes - 1);
    Value* first = b_.CreateAnd(own, segment);
    Value* limit = b_.CreateOr(
        first, b_.CreateAnd(b_.CreateAnd(word(3), kModelLanes - 1), b_.CreateNot(segment)));
    Value* source = b_.CreateOr(first, b_.CreateAnd(distance, b_.CreateNot(segment)));
    if (now_.has("up")) source = b_.CreateSub(own, distance);
    if (now_.has("down")) source = b_.CreateAdd(own, distance);
    if (now_.has("bfly")) source = b_.CreateXor(own, distance);
    Value* is_inside =
        now_.has("up") ? b_.CreateICmpSGE(source, limit) : b_.CreateICmpSLE(source, limit);
    write(b_.CreateTrunc(
        call(b_, symbol_of(Builtin::shuffle), b_.getInt64Ty(),
             {b_.getInt32(kLockstepMasked), as(word(4), b_.getInt64Ty()),
              as(word(1), b_.getInt64Ty()), b_.CreateSelect(is_inside, source, own)}),
        b_.getInt32Ty()));
    if (parts(0).size() > 1) write(is_inside, 1);
  }

  void vote() {
    allow({"sync", "ballot", "any", "all"});
    const bool is_vote = now_.name == "vote";
    Value* yes = is_vote ? in(1, b_.getInt1Ty()) : b_.getTrue();
    Value* lanes =
        call(b_, symbol_of(Builtin::collective), b_.getInt64Ty(),
             {b_.getInt32(kLockstepBallot + (is_vote ? kLockstepMasked : 0)),
              is_vote ? as(word(2), b_.getInt64Ty()) : b_.getInt64(0),
              as(now_.has("all") ? b_.CreateNot(yes) : yes, b_.getInt64Ty()), b_.getInt32(0)});
    if (now_.has("all")) lanes = b_.CreateIsNull(lanes);
    write(now_.has("any") ? b_.CreateIsNotNull(lanes) : lanes);
  }

  Value* comparison() {
    using Is = llvm::CmpInst;
    const std::map<std::string, std::array<Is::Predicate, 3>> kTests{
        {"eq", {Is::FCMP_OEQ, Is::ICMP_EQ, Is::ICMP_EQ}},
        {"ne", {Is::FCMP_ONE, Is::ICMP_NE, Is::ICMP_NE}},
        {"lt", {Is::FCMP_OLT, Is::ICMP_SLT, Is::ICMP_ULT}},
        {"le", {Is::FCMP_OLE, Is::ICMP_SLE, Is::ICMP_ULE}},
        {"gt", {Is::FCMP_OGT, Is::ICMP_SGT, Is::ICMP_UGT}},
        {"ge", {Is::FCMP_OGE, Is::ICMP_SGE, Is::ICMP_UGE}}};
    if (now_.modifiers.size() != 2 || !kTests.contains(now_.modifiers[0]) || parts(0).size() > 1)
      give_up();
    const auto [of_floats, of_signed, of_unsigned] = kTests.at(now_.modifiers[0]);
    const Is::Predicate of_integers = is_signed() ? of_signed : of_unsigned;
    return b_.CreateCmp(type()->isFloatingPointTy() ? of_floats : of_integers, in(1), in(2));
  }

  Value* conversion() {
    if (now_.modifiers.size() != 2) give_up();
    llvm::Type* wanted = type_named(now_.modifiers[0]);
    if (!wanted->isIntegerTy() || !type()->isIntegerTy()) give_up();
    return b_.CreateIntCast(b_.CreateIntCast(in(1), wanted, is_signed()), b_.getInt64Ty(),
                            now_.modifiers[0].starts_with('s'));
  }

  Value* float_arithmetic() {
    allow({"rn", "approx", "full", "ftz"});
    namespace known = llvm::Intrinsic;
    const std::string& name = now_.name;
    if (name == "add") return b_.CreateFAdd(in(1), in(2));
    if (name == "sub") return b_.CreateFSub(in(1), in(2));
    if (name == "mul") return b_.CreateFMul(in(1), in(2));
    if (name == "div") return b_.CreateFDiv(in(1), in(2));
    if (name == "neg") return b_.CreateFNeg(in(1));
    if (name == "min") return b_.CreateMinNum(in(1), in(2));
    if (name == "max") return b_.CreateMaxNum(in(1), in(2));
    if (name == "fma" || name == "mad")
      return b_.CreateIntrinsic(type(), known::fma, {in(1), in(2), in(3)});
    if (name == "abs") return b_.CreateUnaryIntrinsic(known::fabs, in(1));
    if (name == "sqrt") return b_.CreateUnaryIntrinsic(known::sqrt, in(1));
    Value* one = llvm::ConstantFP::get(type(), 1);
    if (name == "rcp") return b_.CreateFDiv(one, in(1));
    if (name == "rsqrt") return b_.CreateFDiv(one, b_.CreateUnaryIntrinsic(known::sqrt, in(1)));
    const std::map<std::string, std::string> kLibrary{
        {"ex2", "exp2f"}, {"lg2", "log2f"}, {"sin", "sinf"}, {"cos", "cosf"}, {"tanh", "tanhf"}};
    if (!kLibrary.contains(name) || !type()->isFloatTy()) give_up();
    return call(b_, std::string(symbol_of(Builtin::libm)) + kLibrary.at(name), type(), {in(1)});
  }

  /// Unlike C's, PTX's shifts take any distance.
  Value* shifted(Value* value, Value* by, bool is_left, bool keeps_sign) {
    llvm::Type* wide = b_.getInt128Ty();
    Value* widened = b_.CreateIntCast(value, wide, keeps_sign);
    by = b_.CreateZExt(b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, by, b_.getInt32(64)), wide);
    return b_.CreateTrunc(is_left ? b_.CreateShl(widened, by) : b_.CreateAShr(widened, by),
                          value->getType());
  }

  Value* product() {
    llvm::Type* wide = b_.getIntNTy(2 * type()->getScalarSizeInBits());
    Value* whole = b_.CreateMul(b_.CreateIntCast(in(1), wide, is_signed()),
                                b_.CreateIntCast(in(2), wide, is_signed()));
    if (now_.has("wide")) return whole;
    return b_.CreateTrunc(
        now_.has("hi") ? b_.CreateLShr(whole, type()->getScalarSizeInBits()) : whole, type());
  }

  Value* bit_field() {
    const bool inserts = now_.name == "bfi";
    if (is_signed()) give_up();
    Value* start = b_.CreateAnd(word(inserts ? 3 : 2), 0xFF);
    Value* mask = b_.CreateNot(shifted(llvm::Constant::getAllOnesValue(type()),
                                       b_.CreateAnd(word(inserts ? 4 : 3), 0xFF), true, false));
    if (!inserts) return b_.CreateAnd(shifted(in(1), start, false, false), mask);
    mask = shifted(mask, start, true, false);
    return b_.CreateOr(b_.CreateAnd(in(2), b_.CreateNot(mask)),
                       b_.CreateAnd(shifted(in(1), start, true, false), mask));
  }

  /// Each digit of the selector names one of eight bytes, and its top bit asks for that byte's
  /// sign.
  Value* permuted() {
    Value* bytes =
        b_.CreateOr(as(word(1), b_.getInt64Ty()), b_.CreateShl(as(word(2), b_.getInt64Ty()), 32));
    Value* result = b_.getInt32(0);
    for (std::uint64_t k = 0; k < 4; ++k) {
      Value* digit = b_.CreateLShr(word(3), 4 * k);
      Value* byte =
          as(shifted(bytes, b_.CreateShl(b_.CreateAnd(digit, 7), 3), false, false), b_.getInt8Ty());
      byte = b_.CreateSelect(b_.CreateIsNull(b_.CreateAnd(digit, 8)), byte, b_.CreateAShr(byte, 7));
      result = b_.CreateOr(result, b_.CreateShl(as(byte, b_.getInt32Ty()), 8 * k));
    }
    return result;
  }

  Value* integer_arithmetic() {
    allow({"lo", "hi", "wide"});
    namespace known = llvm::Intrinsic;
    const std::string& name = now_.name;
    if (name == "add") return b_.CreateAdd(in(1), in(2));
    if (name == "sub") return b_.CreateSub(in(1), in(2));
    if (name == "and") return b_.CreateAnd(in(1), in(2));
    if (name == "or") return b_.CreateOr(in(1), in(2));
    if (name == "xor") return b_.CreateXor(in(1), in(2));
    if (name == "not") return b_.CreateNot(in(1));
    if (name == "neg") return b_.CreateNeg(in(1));
    if (name == "min")
      return b_.CreateBinaryIntrinsic(is_signed() ? known::smin : known::umin, in(1), in(2));
    if (name == "max")
      return b_.CreateBinaryIntrinsic(is_signed() ? known::smax : known::umax, in(1), in(2));
    if (name == "popc") return b_.CreateUnaryIntrinsic(known::ctpop, in(1));
    if (name == "brev") return b_.CreateUnaryIntrinsic(known::bitreverse, in(1));
    if (name == "clz") return b_.CreateBinaryIntrinsic(known::ctlz, in(1), b_.getFalse());
    if (name == "shl" || name == "shr") return shifted(in(1), word(2), name == "shl", is_signed());
    if (name == "bfe" || name == "bfi") return bit_field();
    if (name == "prmt") return permuted();
    if (name != "mul" && name != "mad") give_up();
    Value* result = product();
    return name == "mul" ? result : b_.CreateAdd(result, in(3, result->getType()));
  }

  const Unit& unit_;
  llvm::CallInst& site_;
  llvm::IRBuilder<> b_;
  std::map<std::string, Value*> registers_;
  PtxInstruction now_;
};

}  // namespace

void translate_inline_ptx(Unit& unit) {
  std::vector<llvm::CallInst*> blocks;
  for (llvm::Instruction& instruction : llvm::instructions(*unit.entry)) {
    auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (site != nullptr && site->isInlineAsm()) blocks.push_back(site);
  }
  for (llvm::CallInst* site : blocks) PtxTranslator(unit, *site).run();
  if (!blocks.empty()) llvm::removeUnreachableBlocks(*unit.entry);
}

}  // namespace lockstep::emulator
