#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/tls.hpp"
#include "client/cpp/transport/address.hpp"

namespace usher::client {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline deadline_in(std::chrono::nanoseconds time) { return Deadline::clock::now() + time; }

// Owns a non-blocking TCP socket, with TLS if asked. It never raises SIGPIPE.
class Socket {
 public:
  // Tries each address of the host. Looking up a name is not bound by the deadline.
  static Result<Socket> connect(const Address& address, Deadline deadline);

  explicit Socket(int fd) : fd_(fd) {}
  Socket(Socket&& other) noexcept
      : fd_(std::exchange(other.fd_, -1)), tls_(std::move(other.tls_)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(fd_, other.fd_);
    std::swap(tls_, other.tls_);
    return *this;
  }
  ~Socket();

  int fd() const { return fd_; }

  // Shakes hands, and checks that the server's certificate is trusted and names the host.
  Result<void> start_tls(const TlsContext& context, const std::string& host, Deadline deadline);

  // Neither waits. Each returns the bytes moved: 0 if it would have had to wait.
  // The end of the stream is an error.
  Result<std::size_t> write(ByteView bytes) const;
  Result<std::size_t> read(std::span<std::uint8_t> into) const;

  // With TLS: whether bytes that write() took are still to go, by another write() of any size;
  // and whether read() has more although wait() would not say so.
  bool has_unsent() const { return tls_ && tls_->has_unsent(); }
  bool has_buffered() const { return tls_ && tls_->has_buffered(); }

  // Waits until there is something to read or, if asked, room to write. False at the deadline.
  bool wait(bool for_writing, Deadline deadline) const;

 private:
  int fd_;
  std::unique_ptr<TlsStream> tls_;
};

}  // namespace usher::client
