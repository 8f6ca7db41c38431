#include <fmt/core.h>

#include "authoring/scaffold.hpp"
#include "cli/commands/authoring.hpp"
#include "cli/context.hpp"
#include "support/installation.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep::cli {

ExitCode run_new(const Options& /*options*/, const NewOptions& wanted) {
  const fs::path course = wanted.folder;
  const Scaffold made = scaffold_lesson(course, wanted.name);
  print(fmt::format("Made {}, a working lesson for you to change:\n", made.folder));
  for (const fs::path& file : made.files)
    print(fmt::format("  {}\n", printable(file.lexically_normal().string())));

  print("\nBuild it, and prove it sound:\n");
  if (fs::canonical(course) != fs::current_path())
    print(fmt::format("  cd {}\n", shell_word(course.string())));
  const bool is_checkout = fs::exists(course / "lockstep") && fs::exists(course / "common");
  if (is_checkout) {
    print(fmt::format("  ./lockstep verify {}\n", made.folder));
  } else {
    print(
        fmt::format("  cmake -B build -DCMAKE_PREFIX_PATH={}\n  cmake --build build\n  {} --course "
                    "build/course verify {}\n",
                    shell_word(installation_root().string()),
                    shell_word((installation_root() / "bin/lockstep").string()), made.folder));
  }
  return kPassed;
}

}  // namespace lockstep::cli
