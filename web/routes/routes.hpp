// The gateway's routes. They are made once, as it starts, and own whatever their handlers share.
#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// Every route of a gateway with these settings, the extra ones, and /openapi.json for them all.
Result<std::vector<HttpRoute>> all_routes(const WebSettings& settings,
                                          std::vector<HttpRoute> extra);

// One for each endpoint that api/ can run.
std::vector<HttpRoute> command_routes();
// Layouts, seat states and their stream.
std::vector<HttpRoute> map_routes();
// Has the readers of plans, maps and listings share their replies.
void share_replies(std::vector<HttpRoute>& routes);

// The metrics of that one of the engines whose Prometheus endpoint this is.
HttpReply metrics_of_engine(const client::Options& engines, const client::Address& endpoint);

}  // namespace usher::web
