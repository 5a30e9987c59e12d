// The only file of the server that knows Asio and Beast.
#include "server/metrics/metrics_endpoint.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>

namespace usher::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

// One connection, from its request to its end.
class HttpExchange final : public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(tcp::socket socket, const MetricsSettings& settings,
               const MetricsEndpoint::Sources& sources)
      : socket_(std::move(socket)), settings_(settings), sources_(sources) {}

  void begin() {
    limit_time();
    parser_.header_limit(settings_.header_bytes);
    http::async_read_header(
        socket_, input_, parser_,
        [self = shared_from_this()](error_code error, std::size_t) { self->route(error); });
  }

  bool is_open() const { return socket_.is_open(); }

  void close() {
    error_code ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value)
    timer_.cancel();
  }

 private:
  void limit_time() {
    timer_.expires_after(settings_.client_time);
    timer_.async_wait([self = shared_from_this()](error_code error) {
      if (!error) self->close();
    });
  }

  void route(error_code error) {
    if (!is_open() || error == http::error::end_of_stream) {
      close();
    } else if (error == http::error::header_limit) {
      respond(http::status::request_header_fields_too_large,
              fmt::format("the header has more than {} bytes\n", settings_.header_bytes));
    } else if (error) {
      respond(http::status::bad_request, "this port serves /metrics and /healthz over HTTP\n");
    } else {
      const std::string_view target = parser_.get().target();
      serve(parser_.get().method(), target.substr(0, target.find('?')));
    }
  }

  void serve(http::verb method, std::string_view path) {
    if (path != "/metrics" && path != "/healthz") {
      respond(http::status::not_found, "there are only /metrics and /healthz\n");
    } else if (method != http::verb::get && method != http::verb::head) {
      response_.set(http::field::allow, "GET, HEAD");
      respond(http::status::method_not_allowed, "use GET or HEAD\n");
    } else if (path == "/metrics") {
      respond(http::status::ok, sources_.metrics(), "text/plain; version=0.0.4; charset=utf-8");
    } else {
      check_.emplace(sources_.begin_check());
      await_check(std::chrono::microseconds(250));
    }
  }

  // Looking now and then spares the stages the job of waking this thread.
  void await_check(std::chrono::microseconds pause) {
    constexpr std::chrono::microseconds kLongestPause = std::chrono::milliseconds(16);
    if (const auto verdict = check_->poll()) {
      respond(*verdict ? http::status::ok : http::status::service_unavailable,
              *verdict ? "ok\n" : verdict->error().message + "\n");
      return;
    }
    timer_.expires_after(pause);
    timer_.async_wait([self = shared_from_this(), pause, kLongestPause](error_code) {
      if (self->is_open()) self->await_check(std::min(2 * pause, kLongestPause));
    });
  }

  void respond(http::status status, std::string body,
               const char* type = "text/plain; charset=utf-8") {
    response_.result(status);
    response_.set(http::field::content_type, type);
    response_.set(http::field::cache_control, "no-store");
    response_.keep_alive(false);
    response_.content_length(body.size());
    if (parser_.get().method() != http::verb::head) response_.body() = std::move(body);
    limit_time();
    http::async_write(socket_, response_, [self = shared_from_this()](error_code error, size_t) {
      // NOLINTNEXTLINE(bugprone-unused-return-value): it repeats `error`
      if (!error) self->socket_.shutdown(tcp::socket::shutdown_send, error);
      self->linger(error);
    });
  }

  // Closing with input unread would reset the connection, and could destroy the response.
  void linger(error_code error) {
    if (error) {
      close();
      return;
    }
    socket_.async_read_some(
        asio::buffer(discarded_),
        [self = shared_from_this()](error_code failure, std::size_t) { self->linger(failure); });
  }

  tcp::socket socket_;
  const MetricsSettings& settings_;
  const MetricsEndpoint::Sources& sources_;
  asio::steady_timer timer_{socket_.get_executor()};
  boost::beast::flat_buffer input_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
  std::optional<HealthCheck> check_;
  std::array<char, 4096> discarded_{};
};

class BeastEndpoint final : public MetricsEndpoint {
 public:
  // Throws what Asio throws.
  explicit BeastEndpoint(MetricsSettings settings) : settings_(std::move(settings)) {
    const auto found = tcp::resolver(io_).resolve(settings_.host, std::to_string(settings_.port));
    // As with --listen, a name that has both kinds of address means the IPv4 one.
    const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
      return entry.endpoint().address().is_v4();
    });
    acceptor_ = tcp::acceptor(io_, v4 == found.end() ? *found.begin() : *v4);
    bound_ = acceptor_.local_endpoint();
  }

  ~BeastEndpoint() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  void start(Sources sources, const Cpus& cpus) override {
    sources_ = std::move(sources);
    thread_ = std::thread([this, cpus] {
      settle_thread("usher-metrics", cpus);
      accept();
      io_.run();
    });
  }

  std::string address() const override { return (std::ostringstream() << bound_).str(); }
  std::uint16_t port() const override { return bound_.port(); }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) admit(std::move(socket));
      // After an error, most likely there are no descriptors left, and trying at once would spin.
      pause_.expires_after(std::chrono::milliseconds(error ? 250 : 0));
      pause_.async_wait([this](error_code) { accept(); });
    });
  }

  // The oldest connection makes way, so that idle ones cannot keep a health check out.
  void admit(tcp::socket socket) {
    std::erase_if(exchanges_, [](const auto& exchange) { return !exchange->is_open(); });
    if (exchanges_.size() >= settings_.connections) exchanges_.front()->close();
    exchanges_.push_back(std::make_shared<HttpExchange>(std::move(socket), settings_, sources_));
    exchanges_.back()->begin();
  }

  const MetricsSettings settings_;
  Sources sources_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  asio::steady_timer pause_{io_};
  tcp::endpoint bound_;
  // Oldest first.
  std::vector<std::shared_ptr<HttpExchange>> exchanges_;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::listen(const MetricsSettings& settings) {
  USHER_CHECK(settings.connections > 0);
  try {
    return std::unique_ptr<MetricsEndpoint>(std::make_unique<BeastEndpoint>(settings));
  } catch (const boost::system::system_error& error) {
    return Error{fmt::format(
        "cannot serve metrics at {}:{}: {}; give --metrics a free port on an address of this "
        "machine, such as 127.0.0.1:7401",
        settings.host, settings.port, error.code().message())};
  }
}

}  // namespace usher::server
