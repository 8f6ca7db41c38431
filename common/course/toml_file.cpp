#include "course/toml_file.hpp"

#include "findings/finding.hpp"
#include "support/files.hpp"

namespace lockstep {

toml::table read_toml(const fs::path& file) {
  try {
    return toml::parse(read_text(file));
  } catch (const toml::parse_error& error) {
    throw KernelError(Finding{
        .kind = FindingKind::bad_launch,
        .place = {display_path(file), error.source().begin.line, error.source().begin.column},
        .title = "cannot read " + display_path(file),
        .label = std::string(error.description()),
        .cure = "Write each setting as `name = 16` or `name = \"word\"`."});
  }
}

}  // namespace lockstep
