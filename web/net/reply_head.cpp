#include "web/net/reply_head.hpp"

#include <algorithm>
#include <ctime>

#include <boost/beast/http/status.hpp>
#include <fmt/chrono.h>
#include <fmt/format.h>

namespace usher::web {

std::string reply_head(const HttpRequest& request, const HttpReply& reply,
                       const WebSettings& settings, bool keeps_alive) {
  namespace http = boost::beast::http;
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

HttpReply preflight_reply() {
  HttpReply reply;
  reply.status = 204;
  reply.headers = {{"Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"},
                   {"Access-Control-Allow-Headers",
                    "Authorization, Content-Type, Idempotency-Key, If-None-Match"},
                   {"Access-Control-Max-Age", "7200"}};
  return reply;
}

}  // namespace usher::web
