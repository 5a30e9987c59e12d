#include "web/engine/engine_pool.hpp"

#include <algorithm>
#include <utility>

#include "base/crypto.hpp"

namespace usher::web {
namespace {

client::Failure not_staff(std::string why) {
  return client::Failure::refused(msg::Status::unauthorized, {std::move(why)});
}

}  // namespace

client::Failure engine_away() {
  return client::Failure::not_done("the gateway cannot use the engine just now");
}

EnginePool::EnginePool(const WebSettings& settings) : settings_(settings) {}

Result<EnginePool::Lease, client::Failure> EnginePool::take(std::string_view token,
                                                            std::optional<Duration> timeout) {
  Lease lease;
  if (!timeout) {
    lease.key = token;
    // The engine closes the connections of a token that it has dropped.
    while (std::optional<Lease> idle = take_idle(*lease.key)) {
      if (idle->client->is_connected()) return *std::move(idle);
    }
  }

  client::Options options = settings_.engine;
  options.timeout = std::max(options.timeout, timeout.value_or(Duration()));
  options.max_in_flight = kLargestBatch;
  if (!token.empty()) options.token = token;
  lease.client = std::make_unique<client::Client>(std::move(options));
  const auto welcome = lease.client->greet();
  if (!welcome) {
    const bool is_unknown = !token.empty() && welcome.error().is(msg::Status::unauthorized);
    return is_unknown ? not_staff("the token is not known") : engine_away();
  }
  lease.role = welcome->role;
  // Without tokens everyone is an admin, so a lesser role has been checked.
  if (!token.empty() && lease.role == msg::Role::admin) USHER_TRY(check_admin(token));
  return lease;
}

void EnginePool::give_back(Lease lease) {
  if (!lease.key) return;
  const std::scoped_lock lock(mutex_);
  if (idle_.size() == 3 * settings_.workers + 6 * settings_.threads) idle_.pop_front();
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

Result<void, client::Failure> EnginePool::check_admin(std::string_view token) const {
  client::Options nameless = settings_.engine;
  nameless.token.clear();
  if (const auto welcome = client::Client(std::move(nameless)).greet(); !welcome) {
    if (welcome.error().is(msg::Status::unauthorized)) return {};
    return engine_away();
  }
  if (!settings_.open_staff) {
    return not_staff(
        "the engine has no tokens, so nobody can be known as staff. Make one with `usher token new "
        "NAME --role admin` and give it to `usher serve --config`; or, to try things out on this "
        "machine, start `usher web --open-staff`");
  }
  // Neither a caller's address nor its headers tell a local user from a proxy on this machine.
  if (equal_in_constant_time(token, settings_.staff_secret)) return {};
  return not_staff("give the token that `usher web --open-staff` printed when it started");
}

}  // namespace usher::web
