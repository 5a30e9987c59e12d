#include "tests/support/scripted_server.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "schemas/cpp/version.hpp"

namespace usher::testing {

msg::Request Peer::read() {
  Bytes frame(msg::kSizePrefixBytes);
  const auto fill_from = [&](std::size_t at) {
    const auto count = static_cast<ssize_t>(frame.size() - at);
    return ::recv(socket_.fd(), &frame[at], count, MSG_WAITALL) == count;
  };
  if (!fill_from(0)) return {};
  frame.resize(msg::frame_bytes(frame.data()));
  if (!fill_from(msg::kSizePrefixBytes)) return {};
  USHER_CHECK(msg::verify_request(frame).ok());
  return msg::RequestDecoder().decode(frame);
}

void Peer::write(ByteView bytes) const {
  ::send(socket_.fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

msg::Hello Peer::welcome(Uuid store) {
  const msg::Request hello = read();
  reply({.id = hello.id,
         .body = msg::Welcome{.protocol_version = kProtocolVersion,
                              .store = store,
                              .role = msg::Role::admin,
                              .max_frame_bytes = 4096}});
  return hello.id == 0 ? msg::Hello() : std::get<msg::Hello>(hello.body);
}

void Peer::wait_for_close() const {
  char byte = 0;
  while (::recv(socket_.fd(), &byte, 1, 0) > 0) {
  }
}

ScriptedServer::ScriptedServer(std::vector<Script> scripts)
    : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int fd = listener_.fd();
  sockaddr_in local{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* name = reinterpret_cast<sockaddr*>(&local);
  socklen_t size = sizeof local;
  // Bound by number, the port stays ours after listening stops, so no other test can be reached.
  const int on = 1;
  ::setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &on, sizeof on);
  ::setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const client::Socket finder(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  ::setsockopt(finder.fd(), SOL_SOCKET, SO_REUSEPORT, &on, sizeof on);
  USHER_CHECK(::bind(finder.fd(), name, size) == 0 && ::getsockname(finder.fd(), name, &size) == 0);
  USHER_CHECK(::bind(fd, name, size) == 0);
  address_ = {"127.0.0.1", ntohs(local.sin_port)};
  if (!scripts.empty()) USHER_CHECK(::listen(fd, 8) == 0);
  thread_ = std::thread([fd, all = std::move(scripts)] {
    for (const Script& script : all) {
      const int accepted = ::accept4(fd, nullptr, nullptr, SOCK_CLOEXEC);
      if (accepted < 0) return;
      if (&script == &all.back()) ::shutdown(fd, SHUT_RDWR);
      Peer peer(accepted);
      script(peer);
    }
  });
}

ScriptedServer::~ScriptedServer() {
  ::shutdown(listener_.fd(), SHUT_RDWR);
  thread_.join();
}

}  // namespace usher::testing
