#include "web/net/connection.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <memory>
#include <optional>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "web/net/streams.hpp"

namespace usher::web {
namespace {

namespace http = boost::beast::http;

// The status line and headers of a reply, those for other origins included.
std::string reply_head(const HttpRequest& request, const HttpReply& reply,
                       const WebSettings& settings, bool keeps_alive) {
  const std::string_view reason = http::obsolete_reason(static_cast<http::status>(reply.status));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\nDate: {:%a, %d %b %Y %H:%M:%S} GMT\r\n",
                                 reply.status, reason, fmt::gmtime(std::time(nullptr)));
  const auto add = [&](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  if (!reply.content_type.empty()) add("Content-Type", reply.content_type);
  if (reply.status != 204 && reply.status != 304 && reply.watch.empty()) {
    add("Content-Length", std::to_string(reply.body ? reply.body->size() : 0));
  }
  add("Connection", keeps_alive ? "keep-alive" : "close");
  // Even a layout is checked each time, since its id means another plan in another store.
  add("Cache-Control", reply.etag.empty() ? "no-store" : "no-cache");
  add("X-Content-Type-Options", "nosniff");
  for (const auto& [name, value] : reply.headers) add(name, value);

  if (!settings.cors_origins.empty()) add("Vary", "Origin");
  const auto allowed = std::ranges::find_if(settings.cors_origins, [&](const std::string& origin) {
    return origin == "*" || origin == request.header("origin");
  });
  if (allowed != settings.cors_origins.end()) {
    add("Access-Control-Allow-Origin", *allowed);
    add("Access-Control-Expose-Headers", "ETag, Retry-After");
  }
  return head + "\r\n";
}

constexpr std::uint32_t kLargestHeaderBytes = 16 << 10;
constexpr std::size_t kLargestBodyBytes = std::size_t{64} << 10;
// For plans and long lists of seats. Such a body is read only once its sender is known as an admin.
constexpr std::size_t kLargestUploadBytes = std::size_t{64} << 20;
constexpr std::size_t kReadBytes = 2048;
constexpr std::chrono::seconds kIdleTime{75};
// For an upload to arrive, or a reply to be taken.
constexpr std::chrono::seconds kTransferTime{60};
constexpr std::chrono::seconds kLingerTime{1};
// So many more than the limit are told why they are turned away.
constexpr std::size_t kRefusedConnections = 64;

class HttpConnection final : public OpenSocket,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  using OpenSocket::OpenSocket;

  void await_request(Duration timeout) {
    request_ = {};
    parser_.reset();
    if (input_.size() > 0) return read_header();
    enter(Phase::idle, timeout);
    socket_.async_read_some(input_.prepare(kReadBytes),
                            [self = shared_from_this()](NetError error, std::size_t bytes) {
                              self->input_.commit(bytes);
                              if (!error) self->read_header();
                            });
  }

  void send(HttpReply reply) {
    if (!reply.watch.empty() && request_.method == "GET") return become_stream(reply);
    // Behind a body that was not read there is no telling where the next request begins.
    keeps_alive_ = parser_ && parser_->is_done() && parser_->keep_alive() && !net_.is_stopping;
    head_ = reply_head(request_, reply, net_.settings, keeps_alive_);
    body_ = request_.method == "HEAD" ? nullptr : std::move(reply.body);
    write([](HttpConnection& self) {
      self.body_ = nullptr;
      self.keeps_alive_ ? self.await_request(kIdleTime) : self.hang_up();
    });
  }

  void check(SteadyClock::time_point now) override {
    if (net_.is_stopping)
      deadline_ = std::min(deadline_, phase_ == Phase::idle ? now : now + kLingerTime);
    if (phase_ == Phase::working || now < deadline_) return;
    if (phase_ != Phase::reading) return close();
    NetError error;
    error = socket_.cancel(error);
  }

 private:
  enum class Phase { idle, reading, working, writing };
  using Step = void (*)(HttpConnection&);

  void enter(Phase phase, Duration timeout) {
    phase_ = phase;
    deadline_ = SteadyClock::now() + timeout;
  }

  void read_header() {
    enter(Phase::reading, net_.settings.request_timeout);
    Parser& parser = parser_.emplace();
    parser.header_limit(kLargestHeaderBytes);
    parser.body_limit(kLargestUploadBytes);
    http::async_read_header(socket_, input_, parser,
                            [self = shared_from_this()](NetError error, std::size_t) {
                              error ? self->refuse(error) : self->take_header();
                            });
  }

  void take_header() {
    const auto& header = parser().get();
    request_ = {.method = header.method_string(), .target = header.target()};
    for (const auto& field : header) {
      for (char& letter : request_.headers.emplace_back(field.name_string(), field.value()).first) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
      }
    }
    // A proxy might take such a body to end somewhere else.
    const std::size_t codings = header.count(http::field::transfer_encoding);
    if (codings > 1 ||
        (codings == 1 && !is_keyword(request_.header("transfer-encoding"), "chunked"))) {
      parser_.reset();
      return send(Error{"the only Transfer-Encoding taken is chunked"});
    }
    request_.address = caller_address(ip_, request_.headers, net_.proxies);
    Result<Match, HttpReply> match = net_.dispatcher.match(request_);
    if (!match) return send(match.error());
    match_ = *std::move(match);

    const bool takes_uploads =
        match_.route->audience == Audience::staff && match_.route->role == msg::Role::admin;
    const bool is_large = parser().content_length().value_or(0) > kLargestBodyBytes;
    if (takes_uploads && (is_large || parser().chunked())) return admit_upload();
    if (is_large) return refuse(http::error::body_limit);
    parser().body_limit(kLargestBodyBytes);
    ask_for_body();
  }

