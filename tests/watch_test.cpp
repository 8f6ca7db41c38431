// The learner's loop, on a pseudo-terminal.

#include <fcntl.h>
#include <pty.h>

#include <csignal>

#include "helpers.hpp"

namespace lockstep::test::watch {

class Screen {
 public:
  explicit Screen(const fs::path& workspace) {
    std::array ends{-1, -1};
    REQUIRE(::openpty(ends.data(), &ends[1], nullptr, nullptr, nullptr) == 0);
    ours_ = Descriptor(ends[0]);
    theirs_ = Descriptor(ends[1]);
    ::fcntl(ours_.get(), F_SETFL, O_NONBLOCK);
    process = std::make_unique<Process>(
        Words{"env", "--default-signal", "NO_COLOR=1", program(), "--workspace", workspace},
        Process::Options{.descriptors = {ends[1], ends[1], ends[1]}});
  }

  void press(char key) const { REQUIRE(::write(ours_.get(), &key, 1) == 1); }

  void await(const std::string& words) {
    const bool has_come = eventually([&] {
      std::array<char, 4096> chunk{};
      const ssize_t got = ::read(ours_.get(), chunk.data(), chunk.size());
      if (got > 0) text_.append(chunk.data(), static_cast<std::size_t>(got));
      return contains(text_, words);
    });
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
  for (const char* next : {"Lesson 2: ", "Lesson 3: ", "Lesson 4: "}) {
    screen.await("--seed");
    screen.press('n');
    screen.await(next);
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

}  // namespace lockstep::test::watch
