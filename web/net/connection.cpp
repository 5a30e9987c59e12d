#include "web/net/connection.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <fmt/format.h>

#include "web/net/head_check.hpp"
#include "web/net/reply_head.hpp"
#include "web/net/request_parser.hpp"
#include "web/net/streams.hpp"

namespace usher::web {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t kLargestHeaderBytes = 16 << 10;
constexpr std::size_t kLargestBodyBytes = std::size_t{64} << 10;
// For plans and long lists of seats. Such a body is read only once its sender is known as an admin.
constexpr std::size_t kLargestUploadBytes = std::size_t{64} << 20;
constexpr std::size_t kReadBytes = 2048;
constexpr std::chrono::seconds kIdleTime{75};
// For an upload to arrive, or a reply to be taken.
constexpr std::chrono::seconds kTransferTime{60};
constexpr std::chrono::seconds kLingerTime{1};
// So many sockets that are turned away wait for their callers to hang up first.
constexpr std::size_t kLingeringRefusals = 64;

HttpReply too_many_connections() {
  return HttpReply::problem(503, "too_many_connections", "too many connections are open");
}

class HttpConnection final : public OpenSocket,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(NetThread& net, HttpSocket socket, OpenConnections::Place place, const Ip& ip)
      : OpenSocket(net, std::move(socket), std::move(place)), ip_(ip), is_refused_(!place_) {
    if (is_refused_) ++net_.refused_peers;
  }
  ~HttpConnection() override {
    if (is_refused_) --net_.refused_peers;
  }

  void start() {
    if (!is_refused_) return await_request(settings().request_timeout);
    begin_entry();
    send(too_many_connections());
  }

  void check(SteadyClock::time_point now) override {
    if (net_.is_stopping)
      deadline_ = std::min(deadline_, phase_ == Phase::idle ? now : now + kLingerTime);
    // Slow readers must not keep large replies from everybody else for long.
    if (phase_ == Phase::writing && body_ && net_.shared.unsent.is_tight())
      deadline_ = std::min(deadline_, now + 2 * settings().request_timeout);
    if (phase_ == Phase::working || now < deadline_) return;
    if (phase_ != Phase::reading) return close();
    NetError error;
    error = socket_.cancel(error);
  }

 private:
  enum class Phase { idle, reading, working, writing };

  const WebSettings& settings() const { return net_.shared.settings; }

  void enter(Phase phase, Duration timeout) {
    phase_ = phase;
    deadline_ = SteadyClock::now() + timeout;
  }

  void begin_entry() {
    if (!settings().access_log) return;
    entry_ = {.begun_at = SteadyClock::now()};
    // Until the header has been read.
    request_.address = ip_;
  }

  void log_entry() {
    if (settings().access_log)
      settings().access_log->add(request_.address, request_.method, entry_);
  }

  void await_request(Duration timeout) {
    parser_.reset();
    request_.clear();
    match_ = {};
    enter(Phase::idle, timeout);
    await_first_line();
  }

  void await_first_line() {
    // Some clients send an empty line after a body, which RFC 9112 asks servers to ignore.
    input_.consume(unparsed().find_first_not_of("\r\n"));
    if (input_.size() > 0) return begin_request();
    socket_.async_read_some(input_.prepare(kReadBytes),
                            [self = shared_from_this()](NetError error, std::size_t bytes) {
                              self->input_.commit(bytes);
                              if (!error) self->await_first_line();
                            });
  }

  std::string_view unparsed() const {
    return {static_cast<const char*>(input_.data().data()), input_.size()};
  }

  void begin_request() {
    begin_entry();
    enter(Phase::reading, settings().request_timeout);
    RequestParser& fresh = parser_.emplace(request_);
    fresh.header_limit(kLargestHeaderBytes);
    fresh.body_limit(kLargestUploadBytes);
    parse();
  }

  // As far as the end of the header, or after that to the end of the body.
  void parse() {
    const bool is_in_header = !parser().is_header_done();
    while (input_.size() > 0) {
      NetError error;
      input_.consume(parser().put(input_.data(), error));
      if (error == http::error::need_more) break;
      if (error) return refuse(error);
      if (is_in_header && parser().is_header_done()) return take_header();
      if (parser().is_done()) return dispatch();
    }
    const std::size_t room = input_.max_size() - input_.size();
    if (room == 0) return refuse(http::error::buffer_overflow);
    const bool is_long = request_.body.size() >= kReadBytes;
    socket_.async_read_some(input_.prepare(is_long ? room : std::min(room, kReadBytes)),
                            [self = shared_from_this()](NetError error, std::size_t bytes) {
                              self->input_.commit(bytes);
                              if (error == asio::error::eof) error = http::error::partial_message;
                              error ? self->refuse(error) : self->parse();
                            });
  }

