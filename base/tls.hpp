// TLS 1.2 and later over a non-blocking socket, for servers and clients. It hides OpenSSL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace usher {

// What one side shows or trusts. Copies share it, and any thread may use it.
class TlsContext {
 public:
  // Both files are PEM: the certificate followed by its chain, and a key without a passphrase.
  static Result<TlsContext> for_server(const std::string& certificate_file,
                                       const std::string& key_file);
  // Trusts only the authorities in the PEM file or, without one, those of the system.
  static Result<TlsContext> for_client(const std::string& authorities_file = "");

 private:
  friend class TlsStream;
  TlsContext();

  std::shared_ptr<ssl_ctx_st> context_;
};

// One side of a TLS connection. No call blocks or raises SIGPIPE. After any call, if has_unsent(),
// wait until the socket is writable and flush(). Not thread-safe.
class TlsStream {
 public:
  enum class Handshake : std::uint8_t {
    // Wait until the socket is readable, and call again.
    pending,
    done,
    // The peer does not speak TLS. Nothing has been taken from the socket.
    peer_is_plain,
  };

  // The socket stays the caller's. A client gives the name or IP address that the server's
  // certificate must have; a server gives none.
  TlsStream(const TlsContext& context, int fd, const std::string& server_host = "");
  TlsStream(const TlsStream&) = delete;
  TlsStream& operator=(const TlsStream&) = delete;
  ~TlsStream();

  // Must be done before any of the calls below.
  Result<Handshake> handshake();

  // Returns the bytes read: 0 if it would have had to wait, and none at the end of the stream.
  Result<std::optional<std::size_t>> read(std::span<std::uint8_t> into);
  // Whether a read may give more although the socket is not readable.
  bool has_buffered() const;

  // Returns how many bytes it took. If not all, has_unsent() is true.
  Result<std::size_t> write(ByteView bytes);
  // Adds the notice that ends the stream to what is unsent.
  void end_writes();
  Result<void> flush();
  bool has_unsent() const { return !unsent_.empty(); }

 private:
  Error failure(int reason);

  ssl_st* ssl_;
  const int fd_;
  // Encrypted, and not yet taken by the socket.
  Bytes unsent_;
  bool peer_speaks_tls_ = false;
  bool filled_last_read_ = false;
  std::optional<Error> failed_;
};

}  // namespace usher
