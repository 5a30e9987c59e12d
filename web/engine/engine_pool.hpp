// Connections to the engine, kept between requests. Thread-safe.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "client/cpp/client.hpp"
#include "web/settings.hpp"

namespace usher::web {

// It leaves out the cause, which names the engine's address and is not for the public.
client::Failure engine_away();

class EnginePool {
 public:
  // So many requests go to the engine in one write.
  static constexpr std::size_t kLargestBatch = 256;

  // A client whose hello the engine has accepted.
  struct Lease {
    std::unique_ptr<client::Client> client;
    msg::Role role = msg::Role::read;
    // Finds it again in the pool. None if it is not to be kept.
    std::optional<std::string> key;
  };

  // The settings must outlive it.
  explicit EnginePool(const WebSettings& settings);

  // With a caller's token, or with the gateway's own if that is empty. It may wait. A token
  // that makes nobody staff is refused as unauthorized, and any other failure is engine_away().
  Result<Lease, client::Failure> take(std::string_view token, std::optional<Duration> timeout = {});
  void give_back(Lease lease);

 private:
  std::optional<Lease> take_idle(const std::string& key);
  Result<void, client::Failure> check_admin(std::string_view token) const;

  const WebSettings& settings_;
  std::mutex mutex_;
  // The longest unused is first.
  std::deque<Lease> idle_;
};

}  // namespace usher::web
