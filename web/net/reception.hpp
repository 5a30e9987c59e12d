// What becomes of a request between its socket and the dispatcher.
#pragma once

#include <string_view>

#include "web/net/site.hpp"

namespace usher::web {

HttpRequest make_request(std::string_view method, std::string_view target);
void add_header(HttpRequest& request, std::string_view name, std::string_view value);

// From the header alone: the request's route, or else its whole reply, which is a page, a preflight
// or a refusal.
Result<Match, HttpReply> receive(Site& site, const HttpRequest& request, const Ip& caller);

// On a worker: serves a request that was received, and counts what it cost.
HttpReply serve_within_rate(Site& site, const HttpRequest& request, const Match& match,
                            const Ip& caller);

}  // namespace usher::web
