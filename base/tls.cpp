#include "base/tls.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

namespace usher {
namespace {

// Encrypted for one system call.
constexpr std::size_t kTlsChunkBytes = std::size_t{64} << 10;
// Reached only by a peer that provokes alerts and never reads them.
constexpr std::size_t kMaxTlsUnsentBytes = 4 * kTlsChunkBytes;

// The first cause on this thread's queue of errors, which it empties.
std::string take_tls_error() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "the connection broke";
}

// OpenSSL writes into a Bytes. Given the socket, it would make a system call for each record, raise
// SIGPIPE, and insist on being offered the same bytes again after a short write.
const BIO_METHOD* bytes_sink() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "bytes");
    USHER_CHECK(made != nullptr);
    BIO_meth_set_write(made, [](BIO* bio, const char* data, int size) {
      Bytes& unsent = *static_cast<Bytes*>(BIO_get_data(bio));
      if (unsent.size() > kMaxTlsUnsentBytes) return -1;
      append(unsent, bytes_of({data, static_cast<std::size_t>(size)}));
      return size;
    });
    BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) -> long {
      return command == BIO_CTRL_FLUSH ? 1 : 0;
    });
    return made;
  }();
  return method;
}

}  // namespace

TlsContext::TlsContext() : context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
  SSL_CTX* context = context_.get();
  USHER_CHECK(context != nullptr);
  // The system's own configuration may ask for more.
  if (SSL_CTX_get_min_proto_version(context) < TLS1_2_VERSION) {
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  }
  // Frames carry their own size, so a stream that is cut short is noticed without TLS's help.
  // Connections are long-lived, so sessions are not worth keeping.
  SSL_CTX_set_options(context,
                      SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(context, 1);
  USHER_CHECK(SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20") == 1);
  // Otherwise a key with a passphrase would make the server wait at a prompt.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  ERR_clear_error();
}

Result<TlsContext> TlsContext::for_server(const std::string& certificate_file,
                                          const std::string& key_file) {
  TlsContext made;
  SSL_CTX* context = made.context_.get();
  if (SSL_CTX_use_certificate_chain_file(context, certificate_file.c_str()) != 1) {
    return Error{
        fmt::format("cannot use {} as a PEM certificate: {}", certificate_file, take_tls_error())};
  }
  if (SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    return Error{
        fmt::format("cannot use {} as the key of {}: {}; it must be PEM, with no passphrase",
                    key_file, certificate_file, take_tls_error())};
  }
  return made;
}

Result<TlsContext> TlsContext::for_client(const std::string& authorities_file) {
  TlsContext made;
  SSL_CTX* context = made.context_.get();
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (authorities_file.empty()) {
    SSL_CTX_set_default_verify_paths(context);
  } else if (SSL_CTX_load_verify_file(context, authorities_file.c_str()) != 1) {
    return Error{fmt::format("cannot read PEM certificates from {}: {}", authorities_file,
                             take_tls_error())};
  } else {
    // Whatever the file holds is trusted: an intermediate or the server's own, as well as a root.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  }
  return made;
}

TlsStream::TlsStream(const TlsContext& context, int fd, const std::string& server_host)
    : ssl_(SSL_new(context.context_.get())), fd_(fd) {
  BIO* source = BIO_new_socket(fd, BIO_NOCLOSE);
  BIO* sink = BIO_new(bytes_sink());
  USHER_CHECK(ssl_ != nullptr && source != nullptr && sink != nullptr);
  BIO_set_data(sink, &unsent_);
  BIO_set_init(sink, 1);
  SSL_set_bio(ssl_, source, sink);
  if (server_host.empty()) {
    SSL_set_accept_state(ssl_);
    return;
  }
  SSL_set_connect_state(ssl_);
  // By RFC 9525 a common name does not name a host.
  SSL_set_hostflags(ssl_,
                    X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS | X509_CHECK_FLAG_NEVER_CHECK_SUBJECT);
  const char* host = server_host.c_str();
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_), host) != 1 &&
      (SSL_set1_host(ssl_, host) != 1 || SSL_set_tlsext_host_name(ssl_, host) != 1)) {
    failed_ = Error{"no certificate can have this host name"};
  }
}

