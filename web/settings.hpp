// What a gateway is told when it starts, and then only reads. docs/reference/http.md has the flags.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "client/cpp/options.hpp"
#include "client/cpp/transport/address.hpp"

namespace usher::providers {
class AccountsFile;
}

namespace usher::web {

class AccessLog;

struct WebSettings {
  client::Address listen{"127.0.0.1", 7480};
  // The engine, and the token with which buyers and the public are served. It needs the role sales.
  client::Options engine;
  // Picks the engine whose metrics are shown, by its Prometheus endpoint.
  std::optional<client::Address> metrics;

  // Verifies the shop's tokens, and signs those of guests. Empty: the shop has no login.
  std::string jwt_secret;
  // If given, the shop's tokens must name it in `aud`.
  std::string jwt_audience;
  // If given, the shop's tokens must have it as `iss`.
  std::string jwt_issuer;
  bool guests = false;
  // Gives the engine the caller's IP address as an order's `address`.
  bool count_addresses = false;
  // If the engine has no tokens, staff_secret is an admin's token. Only on loopback.
  bool open_staff = false;
  std::string staff_secret;

  // Verifies payment callbacks. Empty: there are none.
  std::string payment_secret;
  bool test_payments = false;
  // The accounts at which buyers can pay, or null. Its owner may reload it at any time.
  std::shared_ptr<providers::AccountsFile> providers;
  // Tells the operator of trouble with a provider. Any thread may call it.
  std::function<void(std::string_view)> warn;

  // Null for none.
  std::shared_ptr<AccessLog> access_log;

  // IP addresses or CIDR ranges whose X-Forwarded-For is believed.
  std::vector<std::string> trusted_proxies;
  // Origins whose scripts may call the API, or "*".
  std::vector<std::string> cors_origins;
  // Origins whose pages may frame /embed, and those from which pages may load images. Each is as
  // api::parse_origin gives it.
  std::vector<std::string> embed_origins;
  std::vector<std::string> image_origins;
  // Served in place of the built-in pages.
  std::filesystem::path pages;
  // Shown by GET /v1/session beside the gateway's own, so that pages know of extra routes.
  std::map<std::string, bool> features;

  // For each address; 0 for no limit. Four seconds' worth may come at once.
  std::uint32_t requests_per_second = 50;
  std::size_t max_connections = 10'000;
  std::size_t max_connections_per_address = 2'500;
  // They serve the sockets, and the requests of a sale. 0: one for each core that it may use.
  std::size_t threads = 0;
  // Each serves one slow request at a time, on a connection to the engine.
  std::size_t workers = 32;
  // So many more requests than that may be under way, waiting for the engine or for a worker.
  std::size_t max_queued = 2048;
  // For a request to arrive once it has begun, and for a watcher to take an event.
  Duration request_timeout = std::chrono::seconds(5);

  // So many requests may wait for providers. It leaves most of the requests' places to others.
  std::size_t provider_workers() const { return std::min(4 * workers, (workers + max_queued) / 2); }
};

// Refuses settings that are unsafe or cannot work, fills in what was left to the gateway, and
// returns warnings for the operator.
Result<std::vector<std::string>> prepare_settings(WebSettings& settings, bool listens_on_loopback);

}  // namespace usher::web
