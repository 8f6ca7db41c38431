#pragma once

#include "helpers.hpp"

namespace lockstep::test {

inline constexpr const char* kCopyFile = "01-buffer-transfer/copy.cu";

/// Lesson 1's answer in CUDA, with `before` ahead of its last statement.
inline std::string copy_kernel(const std::string& before = {}) {
  return replace_all(read_text(source_folder() / "solutions" / kCopyFile), "if (i < n)",
                     before + "\nif (i < n)");
}

/// A class that is graded on lesson 1 in CUDA, unless the options add to that.
class Classroom : public Sandbox {
 public:
  /// Returns the file's whole path.
  std::string hand_in(const std::string& workspace, std::string_view kernel) const {
    return write(fmt::format("class/{}/{}", workspace, kCopyFile), kernel);
  }

  [[nodiscard]] Words command(const Words& options) const {
    Words words{"env", "--default-signal", "XDG_STATE_HOME=" + (path() / "state").string()};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(),
                 {program(), "grade", path() / "class", "--lessons", "1", "--backend", "cuda"});
    words.insert(words.end(), options.begin(), options.end());
    return words;
  }

  /// The JSON, with the exit code under "exit" and the standard error under "said".
  nlohmann::json grade(Words options) const {
    options.emplace_back("--json");
    const CommandResult result = run_command(command(options));
    INFO(result.errors);
    REQUIRE(nlohmann::json::accept(result.output));
    nlohmann::json book = nlohmann::json::parse(result.output);
    book["exit"] = result.exit_code;
    book["said"] = result.errors;
    return book;
  }

  /// Puts a shell script of this name first on the grader's PATH.
  void replace_program(const std::string& name, const std::string& script) {
    const fs::path file = write("bin/" + name, "#!/bin/sh\n" + script);
    fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
    environment = {fmt::format("PATH={}:{}", file.parent_path().string(), std::getenv("PATH"))};
  }

  Words environment;
};

inline nlohmann::json student_in(const nlohmann::json& book, const std::string& name) {
  for (const nlohmann::json& student : book.at("students")) {
    if (student["name"] == name) return student;
  }
  FAIL("there is no student called " << name);
  return {};
}

/// "10 pass: ", or the points and status of a failure with its reason and feedback.
inline std::string outcome(const nlohmann::json& book, const std::string& name) {
  const nlohmann::json result = student_in(book, name)["results"][0];
  return fmt::format("{} {}: {}{}", result["points"].get<int>(),
                     result["status"].get<std::string>(), result["reason"].get<std::string>(),
                     result["feedback"].get<std::string>());
}

}  // namespace lockstep::test
