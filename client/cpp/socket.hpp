#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "client/cpp/address.hpp"

namespace usher::client {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline deadline_in(std::chrono::nanoseconds time) { return Deadline::clock::now() + time; }

// Owns a non-blocking TCP socket. It never raises SIGPIPE.
class Socket {
 public:
  // Tries each address of the host. Looking up a name is not bound by the deadline.
  static Result<Socket> connect(const Address& address, Deadline deadline);

  explicit Socket(int fd) : fd_(fd) {}
  Socket(Socket&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Socket();

  int fd() const { return fd_; }

  // Each makes one system call and returns the bytes moved: 0 if it would have had to wait.
  // The end of the stream is an error.
  Result<std::size_t> write(ByteView bytes) const;
  Result<std::size_t> read(std::span<std::uint8_t> into) const;

  // Waits until there is something to read or, if asked, room to write. False at the deadline.
  bool wait(bool for_writing, Deadline deadline) const;

 private:
  int fd_;
};

}  // namespace usher::client
