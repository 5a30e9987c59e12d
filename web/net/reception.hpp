// What is decided from a request's header alone, before its body is read or a worker is troubled.
#pragma once

#include <string_view>

#include "web/net/site.hpp"

namespace usher::web {

Request make_request(std::string_view method, std::string_view target);
void add_header(Request& request, std::string_view name, std::string_view value);

// The request's route, or else its whole reply: a page, a preflight or a refusal.
Result<Match, Reply> receive(Site& site, const Request& request, const Ip& caller);

}  // namespace usher::web
