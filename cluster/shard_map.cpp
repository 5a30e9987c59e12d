#include "cluster/shard_map.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/limits.hpp"
#include "engine/requests/validation.hpp"

namespace usher::cluster {
namespace {

using engine::Checked;
using engine::Refused;
using msg::Status;

// etcd's --max-txn-ops bounds the conditions and each of the two branches apart.
constexpr std::size_t kEtcdStepsByDefault = 128;

std::string prefix_of_kind(const Keys& keys, engine::NameKind kind) {
  if (kind == engine::NameKind::season) return keys.seasons();
  return kind == engine::NameKind::voucher ? keys.vouchers() : keys.rooms();
}

// Calls use(rest of the key, stored key) for each that has the prefix.
void for_each_under(const std::vector<StoredKey>& found, const std::string& prefix, auto&& use) {
  for (auto stored = std::ranges::lower_bound(found, prefix, {}, &StoredKey::key);
       stored != found.end() && stored->key.starts_with(prefix); ++stored) {
    use(stored->key.substr(prefix.size()), *stored);
  }
}

std::optional<std::string> if_present(std::string_view value) {
  return value.empty() ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace

msg::ShardMap shard_map_of(const Keys& keys, const std::vector<StoredKey>& found) {
  std::map<std::int64_t, msg::Shard> by_age;
  for_each_under(found, keys.identities(), [&](const std::string& name, const StoredKey& stored) {
    msg::Shard& shard = by_age[stored.created_in] = {.name = name};
    if (const auto identity = parse_identity(stored.value)) shard.store = identity->store.id;
    const Keys own = keys.of_shard(name);
    for_each_under(found, own.owner(), [&](const std::string& rest, const StoredKey& owner) {
      if (rest.empty()) shard.leader = address_in(owner.value);
    });
    if (!shard.leader.empty()) shard.addresses.push_back(shard.leader);
    for_each_under(found, own.engines(), [&](const std::string&, const StoredKey& engine) {
      std::string address = address_in(engine.value);
      if (std::ranges::count(shard.addresses, address) == 0)
        shard.addresses.push_back(std::move(address));
    });
  });
  msg::ShardMap map;
  for (auto& [age, shard] : by_age) map.shards.push_back(std::move(shard));
  for_each_under(found, keys.venues(), [&](const std::string& venue, const StoredKey& stored) {
    map.venues.push_back({venue, stored.value});
  });
  return map;
}

Checked<Transacted> EtcdDirectory::ask(const Transaction& transaction) {
  // Or each call that is queued would wait for a silent etcd in turn.
  constexpr Duration kRest = std::chrono::seconds(1);
  if (clock_.boot() >= resting_until_) {
    auto done = etcd_->transact(transaction);
    if (done) return *std::move(done);
    failure_ = done.error().message;
    resting_until_ = clock_.boot() + kRest;
  }
  return Refused{Status::no_quorum, {.message = failure_, .retry_after_ms = kRest.count()}};
}

Checked<void> EtcdDirectory::claim(std::string_view venue, std::span<const engine::Name> showings) {
  static_assert(engine::kMaxChangesPerPiece + 1 <= kEtcdStepsByDefault);
  const std::string& own = keys_.shard();
  const std::string venue_key = keys_.venues().append(venue);
  // The usual case first. Each key changes at most once, so a few rounds settle any race.
  Transaction claim{.expect = {{venue_key, own}},
                    .then = {KeyStep::put(venue_key, own)},
                    .otherwise = {KeyStep::get(venue_key)}};
  for (const std::string_view showing : showings) {
    const std::string showing_key = keys_.showings().append(showing);
    claim.expect.push_back({showing_key});
    claim.then.push_back(KeyStep::put(showing_key, own));
    claim.otherwise.push_back(KeyStep::get(showing_key));
  }
  while (true) {
    USHER_TRY_LET(done, ask(claim));
    if (done.held) return {};
    for (std::size_t step = 0; step < claim.expect.size(); ++step) {
      const std::string shard(done.value(step));
      claim.expect[step].value = if_present(shard);
      if (shard.empty() || shard == own) continue;
      if (step == 0) {
        return Refused{
            Status::wrong_shard,
            {.message = fmt::format("venue {} is on shard {}", venue, shard), .shard = shard}};
      }
      return Refused{
          Status::showing_exists,
          {.message = fmt::format("shard {} has the name {}", shard, showings[step - 1].view()),
           .shard = shard}};
    }
  }
}

Checked<std::vector<std::string>> EtcdDirectory::claim_names(engine::NameKind kind,
                                                             std::span<const std::string> names) {
  const std::string prefix = prefix_of_kind(keys_, kind);
  // etcd refuses a transaction that puts a key twice.
  std::set<std::string> unsettled(names.begin(), names.end());
  std::vector<std::string> taken;
  while (!unsettled.empty()) {
    Transaction claim;
    for (const std::string& name : unsettled) {
      if (claim.expect.size() == kEtcdStepsByDefault) break;
      claim.expect.push_back({prefix + name});
      claim.then.push_back(KeyStep::put(prefix + name, keys_.shard()));
      claim.otherwise.push_back(KeyStep::get(prefix + name));
    }
    USHER_TRY_LET(done, ask(claim));
    for (std::size_t step = 0; step < claim.expect.size(); ++step) {
      const std::string_view shard = done.held ? std::string_view(keys_.shard()) : done.value(step);
      if (shard.empty()) continue;
      const std::string name = claim.expect[step].key.substr(prefix.size());
      if (shard != keys_.shard()) taken.push_back(name);
      unsettled.erase(name);
    }
  }
  return taken;
}

Checked<void> EtcdDirectory::check_nowhere_else(std::uint32_t shards_asked) {
  USHER_TRY_LET(done, ask({.then = {get_all(keys_.identities())}}));
  const std::size_t shards = done.found[0].size();
  if (shards <= std::max<std::size_t>(shards_asked, 1)) return {};
  return Refused{
      Status::wrong_shard,
      {.message = fmt::format("shard {} does not know the order, which may be on another "
                              "of the {}: ask them all",
                              keys_.shard(), shards),
       .shard_count = static_cast<std::uint32_t>(shards)}};
}

Checked<msg::ShardMap> EtcdDirectory::place_venue(const msg::PlaceVenue& request) {
  if (!engine::is_name(request.venue) || !engine::is_name(request.shard)) {
    return Refused{Status::invalid_request, {engine::name_rule("a venue's and a shard's name")}};
  }
  USHER_TRY_LET(known, ask({.then = {KeyStep::get(keys_.of_shard(request.shard).identity())}}));
  if (known.found[0].empty()) {
    return Refused{
        Status::invalid_request,
        {fmt::format("there is no shard {}: start an engine of it first", request.shard)}};
  }
  const std::string key = keys_.venues() + request.venue;
  USHER_TRY_LET(done, ask({.expect = {{key}},
                           .then = {KeyStep::put(key, request.shard), get_all(keys_.map())},
                           .otherwise = {KeyStep::get(key), get_all(keys_.map())}}));
  if (done.held || done.value(0) == request.shard) return shard_map_of(keys_, done.found[1]);
  return Refused{Status::wrong_state,
                 {.message = fmt::format("venue {} is on shard {}, and cannot be moved",
                                         request.venue, done.value(0)),
                  .shard = std::string(done.value(0))}};
}

}  // namespace usher::cluster
