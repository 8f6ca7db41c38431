// The narrator's words for arithmetic that has gone wrong.

#include <fmt/core.h>

#include <cctype>

#include "inspect/narrator.hpp"
#include "support/text.hpp"

namespace lockstep::inspect {
namespace {

std::string type_in_words(const Arithmetic& operation) {
  const Arithmetic::Type& type = operation.result;
  if (!type.is_float)
    return fmt::format("{} {}-bit integer", operation.is_signed ? "a signed" : "an unsigned",
                       8 * type.bytes);
  if (type.bytes == 2) return "a half";
  return type.bytes == 4 ? "a float" : "a double";
}

/// "computes 1 / 0", or "converts 70000 to a half".
std::string sum_in_words(const Arithmetic& operation, const Mishap& mishap) {
  std::vector<std::string> operands;
  for (std::size_t i = 0; i < operation.operands.size(); ++i) {
    const bool is_vector = operation.operands[i].lanes > 1 && operation.name.size() > 2;
    operands.push_back(is_vector ? fmt::format("(.. {} ..)", mishap.operands[i].text())
                                 : mishap.operands[i].text());
  }
  const std::string& name = operation.name;
  if (name.empty())
    return fmt::format("converts {} to {}", join(operands, ", "), type_in_words(operation));
  if (name == "fmuladd")
    return fmt::format("computes {} * {} + {}", operands[0], operands[1], operands[2]);
  if (std::isalpha(static_cast<unsigned char>(name.back())) != 0 ||
      std::isdigit(static_cast<unsigned char>(name.back())) != 0)
    return fmt::format("computes {}({})", name, join(operands, ", "));
  return "computes " + join(operands, ' ' + name + ' ');
}

std::string cure_for_birth(const Arithmetic& operation, const Mishap& mishap) {
  const std::string& name = operation.name;
  if (!mishap.operands[0].is_finite() || !mishap.operands[1].is_finite() ||
      !mishap.operands[2].is_finite()) {
    return "An infinity less itself, over itself or times zero is NaN. Test for the infinite case "
           "first, or keep the numbers finite.";
  }
  if (name == "/" && mishap.operands[1].value == 0)
    return "Test the divisor, and decide what the result is when it is zero.";
  if (contains(name, "normalize"))
    return "A vector of length zero has no direction. Test for it first.";
  if (contains(name, "exp"))
    return "Subtract the largest argument from all of them first, or rearrange the formula.";
  if (!mishap.result.is_nan() && (name.size() == 1 || name == "fmuladd"))
    return "Scale the numbers down, or rearrange the formula so that they stay in range.";
  return "Test or clamp the argument. Rounding can take one just outside a function's domain.";
}

std::string_view rule_of(const std::string& function) {
  if (function == "clamp") return "its lower limit is above its upper one";
  if (function == "smoothstep") return "its first edge is not below its second";
  if (function == "%") return "either number is negative";
  if (function == "atan") return "both arguments are zero";
  if (function == "pow")
    return "the base is negative, or is zero with a power that is not positive";
  return "a factor does not fit in 24 bits";
}

/// Fills in the title, the detail and the cure.
void explain_integer(Finding& finding, const Arithmetic& operation, Backend backend) {
  const int bits = 8 * operation.result.bytes;
  switch (operation.risk) {
    case Arithmetic::Risk::overflow:
      finding.title = "integer overflow";
      finding.detail = fmt::format("The result does not fit in {}.", type_in_words(operation));
      finding.cure =
          "Convert one operand to a wider type before the operation: widening its result is too "
          "late. If it is meant to wrap, as in a hash, use unsigned numbers throughout.";
      break;
    case Arithmetic::Risk::zero_divisor:
      finding.title = "integer division by zero";
      finding.detail = "A GPU does not stop there. It goes on with a meaningless number.";
      finding.cure = "Test the divisor, and decide what the result is when it is zero.";
      break;
    case Arithmetic::Risk::wide_shift:
      finding.title = fmt::format("a {}-bit number is shifted past its width", bits);
      finding.detail = backend == Backend::opencl
                           ? fmt::format("OpenCL takes the count modulo {}.", bits)
                           : fmt::format("Only counts from 0 to {} are defined.", bits - 1);
      finding.cure =
          "Give the left side a wider type, or treat the full width as a case of its own.";
      break;
    case Arithmetic::Risk::conversion:
      finding.title = "a number does not fit the type that it is converted to";
      finding.detail = "The result is undefined, and differs between devices.";
      finding.cure = backend == Backend::opencl
                         ? "Test or clamp the number first, or convert it with a `_sat` function."
                         : "Test or clamp the number first.";
      break;
    default:
      finding.title = fmt::format("`{}` is undefined for these arguments", operation.name);
      finding.detail = fmt::format("The language leaves it undefined when {}, so devices differ.",
                                   rule_of(operation.name));
      finding.cure = "Test the arguments first, or put them in order.";
      if (operation.name == "%") finding.cure = "Add the divisor first, as in `(i - 1 + n) % n`.";
      if (operation.name == "pow")
        finding.cure = "Write a small whole power as a product, or take `abs` of the base.";
  }
}

}  // namespace

FindingKind Narrator::kind_of(const Mishap& mishap) const {
  const Arithmetic& operation = operation_of(mishap);
  switch (operation.risk) {
    case Arithmetic::Risk::overflow: return FindingKind::overflow;
    case Arithmetic::Risk::zero_divisor: return FindingKind::division_by_zero;
    case Arithmetic::Risk::wide_shift: return FindingKind::bad_shift;
    case Arithmetic::Risk::conversion: return FindingKind::bad_conversion;
    case Arithmetic::Risk::outside_domain:
      return operation.name.ends_with("24") ? FindingKind::overflow : FindingKind::not_a_number;
    default: break;
  }
  const bool is_by_zero = operation.name == "/" && mishap.operands[1].value == 0;
  return operation.result.bytes == 2 && !mishap.result.is_nan() && !is_by_zero
             ? FindingKind::overflow
             : FindingKind::not_a_number;
}

Finding Narrator::bad_arithmetic(const Mishap& mishap, SiteId use,
                                 const std::optional<Mishap>& cause) const {
  const Arithmetic& operation = operation_of(mishap);
  Finding finding = start(kind_of(mishap), mishap.site);
  finding.label = fmt::format("{} {}", who(mishap.thread), sum_in_words(operation, mishap));
  if (operation.risk != Arithmetic::Risk::not_finite) {
    explain_integer(finding, operation, model_->backend);
  } else if (finding.kind == FindingKind::overflow) {
    finding.title = "a half overflows";
    finding.detail = "The largest half is 65,504, and anything much larger becomes infinity.";
    finding.cure = "Add up and multiply in floats, and scale the result before it becomes a half.";
  } else {
    finding.title =
        fmt::format("{} is born here", mishap.result.is_nan() ? "a NaN" : "an infinity");
    finding.cure = cure_for_birth(operation, mishap);
  }
  if (cause) {
    finding.related.push_back(
        {site(cause->site).place,
         fmt::format("{} {}, and gets {}", who(cause->thread),
                     sum_in_words(operation_of(*cause), *cause), cause->result.text())});
  }
  if (use == mishap.site) return finding;
  const Site& user = site(use);
  std::string_view fate = "is used";
  if (user.kind == Site::Kind::write || user.kind == Site::Kind::atomic) fate = "is stored";
  if (user.kind == Site::Kind::arithmetic) fate = "decides a comparison";
  finding.detail +=
      fmt::format(" The result {} on {}.", fate, line_in_words(user.place, finding.place));
  finding.related.push_back({user.place});
  return finding;
}

Finding Narrator::overflowed_index(const ThreadAccess& access, const Mishap& overflow) const {
  Finding finding = start(FindingKind::out_of_bounds, access.site, access.variable);
  finding.title = fmt::format("an index into {} is past the range of `int`", subject(access));
  finding.label = deed(access);
  finding.detail =
      "It is inside the array only if a signed overflow wraps round, which the language does not "
      "promise.";
  blame_overflow(finding, overflow);
  return finding;
}

void Narrator::blame_overflow(Finding& overrun, const Mishap& overflow) const {
  const Arithmetic& operation = operation_of(overflow);
  const Place& place = site(overflow.site).place;
  overrun.detail += fmt::format(" Before that, on {}, the same {} {}, which overflows {}.",
                                line_in_words(place, overrun.place), say_->thread,
                                sum_in_words(operation, overflow), type_in_words(operation));
  overrun.cure =
      "If the index comes from that overflow, work it out in a 64-bit type from its first factor "
      "on.";
  overrun.related.push_back({place});
}

}  // namespace lockstep::inspect
