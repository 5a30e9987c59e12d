#include "stand_ins/http_loop.hpp"

#include <algorithm>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::stand_ins {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

// One connection, which lives as long as something is waited for on its behalf. Beast's own limits
// on a request hold: 8 KiB of header and 1 MiB of body.
class StandInConnection : public std::enable_shared_from_this<StandInConnection> {
 public:
  StandInConnection(tcp::socket socket, HttpLoop& loop, const HttpLoop::Responder& responder)
      : socket_(std::move(socket)), loop_(loop), responder_(responder) {}

  void read() {
    request_ = {};
    http::async_read(socket_, buffer_, request_,
                     [self = shared_from_this()](error_code fault, std::size_t) {
                       if (!fault) self->write(self->reply());
                     });
  }

 private:
  StandInReply reply() {
    StandInRequest request{.method = std::string(request_.method_string()),
                           .target = std::string(request_.target()),
                           .body = std::move(request_.body())};
    Result<api::RequestTarget> target = api::parse_target(request.target);
    if (!target) return {.status = 400, .body = target.error().message};
    request.segments = std::move(target->segments);
    for (const auto& field : request_) {
      request.headers.all.emplace_back(field.name_string(), field.value());
    }
    return responder_(request);
  }

  void write(StandInReply reply) {
    if (reply.silence) {
      loop_.after(*reply.silence, [self = shared_from_this()] {});
      return;
    }
    response_ = {};
    response_.result(reply.status);
    response_.keep_alive(request_.keep_alive());
    for (const auto& [name, value] : reply.headers.all) response_.set(name, value);
    if (reply.status != 204) response_.content_length(reply.body.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(reply.body);
    http::async_write(socket_, response_,
                      [self = shared_from_this()](error_code fault, std::size_t) {
                        if (!fault && self->response_.keep_alive()) self->read();
                      });
  }

  tcp::socket socket_;
  HttpLoop& loop_;
  const HttpLoop::Responder& responder_;
  boost::beast::flat_buffer buffer_;
  http::request<http::string_body> request_;
  http::response<http::string_body> response_;
};

class AsioHttpLoop final : public HttpLoop {
 public:
  error_code bind(const tcp::endpoint& endpoint) {
    try {
      acceptor_ = tcp::acceptor(io_, endpoint);
    } catch (const boost::system::system_error& error) {
      return error.code();
    }
    return {};
  }

  std::string url() const override {
    const tcp::endpoint bound = acceptor_.local_endpoint();
    return "http://" + to_string(client::Address{bound.address().to_string(), bound.port()});
  }

  void start(Responder responder) override {
    responder_ = std::move(responder);
    accept();
    thread_ = std::thread([this] { io_.run(); });
  }

  void stop() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  void after(Duration pause, std::function<void()> work) override {
    const auto timer = std::make_shared<asio::steady_timer>(io_, pause);
    timer->async_wait([timer, work = std::move(work)](error_code) { work(); });
  }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code fault, tcp::socket socket) {
      // Out of descriptors, most likely, which trying at once would not cure.
      if (fault) return after(Duration(100), [this] { accept(); });
      std::ignore = socket.set_option(tcp::no_delay(true), fault);
      std::make_shared<StandInConnection>(std::move(socket), *this, responder_)->read();
      accept();
    });
  }

  Responder responder_;
  asio::io_context io_;
  tcp::acceptor acceptor_{io_};
  std::thread thread_;
};

}  // namespace

bool StandInRequest::is(std::string_view route) const {
  const std::vector<std::string_view> parts = split(route, '/');
  return parts.front() == method &&
         std::equal(parts.begin() + 1, parts.end(), segments.begin(), segments.end(),
                    [](std::string_view part, const std::string& segment) {
                      return part == "*" || part == segment;
                    });
}

bool StandInRequest::has_content_type(std::string_view type) const {
  return split(headers["Content-Type"], ';').front() == type;
}

Result<api::UrlQuery> StandInRequest::form() const {
  USHER_TRY_LET(parsed, api::parse_target(method == "GET" ? target : "/?" + body));
  return std::move(parsed.query);
}

StandInReply StandInReply::json(unsigned status, const boost::json::object& fields) {
  return {status, {{{"Content-Type", "application/json"}}}, boost::json::serialize(fields)};
}

Result<std::unique_ptr<HttpLoop>> HttpLoop::listen(const client::Address& address) {
  if (!api::is_loopback_host(address.host)) {
    return Error{fmt::format(
        "cannot listen on {}: whoever reaches a stand-in can pay with it, so give a loopback "
        "address such as 127.0.0.1",
        to_string(address))};
  }
  const auto ip = asio::ip::make_address(address.host == "localhost" ? "127.0.0.1" : address.host);
  auto loop = std::make_unique<AsioHttpLoop>();
  if (const error_code fault = loop->bind({ip, address.port})) {
    return Error{fmt::format("cannot listen on {}: {}", to_string(address), fault.message())};
  }
  return std::unique_ptr<HttpLoop>(std::move(loop));
}

}  // namespace usher::stand_ins
