#include "emulator/spirv/translator.hpp"

namespace lockstep::emulator {

llvm::Value* Translator::matrix_operation(const In& in) {
  const auto scaled = [&](Value* vector, Value* factor) {
    return builder_.CreateFMul(vector, spread_like(factor, vector));
  };
  const auto for_parts_of = [&](Id whole, const auto& each) {
    Values results = parts(operand(whole));
    for (Value*& part : results) part = each(part);
    return assemble(type(in[1]), results);
  };
  switch (in.op()) {
    case spv::OpDot: return dot(operand(in[3]), operand(in[4]));
    case spv::OpTranspose: return transpose(operand(in[3]));
    case spv::OpVectorTimesScalar: return scaled(operand(in[3]), operand(in[4]));
    case spv::OpMatrixTimesVector: return times_vector(operand(in[3]), operand(in[4]));
    case spv::OpMatrixTimesScalar:
      return for_parts_of(in[3], [&](Value* column) { return scaled(column, operand(in[4])); });
    case spv::OpVectorTimesMatrix:
      return for_parts_of(in[4], [&](Value* column) { return dot(operand(in[3]), column); });
    case spv::OpMatrixTimesMatrix:
      return for_parts_of(in[4],
                          [&](Value* column) { return times_vector(operand(in[3]), column); });
    case spv::OpOuterProduct:
      return for_parts_of(in[4], [&](Value* factor) { return scaled(operand(in[3]), factor); });
    default: return nullptr;
  }
}

llvm::Value* Translator::dot(Value* a, Value* b) {
  Value* sum = nullptr;
  for (Value* term : parts(builder_.CreateFMul(a, b)))
    sum = sum == nullptr ? term : builder_.CreateFAdd(sum, term);
  return sum;
}

llvm::Value* Translator::times_vector(Value* matrix, Value* vector) {
  Value* sum = nullptr;
  unsigned index = 0;
  for (Value* column : parts(matrix)) {
    Value* term = builder_.CreateFMul(column, spread_like(extract(vector, index++), column));
    sum = sum == nullptr ? term : builder_.CreateFAdd(sum, term);
  }
  return sum;
}

std::vector<Translator::Values> Translator::elements(Value* matrix) {
  std::vector<Values> columns;
  for (Value* column : parts(matrix)) columns.push_back(parts(column));
  return columns;
}

llvm::Value* Translator::transpose(Value* matrix) {
  const std::vector<Values> columns = elements(matrix);
  llvm::Type* row_type = llvm::FixedVectorType::get(columns[0][0]->getType(), columns.size());
  Values rows;
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    Values numbers;
    for (const Values& column : columns) numbers.push_back(column[row]);
    rows.push_back(assemble(row_type, numbers));
  }
  return assemble(llvm::ArrayType::get(row_type, rows.size()), rows);
}

llvm::Value* Translator::cofactor(const std::vector<Values>& columns, std::size_t column,
                                  std::size_t row) {
  std::vector<Values> rest = columns;
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(column));
  for (Values& each : rest) each.erase(each.begin() + row);
  return (column + row) % 2 == 0 ? determinant(rest) : builder_.CreateFNeg(determinant(rest));
}

llvm::Value* Translator::determinant(const std::vector<Values>& columns) {
  if (columns.size() == 1) return columns[0][0];
  Value* sum = nullptr;
  for (std::size_t row = 0; row < columns.size(); ++row) {
    Value* term = builder_.CreateFMul(columns[0][row], cofactor(columns, 0, row));
    sum = sum == nullptr ? term : builder_.CreateFAdd(sum, term);
  }
  return sum;
}

llvm::Value* Translator::inverse(Value* matrix) {
  const std::vector<Values> columns = elements(matrix);
  Value* divisor = determinant(columns);
  Values inverted;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    Values numbers;
    for (std::size_t i = 0; i < columns.size(); ++i)
      numbers.push_back(builder_.CreateFDiv(cofactor(columns, i, j), divisor));
    inverted.push_back(assemble(matrix->getType()->getArrayElementType(), numbers));
  }
  return assemble(matrix->getType(), inverted);
}

}  // namespace lockstep::emulator
