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

namespace usher::web {

class EnginePool {
 public:
  // A client whose hello the engine has accepted.
  struct Lease {
    std::unique_ptr<client::Client> client;
    msg::Role role = msg::Role::read;
    // The engine has no tokens, so its welcome says nothing about who the caller is.
    bool is_unchecked = false;
    // Finds it again in the pool. None if it is not to be kept.
    std::optional<std::string> key;
  };

  EnginePool(client::Options options, std::size_t most_idle);

  // With a caller's token, or with the gateway's own if that is empty. An unknown token is
  // refused as unauthorized.
  Result<Lease, client::Failure> take(std::string_view token, std::optional<Duration> timeout = {});
  void give_back(Lease lease);

 private:
  std::optional<Lease> take_idle(const std::string& key);
  Result<bool, client::Failure> engine_lacks_tokens() const;

  client::Options options_;
  std::size_t most_idle_;
  std::mutex mutex_;
  // The longest unused is first.
  std::deque<Lease> idle_;
};

}  // namespace usher::web
