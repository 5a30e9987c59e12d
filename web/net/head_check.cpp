#include "web/net/head_check.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::web {
namespace {

// Of two values, a proxy might check one and the gateway use the other.
Result<void> check_single_fields(const RequestHeaders& headers) {
  static constexpr std::string_view kSingle[] = {"host", "authorization", "content-type",
                                                 "idempotency-key"};
  for (const std::string_view name : kSingle) {
    if (headers.count(name) > 1) return Error{fmt::format("give the header {} only once", name)};
  }
  return {};
}

Result<void> check_host(const RequestHeaders& headers, bool is_http_1_1) {
  const std::string_view host = headers.first("host");
  if (is_http_1_1 && host.empty() && headers.count("host") == 0) {
    return Error{"HTTP/1.1 needs the header Host"};
  }
  const auto is_of_an_authority = [](char letter) {
    constexpr std::string_view kSigns = ".:-_[]~%!$&'()*+,;=";
    return (letter >= '0' && letter <= '9') ||
           (to_lower(letter) >= 'a' && to_lower(letter) <= 'z') ||
           kSigns.find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(host, is_of_an_authority)) return {};
  return Error{"Host: give a host and any port, like tickets.example:7480"};
}

Result<void, HttpReply> check_transfer_codings(const RequestHeaders& headers, bool is_http_1_1) {
  if (headers.count("transfer-encoding") == 0) return {};
  if (!is_http_1_1) return Error{"HTTP/1.0 has no Transfer-Encoding: give Content-Length"};
  const std::string listed = headers.joined("transfer-encoding");
  const std::vector<std::string_view> codings = split(listed, ',');
  constexpr std::string_view kAdvice = "the only Transfer-Encoding taken is chunked";
  // Unless that comes last, and only there, nothing says where the body ends.
  const auto is_chunked = [](std::string_view coding) { return is_keyword(coding, "chunked"); };
  if (std::ranges::find_if(codings, is_chunked) != codings.end() - 1)
    return Error{std::string(kAdvice)};
  if (codings.size() > 1) return HttpReply::problem(501, "not_implemented", kAdvice);
  return {};
}

Result<void, HttpReply> check_content_codings(const RequestHeaders& headers) {
  const std::string listed = headers.joined("content-encoding");
  if (listed.empty() || is_keyword(listed, "identity")) return {};
  return HttpReply::problem(415, "unsupported_media_type", "send the body without Content-Encoding")
      .with("Accept-Encoding", "identity");
}

}  // namespace

Result<void, HttpReply> check_head(const HttpRequest& request, bool is_http_1_1) {
  USHER_TRY(check_single_fields(request.headers));
  USHER_TRY(check_host(request.headers, is_http_1_1));
  USHER_TRY(check_transfer_codings(request.headers, is_http_1_1));
  return check_content_codings(request.headers);
}

}  // namespace usher::web
