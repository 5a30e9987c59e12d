#include "web/dispatch/engine_pool.hpp"

#include <algorithm>
#include <utility>

#include "base/crypto.hpp"

namespace usher::web {

EnginePool::EnginePool(client::Options options, std::size_t most_idle)
    : options_(std::move(options)), most_idle_(most_idle) {}

Result<EnginePool::Lease, client::Failure> EnginePool::take(std::string_view token,
                                                            std::optional<Duration> timeout) {
  client::Options options = options_;
  Lease lease;
  if (timeout) {
    options.timeout = std::max(options.timeout, *timeout);
  } else {
    lease.key = token;
    // The engine closes the connections of a token that it has dropped.
    while (std::optional<Lease> idle = take_idle(*lease.key)) {
      if (idle->client->is_connected()) return *std::move(idle);
    }
  }

  if (!token.empty()) options.token = token;
  lease.client = std::make_unique<client::Client>(std::move(options));
  USHER_TRY_LET(welcome, lease.client->greet());
  lease.role = welcome.role;
  // Without tokens everyone is an admin, so a lesser role has been checked.
  if (!token.empty() && lease.role == msg::Role::admin) {
    USHER_TRY_LET(lacks_tokens, engine_lacks_tokens());
    lease.is_unchecked = lacks_tokens;
  }
  return lease;
}

void EnginePool::give_back(Lease lease) {
  if (!lease.key) return;
  const std::scoped_lock lock(mutex_);
  if (idle_.size() == most_idle_) idle_.pop_front();
  idle_.push_back(std::move(lease));
}

std::optional<EnginePool::Lease> EnginePool::take_idle(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const Lease& idle) {
    return idle.key && equal_in_constant_time(*idle.key, key);
  });
  if (found == idle_.rend()) return std::nullopt;
  Lease lease = std::move(*found);
  idle_.erase(std::next(found).base());
  return lease;
}

Result<bool, client::Failure> EnginePool::engine_lacks_tokens() const {
  client::Options nameless = options_;
  nameless.token.clear();
  const auto welcome = client::Client(std::move(nameless)).greet();
  if (!welcome && !welcome.error().is(msg::Status::unauthorized)) return welcome.error();
  return welcome.ok();
}

}  // namespace usher::web
