// Fitting text and tables to a terminal.

#include "report/layout.hpp"

#include "helpers.hpp"

namespace lockstep::test::layout {

TEST_CASE("a long line breaks at spaces, and goes on under its last column", "[watch]") {
  CHECK(fold("  -x  does a thing that takes long\n", 20) ==
        Words{"  -x  does a thing", "      that takes", "      long"});
  CHECK(fold("ééé ééé", 7) == Words{"ééé ééé"});
  CHECK(fold("abcdefghij", 8) == Words{"abcdefgh", "  ij"});
  CHECK(fold("a\n\nb\n", 1) == Words{"a", "", "b"});
  CHECK(fold("\x1b[1mone two\x1b[0m", 5) == Words{"\x1b[1mone\x1b[0m", "\x1b[1m  two\x1b[0m"});
}

TEST_CASE("a table fits any terminal with its words whole, and is left alone in a pipe",
          "[watch]") {
  const std::vector<Words> rows{{"name", "what it does", "time", "bytes", "share", "bound"},
                                {"transpose", "moves each element across the diagonal", "1.25 ms",
                                 "128 MiB", "45%", "memory"}};
  CHECK(fitted_columns({}, rows, "llrrrl") == columns(rows, "llrrrl"));

  const std::size_t width = GENERATE(range(30U, 90U, 7U));
  const std::string table = fitted_columns({.screen_width = width}, rows, "llrrrl");
  INFO(table);
  for (const std::string& line : split(table, '\n')) CHECK(visible_width(line) <= width);
  for (const std::string& word : split(join(rows[1], " "), ' ')) CHECK(contains(table, word));
  CHECK(contains(table, "1.25 ms"));
}

TEST_CASE("a drawing gives up its indent before it would wrap", "[watch]") {
  CHECK(fitted_indent({.screen_width = 10}, {"short", "12345678"}, "    ") == "  ");
  CHECK(fitted_indent({}, {"12345678"}, "    ") == "    ");
}

TEST_CASE("a long line of source is cut around its column", "[watch]") {
  const std::size_t at = GENERATE(range(0U, 120U, 9U));
  std::string line(120, 'x');
  line[at] = '@';
  const std::size_t moved = keep_around(line, at, 60);
  CHECK(line.size() <= 60);
  CHECK(line.at(moved) == '@');
}

}  // namespace lockstep::test::layout