  void take_header() {
    if (const auto checked = check_head(request_, parser().is_http_1_1()); !checked) {
      parser_.reset();
      return send(checked.error());
    }
    request_.address =
        caller_address(ip_, request_.headers.joined("x-forwarded-for"), net_.shared.proxies);
    Result<Match, HttpReply> match = net_.shared.dispatcher.match(request_, entry_);
    if (!match) return send(match.error());
    match_ = *std::move(match);

    const bool takes_uploads =
        match_.route->audience == Audience::staff && match_.route->role == msg::Role::admin;
    const bool is_large = parser().content_length().value_or(0) > kLargestBodyBytes;
    if (takes_uploads && (is_large || parser().chunked()))
      return on_fiber(&HttpConnection::admit_upload);
    if (is_large) return refuse(http::error::body_limit);
    parser().body_limit(kLargestBodyBytes);
    ask_for_body();
  }

  void admit_upload() {
    HttpReply admitted =
        net_.shared.dispatcher.admit(request_, *match_.route, net_.engines, entry_);
    if (admitted.status != 200) return send(std::move(admitted));
    enter(Phase::reading, kTransferTime);
    // The request's place is free again by then.
    asio::post(net_.io, [self = shared_from_this()] { self->ask_for_body(); });
  }

  void ask_for_body() {
    if (parser().is_done()) return dispatch();
    if (!parser().is_http_1_1() || !is_keyword(request_.header("expect"), "100-continue"))
      return parse();
    head_ = "HTTP/1.1 100 Continue\r\n\r\n";
    write([](HttpConnection& self, NetError error) {
      if (!error) self.parse();
    });
  }

  void dispatch() {
    if (net_.shared.connections.drops_watchers() &&
        match_.route->id != api::endpoints::kStream.id) {
      net_.streams->make_room();
    }
    on_fiber(&HttpConnection::serve);
  }

  void serve() {
    const auto send_part = [this](std::string part) {
      return send_part_from_worker(std::move(part));
    };
    HttpReply reply =
        net_.shared.dispatcher.serve(request_, match_, net_.engines, send_part, entry_);
    if (!parts_end_) return send(std::move(reply));
    // Without its last chunk, the reader knows that the reply broke off.
    entry_.status = reply.status;
    if (reply.status != 200) {
      log_entry();
      return close();
    }
    add_part(*reply.body);
    if (parts_end_ == BodyEnd::by_last_chunk) head_ += "0\r\n\r\n";
    parts_end_.reset();
    write_last();
  }

  // Meanwhile this thread touches nothing that the step or its worker reads.
  void on_fiber(void (HttpConnection::*step)()) {
    if (!net_.shared.requests.enter(match_.priority)) {
      return send(busy("the gateway has all the requests that it can take"));
    }
    phase_ = Phase::working;
    net_.fibers.start([self = shared_from_this(), step] {
      (*self.*step)();
      self->net_.shared.requests.leave();
    });
  }

