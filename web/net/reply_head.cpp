#include "web/net/reply_head.hpp"

#include <algorithm>
#include <ctime>

#include <boost/beast/http/status.hpp>
#include <fmt/chrono.h>
#include <fmt/format.h>

namespace usher::web {
namespace {

std::string_view http_date() {
  thread_local std::time_t written_at = 0;
  thread_local std::string date;
  if (const std::time_t now = std::time(nullptr); now != written_at) {
    written_at = now;
    date = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(now));
  }
  return date;
}

}  // namespace

std::string reply_head(const HttpRequest& request, const HttpReply& reply,
                       const WebSettings& settings, BodyEnd end, bool keeps_alive) {
  namespace http = boost::beast::http;
  constexpr std::size_t kUsualBytes = 255;
  const std::string_view reason = http::obsolete_reason(static_cast<http::status>(reply.status));
  std::string head;
  head.reserve(kUsualBytes);
  head.append("HTTP/1.1 ")
      .append(std::to_string(reply.status))
      .append(" ")
      .append(reason)
      .append("\r\n");
  const auto add = [&](std::string_view name, std::string_view value) {
    head.append(name).append(": ").append(value).append("\r\n");
  };
  add("Date", http_date());
  if (!reply.content_type.empty()) add("Content-Type", reply.content_type);
  if (end == BodyEnd::by_last_chunk) add("Transfer-Encoding", "chunked");
  if (end == BodyEnd::by_length && reply.status != 204 && reply.status != 304) {
    add("Content-Length", std::to_string(reply.body ? reply.body->size() : 0));
  }
  head += keeps_alive ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
  // Even a layout is checked each time, since its id means another plan in another store.
  head += reply.etag.empty() ? "Cache-Control: no-store\r\n" : "Cache-Control: no-cache\r\n";
  head += "X-Content-Type-Options: nosniff\r\n";
  for (const auto& [name, value] : reply.headers) add(name, value);

  if (!settings.cors_origins.empty()) add("Vary", "Origin");
  const auto allowed = std::ranges::find_if(settings.cors_origins, [&](const std::string& origin) {
    return origin == "*" || origin == request.header("origin");
  });
  if (allowed != settings.cors_origins.end()) {
    add("Access-Control-Allow-Origin", *allowed);
    add("Access-Control-Expose-Headers", "ETag, Retry-After");
  }
  head += "\r\n";
  return head;
}

}  // namespace usher::web
