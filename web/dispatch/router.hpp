// Finds the route of a request.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "web/route.hpp"

namespace usher::web {

std::string_view method_of(const HttpRoute& route);
std::string_view path_of(const HttpRoute& route);
bool is_in_path(const HttpRoute& route, std::string_view field);

// Undoes percent-encoding, and refuses what is then not UTF-8.
Result<std::string> percent_decoded(std::string_view text);
// The decoded parts between the slashes of a path. An encoded slash stays within its part.
Result<std::vector<std::string>> path_parts(std::string_view path);

struct Match {
  // Null if none fits.
  const HttpRoute* route = nullptr;
  json::object path_arguments;
  // If none fits: the methods that the path does have, as in an Allow header.
  std::string other_methods;
};

// Immutable, and so thread-safe.
class RouteTable {
 public:
  explicit RouteTable(std::vector<HttpRoute> routes);

  Match match(std::string_view method, const std::vector<std::string>& parts) const;

 private:
  struct Entry {
    HttpRoute route;
    std::vector<std::string> pattern;
  };

  std::vector<Entry> entries_;
};

}  // namespace usher::web
