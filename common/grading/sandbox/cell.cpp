#include "grading/sandbox/cell.hpp"

#include <fmt/core.h>
#include <grp.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>
#include <fstream>
#include <mutex>
#include <random>

#include "support/errors.hpp"

namespace lockstep::grading {
namespace {

// Neither Debian nor systemd hands these out, and a rootless container still has them.
constexpr std::uint32_t kFirstUser = 60600;
constexpr std::uint32_t kUsers = 500;

/// An abstract socket's name is a lock that needs no file, and that goes when its holder does.
Descriptor claim_user(std::uint32_t user) {
  static std::mutex accounts;
  const std::scoped_lock lock(accounts);
  if (::getpwuid(user) != nullptr || ::getgrgid(user) != nullptr) return Descriptor();
  Descriptor claim(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un name{.sun_family = AF_UNIX};
  fmt::format_to(&name.sun_path[1], "lockstep-user-{}", user);
  const bool is_ours = ::bind(claim.get(), reinterpret_cast<sockaddr*>(&name), sizeof name) == 0;
  return is_ours ? std::move(claim) : Descriptor();
}

}  // namespace

Cell::Cell(bool with_own_user) : address_{fs::canonical(folder_.path())} {
  const std::uint32_t start = std::random_device()() % kUsers;
  for (std::uint32_t i = 0; with_own_user && !claim_; ++i) {
    if (i == kUsers) throw MachineError("no spare user id is left. Lower --jobs.");
    address_.user = kFirstUser + ((start + i) % kUsers);
    claim_ = claim_user(address_.user);
  }
  if (with_own_user) {
    if (::chown(address_.folder.c_str(), 0, address_.user) != 0) {
      throw MachineError(fmt::format("cannot use another user id: {}.", std::strerror(errno)));
    }
    fs::permissions(address_.folder, fs::perms::owner_all | fs::perms::group_exec);
  }
  for (const fs::path& part : {address_.work(), address_.temporary()}) {
    fs::create_directory(part);
    open_to_all(part);
  }
  address_.clear_home();
}

void Cell::put(const fs::path& relative, std::string_view content) const {
  const fs::path file = address_.work() / relative;
  if (fs::create_directories(file.parent_path())) open_to_all(address_.work());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << content << std::flush)) {
    throw MachineError(fmt::format("cannot write {}: {}. Set TMPDIR to a folder with free space.",
                                   file.string(), std::strerror(errno)));
  }
  open_to_all(file);
}

void open_to_all(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_symlink(status)) return;
  fs::perms added = fs::perms::group_read | fs::perms::others_read;
  if ((status.permissions() & fs::perms::owner_exec) != fs::perms::none) {
    added |= fs::perms::group_exec | fs::perms::others_exec;
  }
  fs::permissions(path, added, fs::perm_options::add);
  for (const fs::path& entry : sorted_entries(path)) open_to_all(entry);
}

}  // namespace lockstep::grading
