#include "api/urls.hpp"

#include <algorithm>

#include <arpa/inet.h>
#include <boost/url/encode.hpp>
#include <boost/url/grammar/ci_string.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text.hpp"

namespace usher::api {
namespace {

namespace urls = boost::urls;

// Browsers and curl send brackets, | and UTF-8 as they are. RFC 3986 forbids that, and Boost.URL
// holds to it, so they are encoded first. Only a stray % can then fail.
Result<urls::url_view> parse_path_and_query(std::string_view text, std::string& buffer) {
  constexpr urls::grammar::lut_chars kLegal = urls::pchars + urls::grammar::lut_chars("/?%");
  buffer.clear();
  for (const char& byte : text) {
    if (kLegal(byte)) {
      buffer += byte;
    } else {
      buffer += urls::encode({&byte, 1}, urls::pchars);
    }
  }
  if (const auto url = urls::parse_origin_form(buffer)) return *url;
  return Error{"a % in the address must be followed by two hexadecimal digits"};
}

// As the paths of a sale have: words, ids and slashes, and no query.
bool has_nothing_to_decode(std::string_view path) {
  constexpr urls::grammar::lut_chars kPlain =
      "/-_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  return path.size() > 1 && path[1] != '/' && std::ranges::all_of(path, kPlain);
}

Error address_not_utf8() { return {"the address is not UTF-8"}; }

Result<UrlQuery> decoded_query(const urls::url_view& url) {
  UrlQuery query;
  for (urls::param param : url.params(urls::encoding_opts(/*space_as_plus_=*/true))) {
    if (!is_utf8(param.key) || !is_utf8(param.value)) return address_not_utf8();
    if (param.key.empty() && !param.has_value) continue;
    query.emplace_back(std::move(param.key), std::move(param.value));
  }
  return query;
}

// Proxies may send a whole URL, and RFC 9112 has every server take one.
Result<std::string> path_and_query_of(std::string_view url) {
  const std::size_t colon = url.find("://");
  const std::string_view scheme = url.substr(0, colon);
  const auto is = [&](std::string_view name) { return urls::grammar::ci_is_equal(scheme, name); };
  if (colon == std::string_view::npos || !(is("http") || is("https"))) {
    return Error{"the path must begin with /"};
  }
  url.remove_prefix(colon + 3);
  const std::string_view authority = url.substr(0, url.find_first_of("/?"));
  if (authority.empty() || authority.find('@') != std::string_view::npos) {
    return Error{"the address must have a host, and no user"};
  }
  url.remove_prefix(authority.size());
  return fmt::format("{}{}", url.starts_with('/') ? "" : "/", url);
}

}  // namespace

Result<RequestTarget> parse_target(std::string_view text) {
  if (!text.starts_with('/')) {
    USHER_TRY_LET(path, path_and_query_of(text));
    return parse_target(path);
  }
  if (has_nothing_to_decode(text)) {
    const std::vector<std::string_view> segments = split(text.substr(1), '/');
    return RequestTarget{.segments = {segments.begin(), segments.end()}, .query = UrlQuery()};
  }
  std::string buffer;
  Result<urls::url_view> url = parse_path_and_query(text, buffer);
  RequestTarget target{.query = url ? decoded_query(*url) : url.error()};
  if (!url) url = parse_path_and_query(text.substr(0, text.find('?')), buffer);
  USHER_TRY(url);
  for (std::string segment : url->segments()) target.segments.push_back(std::move(segment));
  if (!std::ranges::all_of(target.segments, is_utf8)) return address_not_utf8();
  return target;
}

Result<HttpUrl> parse_url(std::string_view text) {
  const Error wrong{"write the URL like https://shop.example/hooks or http://127.0.0.1:8000/hooks"};
  const bool is_https = text.starts_with("https://");
  if (!is_https && !text.starts_with("http://")) return wrong;
  if (!std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    return Error{"the URL has a space or a character beyond ASCII: percent-encode it"};
  }
  // Brackets mean something in a host, so only what follows the host is read leniently.
  text = text.substr(0, text.find('#'));
  const std::string_view origin = text.substr(0, text.find_first_of("/?", text.find("//") + 2));
  const auto url = urls::parse_uri(origin);
  if (!url || url->encoded_host().empty()) return wrong;
  // The parser takes what follows an address, as in 127.0.0.1.example, for a path.
  if (!url->encoded_path().empty()) return Error{"a host's name cannot begin with an IP address"};
  if (url->has_userinfo()) {
    return Error{"leave the user and password out of the URL: the signature shows who sends"};
  }
  const std::uint16_t usual_port = is_https ? 443 : 80;
  const std::uint16_t port =
      url->has_port() ? parse_number<std::uint16_t>(url->port()).value_or(0) : usual_port;
  if (port == 0) return wrong;
  std::string rest(text.substr(origin.size()));
  if (!rest.starts_with('/')) rest.insert(0, "/");
  HttpUrl parsed{is_https, {url->host_address(), port}, std::string(url->authority().buffer())};
  USHER_TRY(parse_path_and_query(rest, parsed.target));
  return parsed;
}

Result<std::string> parse_origin(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](char letter) { return urls::grammar::to_lower(letter); });
  const Result<HttpUrl> url = parse_url(lower);
  // A URL's host may also have * ; , and quotes, which mean something in a policy.
  constexpr urls::grammar::lut_chars kOfPolicies = ".-:0123456789abcdefghijklmnopqrstuvwxyz";
  if (!url || url->target != "/" || !std::ranges::all_of(url->authority, kOfPolicies)) {
    return Error{fmt::format(
        "'{}' is not an origin like https://shop.example, with no path and no *", text)};
  }
  const std::string origin = (url->is_https ? "https://" : "http://") + url->address.host;
  const bool is_usual_port = url->address.port == (url->is_https ? 443 : 80);
  return is_usual_port ? origin : fmt::format("{}:{}", origin, url->address.port);
}

bool is_loopback_host(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  if (::inet_pton(AF_INET, host.c_str(), &four) == 1)
    return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  if (::inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return host == "localhost";
}

}  // namespace usher::api
