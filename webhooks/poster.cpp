// Beast parses the replies. The socket is the client library's, which has deadlines and TLS.

#include "webhooks/poster.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

#include <boost/beast/core/buffer_traits.hpp>
#include <boost/beast/http/parser.hpp>
#include <fmt/format.h>

#include "schemas/cpp/version.hpp"

namespace usher::webhooks {
namespace {

namespace http = boost::beast::http;

// Past this the connection is dropped, which is cheaper than reading on.
constexpr std::uint32_t kMaxPostReplyBytes = 65'536;

struct DiscardedBody {
  struct value_type {};
  struct reader {
    reader(auto& /*header*/, value_type& /*body*/) {}
    void init(const auto& /*length*/, boost::beast::error_code& error) { error = {}; }
    std::size_t put(const auto& buffers, boost::beast::error_code& error) {
      error = {};
      return boost::beast::buffer_bytes(buffers);
    }
    void finish(boost::beast::error_code& error) { error = {}; }
  };
};
using PostReplyParser = http::response_parser<DiscardedBody>;

// One request and its reply.
class PostExchange {
 public:
  PostExchange(const client::Socket& socket, client::Deadline deadline)
      : socket_(socket), deadline_(deadline) {}

  Result<PostReply> run(std::string_view request) {
    USHER_TRY(write(bytes_of(request)));
    // Interim replies, such as 100 and 103, come before the real one.
    while (true) {
      PostReplyParser parser;
      parser.header_limit(kMaxPostReplyBytes);
      parser.body_limit(UINT64_MAX);
      while (!parser.is_header_done()) USHER_TRY(feed(parser));
      const unsigned status = parser.get().result_int();
      if (status < 200) continue;
      // The status stands whatever becomes of the body.
      is_reusable_ = parser.keep_alive();
      while (is_reusable_ && !parser.is_done()) is_reusable_ = feed(parser).ok();
      return PostReply{status, std::string(parser.get()[http::field::retry_after])};
    }
  }

  bool is_reusable() const { return is_reusable_ && unparsed_.empty(); }

 private:
  Result<void> wait(bool for_writing) const {
    if (client::Deadline::clock::now() < deadline_ && socket_.wait(for_writing, deadline_)) {
      return {};
    }
    return Error{"no reply came in time"};
  }

  Result<void> write(ByteView bytes) const {
    while (true) {
      USHER_TRY_LET(count, socket_.write(bytes));
      bytes = bytes.subspan(count);
      if (bytes.empty() && !socket_.has_unsent()) return {};
      USHER_TRY(wait(/*for_writing=*/true));
    }
  }

  // Parses some of what has come, or else waits for more.
  Result<void> feed(PostReplyParser& parser) {
    if (!unparsed_.empty()) {
      boost::beast::error_code error;
      const std::size_t used = parser.put(boost::asio::buffer(unparsed_), error);
      unparsed_.erase(0, used);
      if (!error) return {};
      if (error != http::error::need_more)
        return Error{"the reply is not HTTP: " + error.message()};
    }
    if (received_bytes_ >= kMaxPostReplyBytes) return Error{"the reply's headers are too long"};
    if (!socket_.has_buffered()) USHER_TRY(wait(/*for_writing=*/false));
    std::array<std::uint8_t, 4096> piece{};
    USHER_TRY_LET(count, socket_.read(piece));
    unparsed_.append(piece.begin(), piece.begin() + count);
    received_bytes_ += count;
    return {};
  }

  const client::Socket& socket_;
  const client::Deadline deadline_;
  std::string unparsed_;
  std::size_t received_bytes_ = 0;
  bool is_reusable_ = false;
};

}  // namespace

Result<PostReply> Poster::post(const SignatureHeaders& headers, std::string_view json) {
  const std::string request = fmt::format(
      "POST {} HTTP/1.1\r\nHost: {}\r\nUser-Agent: usher/{}\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\n{}: {}\r\n{}: {}\r\n{}: {}\r\n\r\n{}",
      receiver_.url.target, receiver_.url.authority, release_version(), json.size(), kIdHeader,
      headers.id, kTimestampHeader, headers.timestamp, kSignatureHeader, headers.signatures, json);
  const client::Deadline deadline = client::deadline_in(receiver_.timeout);

  // What arrives while nothing is asked, be it a close or a reply, is not about this message.
  if (idle_ && (idle_->has_buffered() || idle_->wait(false, client::Deadline::clock::now()))) {
    idle_.reset();
  }
  const bool reuses = idle_.has_value();
  Result<PostReply> reply = attempt(request, deadline);
  // A receiver may close an idle connection just as it is used, which is no reason to back off.
  if (reply || !reuses || client::Deadline::clock::now() >= deadline) return reply;
  return attempt(request, deadline);
}

Result<PostReply> Poster::attempt(std::string_view request, client::Deadline deadline) {
  USHER_TRY_LET(socket, idle_ ? *std::exchange(idle_, std::nullopt) : connect(deadline));
  PostExchange exchange(socket, deadline);
  Result<PostReply> reply = exchange.run(request);
  if (exchange.is_reusable()) idle_ = std::move(socket);
  return reply;
}

Result<client::Socket> Poster::connect(client::Deadline deadline) const {
  Result<client::Socket> socket = client::Socket::connect(receiver_.url.address, deadline);
  if (!socket || !receiver_.tls) return socket;
  const Result<void> secured =
      socket->start_tls(*receiver_.tls, receiver_.url.address.host, deadline);
  if (secured) return socket;
  // The socket's own advice is about the flags for Usher's server.
  if (secured.error().message.starts_with("it does not speak TLS")) {
    return Error{"it does not speak TLS: check the URL's scheme and port"};
  }
  return secured.error();
}

}  // namespace usher::webhooks
