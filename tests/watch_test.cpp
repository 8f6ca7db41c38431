// The learner's loop, on a pseudo-terminal.

#include <fcntl.h>
#include <pty.h>

#include <csignal>

#include "course/catalogue.hpp"
#include "helpers.hpp"
#include "report/style.hpp"

namespace lockstep::test::watch {

class Screen {
 public:
  explicit Screen(const fs::path& workspace, const Words& arguments = {}) {
    std::array ends{-1, -1};
    REQUIRE(::openpty(ends.data(), &ends[1], nullptr, nullptr, &size_) == 0);
    ours_ = Descriptor(ends[0]);
    theirs_ = Descriptor(ends[1]);
    ::fcntl(ours_.get(), F_SETFL, O_NONBLOCK);
    Words command{"env", "--default-signal", "NO_COLOR=1", program(), "--workspace", workspace};
    command.insert(command.end(), arguments.begin(), arguments.end());
    process = std::make_unique<Process>(
        command, Process::Options{.descriptors = {ends[1], ends[1], ends[1]}});
  }

  void press(char key) const { REQUIRE(::write(ours_.get(), &key, 1) == 1); }

  void type(std::string_view keys) const {
    REQUIRE(::write(ours_.get(), keys.data(), keys.size()) == std::ssize(keys));
  }

  void resize(unsigned short columns, unsigned short rows) {
    size_ = {.ws_row = rows, .ws_col = columns};
    REQUIRE(::ioctl(ours_.get(), TIOCSWINSZ, &size_) == 0);
  }

  /// The next whole screen that has these words. It must fit the terminal.
  std::string await_screen(const std::string& words) {
    const std::string start = "\x1b[?7l";
    const std::string end = "\x1b[?7h";
    std::string shown;
    while (!contains(shown, words)) {
      INFO("waiting for \"" << words << "\" after " << shown);
      await(start);
      REQUIRE(eventually([&] { return contains(read(), end); }));
      shown = replace_all(text_.substr(0, text_.find(end)), "\r", "");
    }
    INFO(shown);
    CHECK(std::ranges::count(shown, '\n') < size_.ws_row);
    for (const std::string& row : split(shown, '\n')) CHECK(visible_width(row) <= size_.ws_col);
    return shown;
  }

  void await(const std::string& words) {
    const bool has_come = eventually([&] { return contains(read(), words); });
    INFO("waiting for \"" << words << "\" in " << text_);
    REQUIRE(has_come);
    text_.erase(0, text_.find(words) + words.size());
  }

  [[nodiscard]] bool echoes() const {
    termios mode{};
    ::tcgetattr(theirs_.get(), &mode);
    return (mode.c_lflag & ECHO) != 0;
  }

  std::unique_ptr<Process> process;

 private:
  const std::string& read() {
    std::array<char, 4096> chunk{};
    const ssize_t got = ::read(ours_.get(), chunk.data(), chunk.size());
    if (got > 0) text_.append(chunk.data(), static_cast<std::size_t>(got));
    return text_;
  }

