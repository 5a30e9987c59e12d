// HTTP requests and replies as plain values, so that routes need no Beast, with ETags and
// compression. A reply's copies share its body, which never changes, so any thread may have one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/endpoint.hpp"
#include "web/auth/ip.hpp"
#include "web/request_headers.hpp"

namespace usher::web {

namespace json = boost::json;

// Of a reply, by name and value.
using Headers = std::vector<std::pair<std::string, std::string>>;

// Bytes that many replies may send.
using SharedText = std::shared_ptr<const std::string>;

struct HttpRequest {
  std::string method;
  // The path and query, as they were sent.
  std::string target;
  RequestHeaders headers;
  std::string body;
  // The caller's IP address: the peer's, or the one that a trusted proxy gave.
  Ip address{};

  // The first of that lower-case name, or empty.
  std::string_view header(std::string_view name) const { return headers.first(name); }
  // Whether a header such as Accept takes that lower-case choice, or rules it out with q=0. None if
  // it does not name it.
  std::optional<bool> accepts(std::string_view name, std::string_view choice) const;
  // For the next request on its connection.
  void clear();
};

// Whether the text is that lower-case word, which HTTP lets callers write in either case.
bool is_keyword(std::string_view text, std::string_view word);

// The implicit constructors serve USHER_TRY. All but the first two make problem documents.
struct HttpReply {
  HttpReply() = default;
  // Adds "status": "ok", as the command line does.
  HttpReply(const json::object& object);
  HttpReply(const api::Response& response);
  HttpReply(const api::Problem& cause);
  HttpReply(const client::Failure& failure);
  // 400 invalid_request.
  HttpReply(const Error& error);

  static HttpReply content(std::string_view type, std::string bytes);
  // RFC 9457. `code` is one of Usher's status names, or one of those in docs/reference/http.md.
  static HttpReply problem(int status, std::string_view code, std::string_view detail,
                           const json::object& facts = {});

  // Returns the reply with one more header.
  HttpReply with(std::string name, std::string value) &&;

  int status = 200;
  std::string content_type;
  Headers headers;
  SharedText body;
  // The body in gzip, if that is at hand.
  SharedText compressed;
  // With its quotes. A successful GET that has none is given the hash of its body.
  std::string etag;
  // If set, there is no body, and the connection goes on as a stream of this showing's seats.
  std::string watch;
  // With 504: the fields that make it safe to send the request again.
  json::object resend_with;
};

// 503: nothing was done, for this reason.
HttpReply busy(std::string_view detail);
// 403: the caller is known, and may not do this.
HttpReply forbidden(std::string_view detail);

// Works out the ETag and the compressed body once, for a reply that will be sent many times.
HttpReply prepared(HttpReply reply);

// For a successful GET that anyone may see: answers 304 if the caller has the body already, and
// compresses it if the caller can take that.
HttpReply negotiated(const HttpRequest& request, HttpReply reply);

}  // namespace usher::web