TlsStream::~TlsStream() { SSL_free(ssl_); }

Result<TlsStream::Handshake> TlsStream::handshake() {
  if (failed_) return *failed_;
  // A client speaks first. After that, OpenSSL must not read before the first byte was looked at.
  const bool opens = SSL_is_server(ssl_) == 0 && SSL_in_before(ssl_) == 1;
  if (!peer_speaks_tls_ && !opens) {
    std::uint8_t first = 0;
    const ssize_t count = ::recv(fd_, &first, 1, MSG_PEEK);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return Handshake::pending;
    if (count <= 0) return Error{"the connection closed during the TLS handshake"};
    // Neither can begin one of our frames, whose sizes are multiples of four.
    if (first != SSL3_RT_HANDSHAKE && first != SSL3_RT_ALERT) return Handshake::peer_is_plain;
    peer_speaks_tls_ = true;
  }
  ERR_clear_error();
  const int reason = SSL_get_error(ssl_, SSL_do_handshake(ssl_));
  if (reason != SSL_ERROR_NONE && reason != SSL_ERROR_WANT_READ) return failure(reason);
  USHER_TRY(flush());
  return reason == SSL_ERROR_NONE ? Handshake::done : Handshake::pending;
}

Result<std::optional<std::size_t>> TlsStream::read(std::span<std::uint8_t> into) {
  if (failed_) return *failed_;
  ERR_clear_error();
  std::size_t filled = 0;
  int reason = SSL_ERROR_NONE;
  while (filled < into.size() && reason == SSL_ERROR_NONE) {
    std::size_t count = 0;
    reason = SSL_get_error(ssl_, SSL_read_ex(ssl_, &into[filled], into.size() - filled, &count));
    filled += count;
  }
  filled_last_read_ = reason == SSL_ERROR_NONE;
  // What came before an end or a failure is passed on first, and the next read meets it again.
  if (reason == SSL_ERROR_ZERO_RETURN) {
    if (filled == 0) return std::optional<std::size_t>();
  } else if (reason != SSL_ERROR_NONE && reason != SSL_ERROR_WANT_READ) {
    const Error error = failure(reason);
    if (filled == 0) return error;
  }
  return std::optional(filled);
}

bool TlsStream::has_buffered() const { return filled_last_read_ && SSL_has_pending(ssl_) == 1; }

Result<std::size_t> TlsStream::write(ByteView bytes) {
  if (failed_) return *failed_;
  USHER_TRY(flush());
  ERR_clear_error();
  std::size_t taken = 0;
  while (taken < bytes.size() && !has_unsent()) {
    std::size_t count = 0;
    const int result =
        SSL_write_ex(ssl_, &bytes[taken], std::min(bytes.size() - taken, kTlsChunkBytes), &count);
    if (result != 1) return failure(SSL_get_error(ssl_, result));
    taken += count;
    USHER_TRY(flush());
  }
  return taken;
}

void TlsStream::end_writes() {
  if (!failed_) SSL_shutdown(ssl_);
}

Result<void> TlsStream::flush() {
  if (!has_unsent()) return {};
  const ssize_t sent = ::send(fd_, unsent_.data(), unsent_.size(), MSG_NOSIGNAL);
  if (sent < 0) {
    if (errno == EAGAIN || errno == EINTR) return {};
    return Error{std::generic_category().message(errno)};
  }
  unsent_.erase(unsent_.begin(), unsent_.begin() + sent);
  // Thousands of idle connections must stay cheap.
  if (unsent_.empty()) unsent_ = Bytes();
  return {};
}

Error TlsStream::failure(int reason) {
  const long verdict = SSL_get_verify_result(ssl_);
  const std::string cause =
      reason == SSL_ERROR_ZERO_RETURN ? "the connection closed" : take_tls_error();
  failed_ = Error{verdict == X509_V_OK ? "TLS failed: " + cause
                                       : fmt::format("its certificate is not accepted: {}",
                                                     X509_verify_cert_error_string(verdict))};
  // The alert tells the peer why, if the peer is still there.
  static_cast<void>(flush());
  return *failed_;
}

}  // namespace usher
