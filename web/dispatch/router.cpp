#include "web/dispatch/router.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text.hpp"

namespace usher::web {

std::string_view method_of(const HttpRoute& route) { return split(route.route, ' ').front(); }
std::string_view path_of(const HttpRoute& route) { return split(route.route, ' ').back(); }

bool is_in_path(const HttpRoute& route, std::string_view field) {
  return route.route.find(fmt::format("{{{}}}", field)) != std::string::npos;
}

Result<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const char* digits = text.data() + at + 1;
      if (text.size() - at < 3 || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        return Error{"a % in the address must be followed by two hexadecimal digits"};
      }
      at += 2;
    }
    decoded.push_back(static_cast<char>(byte));
  }
  if (!is_utf8(decoded)) return Error{"the address is not UTF-8"};
  return decoded;
}

Result<std::vector<std::string>> path_parts(std::string_view path) {
  if (!path.starts_with('/')) return Error{"the path must begin with /"};
  std::vector<std::string> parts;
  for (const std::string_view part : split(path.substr(1), '/')) {
    Result<std::string> decoded = percent_decoded(part);
    USHER_TRY(decoded);
    parts.push_back(*std::move(decoded));
  }
  return parts;
}

RouteTable::RouteTable(std::vector<HttpRoute> routes) {
  for (HttpRoute& route : routes) {
    std::vector<std::string> pattern = *path_parts(path_of(route));
    entries_.push_back({std::move(route), std::move(pattern)});
  }
}

Match RouteTable::match(std::string_view method, const std::vector<std::string>& parts) const {
  const auto fits = [](const std::string& wanted, const std::string& part) {
    return wanted.starts_with('{') ? !part.empty() : wanted == part;
  };
  Match match;
  for (const auto& [route, pattern] : entries_) {
    if (!std::ranges::equal(pattern, parts, fits)) continue;
    if (method_of(route) != method) {
      if (!match.other_methods.empty()) match.other_methods += ", ";
      match.other_methods += method_of(route);
      continue;
    }
    match.route = &route;
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const std::string_view wanted = pattern[at];
      if (wanted.starts_with('{'))
        match.path_arguments[wanted.substr(1, wanted.size() - 2)] = parts[at];
    }
    break;
  }
  return match;
}

}  // namespace usher::web