  void admit_upload() {
    on_worker(
        [](HttpConnection& self) {
          return self.net_.dispatcher.admit(self.request_, *self.match_.route);
        },
        [](HttpConnection& self, HttpReply admitted) {
          if (admitted.status != 200) return self.send(std::move(admitted));
          self.enter(Phase::reading, kTransferTime);
          self.ask_for_body();
        });
  }

  void ask_for_body() {
    if (parser().is_done()) return dispatch();
    if (!boost::beast::iequals(request_.header("expect"), "100-continue")) return read_body();
    head_ = "HTTP/1.1 100 Continue\r\n\r\n";
    write([](HttpConnection& self) { self.read_body(); }, /*keeps_deadline=*/true);
  }

  void read_body() {
    http::async_read(socket_, input_, parser(),
                     [self = shared_from_this()](NetError error, std::size_t) {
                       error ? self->refuse(error) : self->dispatch();
                     });
  }

  void dispatch() {
    request_.body = std::move(parser().get().body());
    on_worker(
        [](HttpConnection& self) { return self.net_.dispatcher.serve(self.request_, self.match_); },
        [](HttpConnection& self, HttpReply reply) { self.send(std::move(reply)); });
  }

  // Meanwhile this thread touches nothing that `work` reads.
  void on_worker(HttpReply (*work)(HttpConnection&), void (*then)(HttpConnection&, HttpReply)) {
    phase_ = Phase::working;
    const auto too_late = SteadyClock::now() + net_.settings.engine.timeout;
    const bool is_queued =
        net_.workers.submit([self = shared_from_this(), work, then, too_late]() mutable {
          HttpReply reply = SteadyClock::now() < too_late
                                ? work(*self)
                                : busy("the request waited too long for its turn");
          // The last owner must be on the network thread.
          asio::io_context& io = self->net_.io;
          asio::post(io, [self = std::move(self), then, reply = std::move(reply)]() mutable {
            then(*self, std::move(reply));
          });
        });
    if (!is_queued) then(*this, busy("the gateway has all the requests that it can take"));
  }

  void refuse(NetError error) {
    parser_.reset();
    if (error == asio::error::operation_aborted) {
      send(HttpReply::problem(408, "timed_out", "the request did not arrive in time"));
    } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      send(HttpReply::problem(431, "too_large",
                              fmt::format("the header is over {} bytes", kLargestHeaderBytes)));
    } else if (error == http::error::body_limit) {
      send(HttpReply::problem(413, "too_large",
                              fmt::format("a body may have {} bytes, or {} on an admin's route",
                                          kLargestBodyBytes, kLargestUploadBytes)));
    } else if (error.category() == make_error_code(http::error::bad_method).category()) {
      send(Error{"this is not HTTP/1.1: " + error.message()});
    }
  }

  void write(Step then, bool keeps_deadline = false) {
    if (!keeps_deadline) enter(Phase::writing, kTransferTime);
    const std::array<asio::const_buffer, 2> buffers{
        asio::buffer(head_), body_ ? asio::buffer(*body_) : asio::const_buffer()};
    asio::async_write(socket_, buffers,
                      [self = shared_from_this(), then](NetError error, std::size_t) {
                        if (!error) then(*self);
                      });
  }

  // Closing with input unread would reset the connection, and the reply could be lost with it.
  void hang_up() {
    NetError error;
    error = socket_.shutdown(HttpSocket::shutdown_send, error);
    enter(Phase::writing, kLingerTime);
    input_.clear();
    discard_input();
  }

  void discard_input() {
    socket_.async_read_some(input_.prepare(kLargestHeaderBytes),
                            [self = shared_from_this()](NetError error, std::size_t) {
                              if (!error) self->discard_input();
                            });
  }

  void become_stream(const HttpReply& reply) {
    if (!net_.streams.has_room_for(reply.watch))
      return send(busy("too many showings are being watched"));
    net_.streams.add(net_, std::move(socket_), ip_, reply.watch,
                     reply_head(request_, reply, net_.settings, /*keeps_alive=*/false));
  }

  using Parser = http::request_parser<http::string_body>;
  Parser& parser() {
    USHER_CHECK(parser_.has_value());
    return *parser_;
  }

  Phase phase_ = Phase::idle;
  SteadyClock::time_point deadline_;
  boost::beast::flat_buffer input_{std::size_t{2} * kLargestHeaderBytes};
  std::optional<Parser> parser_;
  HttpRequest request_;
  Match match_;
  std::string head_;
  SharedText body_;
  bool keeps_alive_ = false;
};

}  // namespace

void serve_connection(NetContext& net, HttpSocket socket, const Ip& ip) {
  const auto connection = std::make_shared<HttpConnection>(net, std::move(socket), ip);
  const std::size_t from_there =
      is_within(ip, net.proxies) ? 0 : net.peer_counts[subscriber_of(ip)];
  const auto is_over = [&](std::size_t margin) {
    return net.peers.size() > net.settings.max_connections + margin ||
           from_there > net.settings.max_connections_per_address + margin;
  };
  if (!is_over(0)) {
    connection->await_request(net.settings.request_timeout);
  } else if (!is_over(kRefusedConnections)) {
    connection->send(
        HttpReply::problem(503, "too_many_connections", "too many connections are open"));
  }
}

}  // namespace usher::web
