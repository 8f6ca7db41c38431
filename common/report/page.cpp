#include "report/page.hpp"

#include <utility>

#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep {

std::string page_asset(const std::string& name) {
  return read_text(share_folder() / "page" / name);
}

std::string fill_page(const std::string& name, const std::map<std::string, std::string>& parts) {
  // Only the template is searched for @names@, so that no inserted text is taken for one.
  std::string page;
  bool is_name = false;
  for (const std::string& piece : split(page_asset(name), '@')) {
    page += std::exchange(is_name, !is_name) ? parts.at(piece) : piece;
  }
  return page;
}

}  // namespace lockstep