  void refuse(NetError error) {
    parser_.reset();
    if (error == asio::error::operation_aborted) {
      send(HttpReply::problem(408, "timed_out", "the request did not arrive in time"));
    } else if (error == http::error::header_limit && request_.method.empty() &&
               unparsed().find('\n') >= kLargestHeaderBytes) {
      send(HttpReply::problem(414, "too_large",
                              fmt::format("the address is over {} bytes", kLargestHeaderBytes)));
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

  bool may_keep_alive() const {
    if (match_.priority == Priority::browsing && net_.shared.connections.closes_after_browsing()) {
      return false;
    }
    // Behind a body that was not read there is no telling where the next request begins.
    return parser_ && parser_->is_done() && parser_->keep_alive() && !net_.is_stopping;
  }

  void send(HttpReply reply) {
    if (reply.status == 429 || reply.status >= 500)
      reply = kept_retrying(request_, std::move(reply));
    entry_.status = reply.status;
    const bool is_stream = !reply.watch.empty();
    if (is_stream && request_.method == "GET") return become_stream(reply);
    keeps_alive_ = may_keep_alive();
    head_ = reply_head(request_, reply, settings(),
                       is_stream ? BodyEnd::by_closing : BodyEnd::by_length, keeps_alive_);
    body_ = request_.method == "HEAD" ? nullptr : std::move(reply.body);
    write_last();
  }

  void write_last() {
    enter(Phase::writing, kTransferTime);
    write([](HttpConnection& self, NetError error) {
      self.log_entry();
      if (!error) self.keeps_alive_ ? self.await_request(kIdleTime) : self.hang_up();
    });
  }

  // The one member for another thread. The request's fiber keeps the connection alive meanwhile.
  bool send_part_from_worker(std::string part) {
    const auto is_sent = std::make_shared<std::promise<bool>>();
    std::future<bool> outcome = is_sent->get_future();
    asio::post(net_.io, [this, is_sent, part = std::move(part)] {
      add_part(part);
      enter(Phase::writing, kTransferTime);
      write([is_sent](HttpConnection& self, NetError error) {
        self.phase_ = Phase::working;
        is_sent->set_value(!error && self.request_.method != "HEAD");
      });
    });
    return outcome.get();
  }

  void add_part(const std::string& part) {
    if (!parts_end_) {
      const bool is_chunked = parser().is_http_1_1();
      parts_end_ = is_chunked ? BodyEnd::by_last_chunk : BodyEnd::by_closing;
      keeps_alive_ = is_chunked && may_keep_alive() && request_.method != "HEAD";
      head_ = reply_head(request_, HttpReply::content("application/json", {}), settings(),
                         *parts_end_, keeps_alive_);
    }
    if (request_.method == "HEAD") return;
    head_ +=
        parts_end_ == BodyEnd::by_closing ? part : fmt::format("{:x}\r\n{}\r\n", part.size(), part);
  }

  // Sends the head and the body, and lets go of both.
  template <class Then>
  void write(Then then) {
    const std::array<asio::const_buffer, 2> buffers{
        asio::buffer(head_), body_ ? asio::buffer(*body_) : asio::const_buffer()};
    asio::async_write(
        socket_, buffers,
        [self = shared_from_this(), then = std::move(then)](NetError error, std::size_t bytes) {
          self->entry_.bytes += bytes;
          std::string().swap(self->head_);
          self->body_ = nullptr;
          then(*self, error);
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
    socket_.async_read_some(input_.prepare(kReadBytes),
                            [self = shared_from_this()](NetError error, std::size_t) {
                              if (!error) self->discard_input();
                            });
  }

  void become_stream(const HttpReply& reply) {
    const bool is_crowded = net_.shared.connections.refuses_watchers();
    if (is_crowded || !net_.shared.feed.join(reply.watch)) {
      // So that the connection is not kept.
      parser_.reset();
      return send(busy(is_crowded ? "too many connections are open for another watcher"
                                  : "too many showings are being watched"));
    }
    std::string head =
        reply_head(request_, reply, settings(), BodyEnd::by_closing, /*keeps_alive=*/false);
    // Now, since a stream may last for hours.
    entry_.bytes = head.size();
    log_entry();
    net_.streams->add(std::move(socket_), std::move(place_), reply.watch, std::move(head));
  }

  RequestParser& parser() {
    USHER_CHECK(parser_.has_value());
    return *parser_;
  }

  const Ip ip_;
  const bool is_refused_;
  Phase phase_ = Phase::idle;
  SteadyClock::time_point deadline_;
  boost::beast::flat_buffer input_{std::size_t{2} * kLargestHeaderBytes};
  HttpRequest request_;
  std::optional<RequestParser> parser_;
  Match match_;
  AccessEntry entry_;
  std::string head_;
  SharedText body_;
  bool keeps_alive_ = false;
  // Set while a reply is being sent in parts.
  std::optional<BodyEnd> parts_end_;
};

// Without waiting for the request. The reply fits a new socket's buffer.
void refuse_at_once(HttpSocket socket, const Ip& ip, const WebSettings& settings) {
  const HttpReply reply = too_many_connections();
  AccessEntry entry{.begun_at = SteadyClock::now(), .status = reply.status};
  const std::string text =
      reply_head({}, reply, settings, BodyEnd::by_length, /*keeps_alive=*/false) + *reply.body;
  std::array<char, kLargestHeaderBytes> unread{};
  NetError error;
  error = socket.non_blocking(true, error);
  entry.bytes = socket.write_some(asio::buffer(text), error);
  socket.read_some(asio::buffer(unread), error);
  if (settings.access_log) settings.access_log->add(ip, {}, entry);
}

}  // namespace

void serve_connection(NetThread& net, HttpSocket socket, OpenConnections::Place place,
                      const Ip& ip) {
  if (net.is_stopping) return;
  if (!place && net.refused_peers >= kLingeringRefusals) {
    return refuse_at_once(std::move(socket), ip, net.shared.settings);
  }
  std::make_shared<HttpConnection>(net, std::move(socket), std::move(place), ip)->start();
}

}  // namespace usher::web
