// GET /v1/metrics for a gateway whose --metrics picks one of its engines.

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "web/routes/routes.hpp"

namespace usher::web {

HttpReply metrics_of_engine(const client::Options& engines, const client::Address& endpoint) {
  std::vector<client::Address> candidates;
  std::ranges::copy_if(engines.addresses, std::back_inserter(candidates),
                       [&](const client::Address& engine) { return engine.host == endpoint.host; });
  // The host may go by another name there.
  if (candidates.empty()) candidates = engines.addresses;

  std::string why = "no engine of --server has that endpoint";
  for (const client::Address& address : candidates) {
    client::Client engine({.addresses = {address},
                           .token = engines.token,
                           .tls = engines.tls,
                           .timeout = engines.connect_timeout,
                           .one_shard = true});
    const auto metrics = engine.call(msg::GetMetrics{});
    if (!metrics) {
      why = metrics.error().message;
    } else if (candidates.size() == 1 || metrics->endpoint_port == endpoint.port) {
      return api::to_json(engine, *metrics);
    }
  }
  return client::Failure::not_done(fmt::format("--metrics {}: {}", to_string(endpoint), why));
}

}  // namespace usher::web
