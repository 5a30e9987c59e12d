// URLs, read by Boost.URL, which stays out of this header. Results own their text. Thread-safe.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "client/cpp/transport/address.hpp"

namespace usher::api {

// Names and values in the order given, decoded, with a space for each +.
using UrlQuery = std::vector<std::pair<std::string, std::string>>;

// What an HTTP request asks for, in UTF-8.
struct RequestTarget {
  // The decoded parts between slashes, and none for "/". An encoded slash stays within its part.
  std::vector<std::string> segments;
  // A bad query is an error only to those who read it: a page is served whatever follows its path.
  Result<UrlQuery> query = UrlQuery();
};
// Takes a path and query, or a whole http:// or https:// URL, whose host is ignored.
Result<RequestTarget> parse_target(std::string_view text);

// Where to send a request. Every part is safe to put in one as it stands.
struct HttpUrl {
  bool is_https = false;
  client::Address address;
  // The host and any port, as written.
  std::string authority;
  // The path and query. They may hold a secret, so they are never logged.
  std::string target;
};
// Takes http:// and https:// only. Errors do not quote the text.
Result<HttpUrl> parse_url(std::string_view text);

// An http:// or https:// origin as browsers write it: in lower case, and without the usual port. It
// is safe to put in a content security policy.
Result<std::string> parse_origin(std::string_view text);

// Whether it is "localhost" or a loopback address. No name is looked up.
bool is_loopback_host(const std::string& host);

}  // namespace usher::api
