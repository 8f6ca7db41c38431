#include "backends/isolated/protocol.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace lockstep::isolated {
namespace {

using Length = std::uint32_t;
constexpr std::size_t kMaxMessageBytes = std::size_t{64} << 20;

}  // namespace

bool send_message(int socket, const Json& message) {
  std::string bytes(sizeof(Length), '\0');
  Json::to_cbor(message, bytes);
  const auto length = narrow<Length>(bytes.size() - sizeof(Length));
  std::memcpy(bytes.data(), &length, sizeof length);
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t sent = ::send(socket, &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
  return true;
}

std::optional<std::size_t> Inbox::announced_bytes() const {
  if (bytes_.size() < sizeof(Length)) return std::nullopt;
  Length length = 0;
  std::memcpy(&length, bytes_.data(), sizeof length);
  return length;
}

bool Inbox::receive(int socket) {
  std::array<char, 16384> chunk{};
  const ssize_t got = ::recv(socket, chunk.data(), chunk.size(), 0);
  if (got <= 0) return got < 0 && errno == EINTR;
  bytes_.append(chunk.data(), static_cast<std::size_t>(got));
  return announced_bytes().value_or(0) <= kMaxMessageBytes;
}

std::optional<Json> Inbox::take() {
  const std::optional<std::size_t> length = announced_bytes();
  if (!length || bytes_.size() < sizeof(Length) + *length) return std::nullopt;
  Json message = Json::from_cbor(bytes_.substr(sizeof(Length), *length), true, false);
  bytes_.erase(0, sizeof(Length) + *length);
  return message;
}

}  // namespace lockstep::isolated
