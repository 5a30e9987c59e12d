// The one thread on which the stand-ins do all their work: it serves HTTP and runs timers.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "api/urls.hpp"
#include "webhooks/http_client.hpp"

namespace usher::stand_ins {

struct StandInRequest {
  // Like "POST /v1/refunds/*", where * is any one segment.
  bool is(std::string_view route) const;
  bool has_content_type(std::string_view type) const;
  // The query of a GET, or else the body read as a form.
  Result<api::UrlQuery> form() const;

  std::string method;
  // As it was sent.
  std::string target;
  std::vector<std::string> segments;
  webhooks::HttpHeaders headers;
  std::string body;
};

struct StandInReply {
  static StandInReply json(unsigned status, const boost::json::object& fields);

  unsigned status = 200;
  webhooks::HttpHeaders headers;
  std::string body;
  // If set, nothing is sent, and the connection is dropped after so long.
  std::optional<Duration> silence;
};

class HttpLoop {
 public:
  using Responder = std::function<StandInReply(const StandInRequest&)>;

  // Refuses any address but a loopback one.
  static Result<std::unique_ptr<HttpLoop>> listen(const client::Address& address);
  virtual ~HttpLoop() = default;

  virtual std::string url() const = 0;
  virtual void start(Responder responder) = 0;
  // Nothing runs once this has returned.
  virtual void stop() = 0;
  // Any thread may call it.
  virtual void after(Duration pause, std::function<void()> work) = 0;
};

}  // namespace usher::stand_ins
