#include "client/cpp/transport/socket.hpp"

#include <cerrno>
#include <system_error>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/cpp/transport/wait_strategy.hpp"

namespace usher::client {
namespace {

Error socket_error(int code) { return Error{std::generic_category().message(code)}; }

Result<std::size_t> bytes_moved(ssize_t result) {
  if (result >= 0) return static_cast<std::size_t>(result);
  if (errno == EAGAIN || errno == EINTR) return std::size_t{0};
  return socket_error(errno);
}

Result<Socket> connect_to(const addrinfo& peer, Deadline deadline) {
  Socket socket(::socket(peer.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (socket.fd() < 0) return socket_error(errno);
  const int on = 1;
  ::setsockopt(socket.fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (::connect(socket.fd(), peer.ai_addr, peer.ai_addrlen) == 0) return socket;
  if (errno != EINPROGRESS) return socket_error(errno);
  if (!socket.wait(true, deadline)) return socket_error(ETIMEDOUT);
  int code = 0;
  socklen_t size = sizeof code;
  if (::getsockopt(socket.fd(), SOL_SOCKET, SO_ERROR, &code, &size) != 0) code = errno;
  if (code != 0) return socket_error(code);
  return socket;
}

}  // namespace

Result<Socket> Socket::connect(const Address& address, Deadline deadline) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* first = nullptr;
  const std::string port = std::to_string(address.port);
  int code = 0;
  WaitStrategy::current().until_done(
      [&] { code = ::getaddrinfo(address.host.c_str(), port.c_str(), &hints, &first); });
  if (code != 0) return Error{::gai_strerror(code)};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, ::freeaddrinfo);
  for (const addrinfo* peer = first;; peer = peer->ai_next) {
    Result<Socket> socket = connect_to(*peer, deadline);
    if (socket || peer->ai_next == nullptr) return socket;
  }
}

Socket::~Socket() {
  if (fd_ >= 0) ::close(fd_);
}

Result<void> Socket::start_tls(const TlsContext& context, const std::string& host,
                               Deadline deadline) {
  tls_ = std::make_unique<TlsStream>(context, fd_, host);
  while (true) {
    USHER_TRY_LET(state, tls_->handshake());
    if (state == TlsStream::Handshake::done) return {};
    if (state == TlsStream::Handshake::peer_is_plain) {
      return Error{"it does not speak TLS: leave out --tls, or give the server a certificate"};
    }
    if (Deadline::clock::now() >= deadline || !wait(has_unsent(), deadline)) {
      return Error{"the TLS handshake did not end in time"};
    }
    USHER_TRY(tls_->flush());
  }
}

Result<std::size_t> Socket::write(ByteView bytes) const {
  if (tls_) return tls_->write(bytes);
  return bytes_moved(::send(fd_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

Result<std::size_t> Socket::read(std::span<std::uint8_t> into) const {
  if (tls_) {
    USHER_TRY_LET(count, tls_->read(into));
    if (count) return *count;
  } else if (const ssize_t result = ::recv(fd_, into.data(), into.size(), 0); result != 0) {
    return bytes_moved(result);
  }
  return Error{"the server closed the connection"};
}

bool Socket::wait(bool for_writing, Deadline deadline) const {
  return WaitStrategy::current().until_ready(fd_, for_writing, deadline);
}

}  // namespace usher::client