  winsize size_{.ws_row = 24, .ws_col = 80};
  Descriptor ours_;
  Descriptor theirs_;
  std::string text_;
};

TEST_CASE("a learner picks a language, saves, passes, moves on and comes back", "[watch]") {
  const Sandbox sandbox;
  Screen screen(sandbox.path());
  screen.await("Which language");
  screen.press('2');
  screen.await("was never written");
  screen.press('h');
  screen.await("Hint 1 of 3");

  const std::string solution = read_text(source_folder() / "solutions/01-buffer-transfer/copy.cu");
  sandbox.write("01-buffer-transfer/copy.cu", replace_all(solution, "if (i < n) ", ""));
  screen.await("out of bounds");
  sandbox.write("01-buffer-transfer/copy.cu", solution);
  screen.await("] 1 of ");
  screen.await("Press n");
  screen.press('n');
  screen.await("Lesson 2: ");
  screen.press('l');
  screen.await(">  02-vector-ops");
  screen.press('q');
  screen.press('g');
  screen.await("Which language");
  screen.press('4');
  screen.await("] 0 of ");
  screen.await("q quit");
  screen.press('q');
  CHECK(screen.process->wait() == 0);
  CHECK(screen.echoes());

  Screen later(sandbox.path());
  later.await("Lesson 2: ");
  CHECK_FALSE(later.echoes());
  ::kill(later.process->id(), SIGINT);
  later.process->wait();
  CHECK(later.echoes());
}

TEST_CASE("one key shows what a thread did, and one shows shared memory after a round", "[watch]") {
  const Sandbox sandbox;
  REQUIRE(lockstep({"init", "--workspace", sandbox.path()}).exit_code == 0);
  const std::string sum = read_text(source_folder() / "solutions/04-reduction/sum.cu");
  sandbox.write("04-reduction/sum.cu", replace_all(sum, "stride > 0", "stride > 1"));
  Screen screen(sandbox.path());
  screen.await("Which language");
  screen.press('2');
  for (const int lesson : {1, 2, 3}) {
    screen.await(fmt::format("fail  0{}-", lesson));
    screen.press('n');
    screen.await(fmt::format("Lesson {}: ", lesson + 1));
  }
  screen.await("wrong result");
  screen.press('5');
  screen.await("What thread 5 of block 0 did");
  screen.await("writes partial[5] = ");
  screen.press('\n');
  screen.await("q quit");
  screen.press('m');
  screen.await("after round 2");
  screen.await("partial[0] ");
  screen.press('n');
  screen.await("What block ");
  screen.press('w');
  screen.await("in a browser");
  CHECK(fs::exists(sandbox.path() / "04-reduction" / "pictures" / "trace.html"));
}

TEST_CASE("the text opens at its top, and the list fits and can be chosen from", "[watch]") {
  const Sandbox sandbox;
  Screen screen(sandbox.path(), {"13", "--backend", "cuda"});
  screen.await_screen("Lesson 13: ");
  screen.press('t');
  const std::string heading = split(read_text(sandbox.path() / "13-matmul/README.md"), '\n')[0];
  CHECK(screen.await_screen("lines 1 to 21 of").starts_with(heading.substr(2)));
  screen.press(' ');
  screen.await_screen("lines 22 to 42 of");
  screen.type("\x1b[A");
  screen.await_screen("lines 21 to 41 of");
  screen.resize(60, 16);
  screen.await_screen("lines 21 to 33 of");
  screen.resize(80, 24);
  screen.type("ql");

  const std::string list = screen.await_screen(">  13-matmul");
  const Catalogue catalogue;
  for (const Lesson& lesson : catalogue.lessons()) CHECK_SAYS(list, lesson.folder);
  screen.type("99\n");
  screen.await_screen("no lesson 99");
  screen.type("3\x1b[B\n");
  screen.await_screen("Lesson 4: ");
}

TEST_CASE("the first finding stays in view, and hints follow the failing step", "[watch]") {
  const Sandbox sandbox;
  Screen screen(sandbox.path(), {"reduction", "--backend", "cuda"});
  screen.await_screen("fail  sum");
  screen.press('h');
  CHECK_SAYS(screen.await_screen("Hint 1 of 3 for step 1"), "fail  sum");

  const std::string sum = read_text(source_folder() / "solutions/04-reduction/sum.cu");
  sandbox.write("04-reduction/sum.cu", replace_all(sum, "__syncthreads();", ""));
  const std::string race = screen.await_screen("lines left out");
  CHECK_SAYS(race, "Lesson 4: ");
  CHECK_SAYS(race, "fail  sum");
  CHECK_SAYS(race, "Put __syncthreads()");
  screen.press(' ');
  screen.await_screen("lines 1 to 21 of");

  // A save closes the pager.
  sandbox.write("04-reduction/sum.cu", sum);
  screen.await_screen("pass  sum");
  screen.press('h');
  screen.await_screen("Hint 1 of 3 for step 2");
  screen.type("\x1b");

  const auto hint = [&](Words words) {
    words.insert(words.begin(), {"hint", "4", "--workspace", sandbox.path()});
    return lockstep(words);
  };
  CHECK_SAYS(hint({}).output, "Hint 2 of 3 for step 2");
  CHECK_FALSE(contains(hint({"--step", "3"}).output, "Hint 2"));
  CHECK_SAYS(hint({"--step", "4"}).errors, "has 3 steps");
}

TEST_CASE("a lesson can be named without a terminal, and a slip is explained", "[watch]") {
  const Sandbox sandbox;
  const auto run = [&](const std::string& word) {
    return lockstep({word, "--backend", "cuda", "--workspace", sandbox.path()});
  };
  CHECK_SAYS(run("02").output, "Lesson 2: ");
  CHECK_SAYS(run("list").output, ">  02-vector-ops");
  CHECK_SAYS(run("999").errors, "there is no lesson \"999\"");
  CHECK_SAYS(run("matmull").errors, "Did you mean matmul?");
  CHECK_SAYS(run("lsit").errors, "there is no command");
}

TEST_CASE("a command that is silent for long says what it is doing", "[watch]") {
  const Sandbox sandbox;
  // Without the inspector's count of steps, only the time limit would end this.
  const std::string file =
      sandbox.write("spin.cu",
                    "// launch: --groups 1 --group-size 1 --arg i32[1]:zeros\n"
                    "__global__ void spin(volatile int* x) { while (x[0] == 0); }\n");
  Screen screen(sandbox.path(), {"run", file, "--device", "emulator", "--timeout", "600"});
  screen.await(" s] lockstep run is still at work");
}

}  // namespace lockstep::test::watch
