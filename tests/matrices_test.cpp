#include "check/comparison.hpp"
#include "course/catalogue.hpp"
#include "helpers.hpp"

namespace lockstep::test::matrices {

TEST_CASE("a product too large to work out is still judged exactly", "[matrices]") {
  constexpr std::size_t kRows = 300;
  constexpr std::size_t kColumns = 270;
  constexpr std::size_t kDepth = 210;
  const Catalogue catalogue;
  const Step& step = catalogue.find("matmul").steps.back();
  Problem problem({kRows, kColumns, kDepth, "whole numbers"}, 1);
  step.pose(problem);
  REQUIRE(problem.expectations().empty());

  Results results;
  for (const HostArray& array : problem.arrays()) results.contents.push_back(array.content);
  results.contents.at(2).resize(kRows * kColumns * sizeof(float));
  const auto* a = reinterpret_cast<const float*>(results.contents[0].data());
  const auto* b = reinterpret_cast<const float*>(results.contents[1].data());
  auto* c = reinterpret_cast<float*>(results.contents[2].data());
  for (std::size_t i = 0; i < kRows * kColumns; ++i) {
    for (std::size_t k = 0; k < kDepth; ++k) {
      c[i] += a[(i / kColumns * kDepth) + k] * b[(k * kColumns) + (i % kColumns)];
    }
  }
  REQUIRE_FALSE(judge(problem, results));

  float& last = c[(kRows * kColumns) - 1];
  const float right = last;
  for (const float wrong : {right + 1, right + 0.5F, -right, 0.0F, std::nanf("")}) {
    last = wrong;
    CHECK(judge(problem, results));
  }

  // These two errors cancel in the sum of the row.
  last = right + 1;
  c[(kRows * kColumns) - 2] -= 1;
  CHECK(judge(problem, results));
}

}  // namespace lockstep::test::matrices
