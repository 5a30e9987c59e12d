#include "client/cpp/transport/dialer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/random.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/routing/shard_cache.hpp"

namespace usher::client {
namespace {

constexpr Duration kBriefDial{1000};
constexpr Duration kLookAround{500};
constexpr std::size_t kMostLearnedAddresses = 64;

// For a connection with nothing in flight, which is of no further use after a failure.
template <class Op>
Result<typename Op::Answer, Failure> ask_on(EngineConnection& engine, Op operation,
                                            Deadline deadline) {
  auto answer = expect<typename Op::Answer>(engine.connection.ask(std::move(operation), deadline));
  if (answer || answer.error().kind == Failure::Kind::refused) return answer;
  return Failure::not_done(
      fmt::format("{}: {}", to_string(engine.address), answer.error().message));
}

// A standby's refusal tells more than its status does: whether it can reach etcd.
Failure why_it_does_not_lead(EngineConnection& standby, Deadline deadline) {
  const auto page = ask_on(standby, msg::ListShowings{.limit = 1}, deadline);
  return page ? Failure::refused(msg::Status::not_leader, {"the leader is changing"})
              : page.error();
}

}  // namespace

Dialer::Dialer(const Options& options, std::string shard, std::vector<Address> addresses)
    : options_(&options),
      shard_(std::move(shard)),
      addresses_(std::move(addresses)),
      hello_{kProtocolVersion, options.token, SystemRandom().uuid()} {
  if (options.forwarding == nullptr) return;
  hello_.session = options.forwarding->session;
  hello_.attempt = options.forwarding->attempt;
}

Result<EngineConnection, Failure> Dialer::dial(Want want, Timeout timeout, Deadline deadline) {
  std::vector<Address> tried;
  std::string reasons;
  Failure last = Failure::not_done("no engine is up");
  std::optional<Failure> no_quorum;
  bool has_quorum = false;
  const Deadline began = Deadline::clock::now();
  const auto may_go_on = [&] {
    const Deadline now = Deadline::clock::now();
    const Forwarding* forwarding = options_->forwarding;
    return now < deadline &&
           (forwarding == nullptr ||
            !forwarding->gives_up(shard_, std::chrono::floor<Duration>(now - began)));
  };
  while (tried.empty() || may_go_on()) {
    // Whoever asks a given engine for its status does not want another's.
    if (want == Want::leader || !options_->atlas->home().empty()) add_mapped_addresses();
    const auto next = std::ranges::find_if(addresses_, [&](const Address& address) {
      return std::ranges::find(tried, address) == tried.end();
    });
    if (next == addresses_.end()) break;
    const Address address = tried.emplace_back(*next);
    const Duration allowed = timeout == Timeout::brief && has_choice()
                                 ? std::min(kBriefDial, options_->connect_timeout)
                                 : options_->connect_timeout;
    const Deadline limit = std::min(deadline, deadline_in(allowed));
    if (options_->forwarding == nullptr) ++hello_.attempt;
    Result<EngineConnection, Failure> engine = open(address, hello_, limit);
    if (engine && (want == Want::any_engine || engine->decides())) return engine;
    last = engine ? why_it_does_not_lead(*engine, limit) : engine.error();
    if (!is_unjudged(last)) return last;
    if (last.is(msg::Status::no_quorum)) no_quorum = last;
    has_quorum |= last.is(msg::Status::not_leader);
    reasons += (reasons.empty() ? "" : "; ") + last.message;
    try_last(address);
    if (const auto leader = parse_address(last.facts.leader)) try_first(*leader);
  }
  if (no_quorum && !has_quorum) return *no_quorum;
  if (!reasons.empty()) last.message = reasons;
  if (shard_.empty()) return last;
  ask_other_shards_for_map(deadline);
  return Failure::not_done(fmt::format("shard {} cannot be reached: {}", shard_, last.message));
}

Result<EngineConnection, Failure> Dialer::open(const Address& address, const msg::Hello& hello,
                                               Deadline deadline) {
  USHER_TRY_LET(opened, Connection::open(address, deadline, hello, options_->tls));
  const msg::Welcome welcome = opened.welcome();
  if (!shard_.empty() && welcome.shard != shard_) {
    return Failure::not_done(fmt::format("{} is not one of its engines", to_string(address)));
  }
  shard_ = welcome.shard;
  store_ = welcome.store;
  EngineConnection engine{address, std::move(opened)};
  if (shard_.empty()) return engine;

  USHER_TRY_LET(map, ask_on(engine, msg::GetShardMap{}, deadline));
  options_->atlas->learn(std::move(map));
  USHER_TRY_LET(status, ask_on(engine, msg::GetStatus{}, deadline));
  engine.status = std::move(status);
  options_->atlas->met(shard_);
  return engine;
}

bool Dialer::finds_successor(const EngineConnection& engine, Deadline deadline) {
  ask_other_shards_for_map(deadline);
  add_mapped_addresses();
  // No session: under another address this may be the same engine, which would close the
  // connection.
  const msg::Hello hello{kProtocolVersion, options_->token};
  for (const Address& address : std::vector(addresses_)) {
    if (address == engine.address) continue;
    const auto other = open(address, hello, std::min(deadline, deadline_in(kLookAround)));
    if (other && other->decides() &&
        (!engine.decides() || other->status.leader != engine.status.leader)) {
      try_first(address);
      return true;
    }
    if (engine.connection.wait(Deadline::clock::now())) break;
  }
  return false;
}

void Dialer::try_first(const Address& address) {
  std::erase(addresses_, address);
  if (addresses_.size() >= options_->addresses.size() + kMostLearnedAddresses)
    addresses_.pop_back();
  addresses_.insert(addresses_.begin(), address);
}

void Dialer::try_last(const Address& address) {
  std::erase(addresses_, address);
  addresses_.push_back(address);
}

void Dialer::add_mapped_addresses() {
  if (shard_.empty()) return;
  const auto map = options_->atlas->map();
  const auto own = std::ranges::find(map->shards, shard_, &msg::Shard::name);
  if (own == map->shards.end()) return;
  for (const std::string& text : own->addresses) {
    const auto address = parse_address(text);
    if (!address || std::ranges::find(addresses_, *address) != addresses_.end()) continue;
    if (addresses_.size() < options_->addresses.size() + kMostLearnedAddresses)
      addresses_.push_back(*address);
  }
}

// The successor may have joined since the map was read, and a lost shard cannot say so itself.
void Dialer::ask_other_shards_for_map(Deadline deadline) {
  ShardCache& cache = *options_->atlas;
  const auto known = cache.map();
  if (known->shards.size() < 2 || !cache.take_turn_to_refresh()) return;
  deadline = std::min(deadline, deadline_in(kLookAround));
  const msg::Hello hello{kProtocolVersion, options_->token};
  for (const msg::Shard& shard : known->shards) {
    if (Deadline::clock::now() >= deadline) return;
    const auto address = parse_address(shard.leader);
    if (shard.name == shard_ || !address || cache.is_failing(shard.name)) continue;
    auto opened = Connection::open(*address, deadline, hello, options_->tls);
    if (!opened || opened->welcome().shard != shard.name) continue;
    EngineConnection engine{*address, *std::move(opened)};
    if (auto map = ask_on(engine, msg::GetShardMap{}, deadline))
      return cache.learn(*std::move(map));
  }
}

}  // namespace usher::client
