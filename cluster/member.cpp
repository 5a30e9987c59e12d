#include "cluster/member.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/split.hpp"
#include "cluster/shard_map.hpp"
#include "server/logging.hpp"

namespace usher::cluster {
namespace {

using namespace std::chrono_literals;

// How often a standby looks for news. A watch would save little, and this joins its syncs.
constexpr Duration kPoll = 40ms;
constexpr Duration kRenewalRetry = 50ms;
constexpr std::size_t kInboxRuns = 16;

const Error* failure_of(const auto& result) { return result ? nullptr : &result.error(); }

}  // namespace

void Node::note(const Error* failure) {
  // That is an answer, and reads that succeed meanwhile do not end it.
  if (failure != nullptr && is_out_of_space(*failure)) {
    note_space(true);
    failure = nullptr;
  }
  if (failure == nullptr) heard_at = clock.boot();
  replica.has_quorum = clock.boot() - heard_at < settings.patience();
  if (std::exchange(is_failure_logged, failure != nullptr) == (failure != nullptr)) return;
  if (failure == nullptr) return server::log_info("etcd answers again");
  server::log_warning(failure->message);
}

void Node::note_space(bool is_out) const {
  if (replica.is_out_of_space.exchange(is_out) == is_out) return;
  if (!is_out) return server::log_info("etcd takes writes again");
  server::log_warning(replica.out_of_space_message());
}

Result<void> Node::check_rights() {
  // No revision is older than the first, so this discards nothing.
  if (!may_compact) USHER_TRY(etcd->compact(1));
  may_compact = true;
  return {};
}

Member::Member(Node& node, server::Server& server, SharedLog& log)
    : node_(node),
      server_(server),
      log_(log),
      reader_(node.keys, server.durable_sequence()),
      trimmer_(node.keys) {}

Result<Member::Step> Member::step() {
  if (node_.replica.deposed) return Step{Step::Next::reload};
  Result<Step> step = leads() ? Step{.wait = kPoll} : follow();
  const auto now = node_.clock.boot();
  if (!step || step->next != Step::Next::go_on || (!leads() && node_.is_failure_logged))
    return step;
  if (now >= share_due_) {
    share_due_ = now + 500ms;
    node_.note(failure_of(share_progress()));
  } else if (leads() && now >= trim_due_ && !node_.is_failure_logged) {
    trim_due_ = now + 1s;
    node_.note(failure_of(trim()));
  }
  return step;
}

Result<Member::Step> Member::follow() {
  server::Replica& replica = node_.replica;
  const Keys& keys = node_.keys;
  if (replica.inbox.use([](const auto& inbox) { return inbox.size() >= kInboxRuns; })) {
    return Step{.wait = 2ms};
  }
  Result<void> ready = node_.check_rights();
  if (ready) ready = revoke();
  const auto read =
      !ready ? ready.error()
             : node_.etcd->transact({.then = {KeyStep::get(keys.identity()),
                                              KeyStep::get(keys.head()), KeyStep::get(keys.owner()),
                                              KeyStep::get(keys.clock()), reader_.next_page()}});
  if (!read && node_.etcd->was_denied()) return read.error();
  node_.note(failure_of(read));
  reader_.fit_pages(read.ok());
  if (!read) return Step{.wait = kPoll};

  USHER_TRY_LET(identity, node_.folder.check_identity(read->value(0)));
  node_.identity = std::move(identity);
  const Sequence head = parse_number<std::uint64_t>(read->value(1)).value_or(0);
  if (head < reader_.last()) {
    return Error{fmt::format(
        "the log of shard {} in etcd ends at decision {}, before the {} in this folder: etcd has "
        "lost data; see docs/reference/cluster.md",
        keys.shard(), head, reader_.last())};
  }
  const std::string leader = address_in(read->value(2));
  // An earlier life of this engine may hold the shard until its lease ends.
  replica.leader.set(leader == node_.address ? "" : leader);
  hear_time(read->value(3));

  std::deque<server::CommittedRun> runs;
  USHER_TRY_LET(is_kept, reader_.take(read->found[4], head, runs));
  feed(std::move(runs));
  if (!is_kept) return catch_up_from(replica.leader.get());
  peer_.reset();
  if (reader_.last() < head) return Step{};
  if (!leader.empty() || replica.is_out_of_space) return Step{.wait = kPoll};
  if (server_.durable_sequence() < head) return Step{.wait = 1ms};
  node_.note(failure_of(claim(head)));
  return Step{.wait = leads() ? 0ms : kPoll};
}

Member::Step Member::catch_up_from(const std::string& leader) {
  const auto failed = [&](const std::string& why) {
    peer_.reset();
    if (std::exchange(peer_problem_, why) != why) {
      server::log_warning(fmt::format(
          "etcd no longer has decision {}, and it cannot be fetched: {}", reader_.last() + 1, why));
    }
    return Step{.wait = 250ms};
  };
  if (leader.empty()) return failed("the shard has no leader; start an engine that has it");
  if (!peer_) {
    auto peer = node_.host.connect_to_peer(leader, node_.identity);
    if (!peer) return failed(peer.error().message);
    peer_ = *std::move(peer);
  }
  // A snapshot is quicker than all of history.
  if (reader_.last() == 0) return {Step::Next::copy_from_leader};
  std::deque<server::CommittedRun> runs;
  const Sequence before = reader_.last();
  std::optional<client::Failure> failure;
  // Several runs for each look at etcd, whose page is thrown away.
  while (runs.size() < kInboxRuns && !failure) {
    auto run = peer_->read_after(reader_.last());
    if (run) {
      reader_.skip_to(runs.emplace_back(*std::move(run)).last);
    } else {
      failure = run.error();
    }
  }
  feed(std::move(runs));
  if (!failure) return {};
  if (failure->is(msg::Status::history_gone)) return {Step::Next::copy_from_leader};
  if (reader_.last() == before) return failed(failure->message);
  peer_.reset();
  return {};
}

void Member::feed(std::deque<server::CommittedRun> runs) {
  if (runs.empty()) return;
  node_.replica.inbox.use([&](auto& inbox) { std::ranges::move(runs, std::back_inserter(inbox)); });
  server_.wake();
}

// A time counts only if it was written between two looks that were close together.
void Member::hear_time(std::string_view time) {
  const auto now = node_.clock.boot();
  const bool is_fresh = time_read_at_ && now - *time_read_at_ < 1s && time != last_time_;
  time_read_at_ = now;
  last_time_ = time;
  const auto unix_ms = parse_number<std::uint64_t>(time);
  if (!is_fresh || !unix_ms || *unix_ms > static_cast<std::uint64_t>(to_ms(kMaxInstant))) return;
  node_.replica.time_offset = Duration(*unix_ms) - std::chrono::floor<Duration>(now);
}

Result<void> Member::claim(Sequence head) {
  const Keys& keys = node_.keys;
  const ClusterSettings& settings = node_.settings;
  node_.lease = static_cast<std::int64_t>(node_.host.random().next() >> 1 | 1);
  const std::string owner = numbered_address(node_.lease, node_.address);
  USHER_TRY(node_.etcd->grant_lease(node_.lease, settings.lease));
  USHER_TRY_LET(done, node_.etcd->transact(
                          {.expect = {{keys.owner()},
                                      {keys.head(), std::to_string(head)},
                                      {keys.identity(), format_identity(node_.identity)}},
                           .then = {KeyStep::put(keys.owner(), owner, node_.lease),
                                    KeyStep::erase(keys.entry(head + 1), end_of(keys.log()))},
                           .otherwise = {KeyStep::get(keys.owner())}}));
  if (!done.held && done.value(0) != owner) return {};

  log_.set_owner(owner_ = owner);
  lease_etcd_ = node_.connect();
  renewed_at_ = node_.clock.boot();
  lease_keeper_ =
      node_.host.repeat(kRenewalRetry, [this, lease = node_.lease] { return keep_lease(lease); });
  node_.replica.leader.set(node_.address);
  // So that the first client to ask for the map finds this shard and its leader in it.
  node_.note(failure_of(share_progress()));
  node_.replica.leads = true;
  server_.wake();
  server::log_info(fmt::format("leading shard {} from sequence {}", keys.shard(), head));
  return {};
}

std::optional<Duration> Member::keep_lease(std::int64_t lease) {
  const ClusterSettings& settings = node_.settings;
  const Clock& clock = node_.clock;
  const auto give_up = [&](const std::string& why) {
    server_.depose(why);
    return std::nullopt;
  };
  if (const Duration longest = 5 * settings.lease; log_.disk_stall() >= longest) {
    return give_up("its disk has stalled for " + format_duration(longest));
  }
  const Result<bool> alive = lease_etcd_->renew_lease(lease);
  if (alive && !*alive) return give_up("its lease has ended");
  if (!alive && clock.boot() - renewed_at_ >= settings.patience()) {
    return give_up(alive.error().message);
  }
  if (!alive) return kRenewalRetry;
  renewed_at_ = clock.boot();

  if (const Duration offset = node_.replica.time_offset; offset != server::Replica::kUnheard) {
    const Duration now = std::chrono::floor<Duration>(clock.boot()) + offset;
    // If this fails, the next will do.
    const auto told = lease_etcd_->transact(
        {.expect = {{node_.keys.owner(), owner_}},
         .then = {KeyStep::put(node_.keys.clock(), std::to_string(now.count()))}});
    if (!told && is_out_of_space(told.error())) node_.note_space(true);
  }
  return settings.lease / 5;
}

Result<void> Member::revoke() {
  if (node_.lease == 0) return {};
  USHER_TRY(node_.etcd->revoke_lease(node_.lease));
  node_.lease = 0;
  return {};
}

void Member::hand_over() {
  if (!leads()) return;
  node_.replica.leader.set("");
  node_.replica.leads = false;
  if (!server_.settle(node_.settings.patience())) return;
  log_.set_owner("");
  lease_keeper_.reset();
  const Result<void> revoked = revoke();
  node_.note(failure_of(revoked));
  if (revoked) server::log_info("handed over shard " + node_.keys.shard());
}

Result<void> Member::share_progress() {
  const Keys& keys = node_.keys;
  const std::string key = keys.engines() + node_.folder.id();
  const Sequence durable = server_.durable_sequence();
  Transaction share;
  // Only a put shows that there is space again.
  const bool lacked_space = node_.replica.is_out_of_space;
  if (shared_progress_ != durable || lacked_space)
    share.then = {KeyStep::put(key, numbered_address(durable, node_.address))};
  share.then.push_back(get_all(keys.map()));
  USHER_TRY_LET(done, node_.etcd->transact(share));
  if (lacked_space) node_.note_space(false);
  const bool is_listed = std::ranges::count(done.found.back(), key, &StoredKey::key) > 0;
  shared_progress_ = is_listed ? std::optional(durable) : std::nullopt;
  node_.replica.map.set(shard_map_of(keys, done.found.back()));
  return {};
}

Result<void> Member::trim() {
  Result<void> trimmed =
      trimmer_.step(*node_.etcd, owner_, server_.durable_sequence(), node_.clock.boot());
  // Rights can be lost after the start, as by an upgrade of etcd. The sale goes on while it can.
  const bool was_denied = std::exchange(is_trim_denied_, !trimmed && node_.etcd->was_denied());
  if (is_trim_denied_) {
    if (!was_denied) server::log_warning(trimmed.error().message);
    trimmed = {};
  }
  // A user without the right to ask learns nothing, and what was known stays.
  const Result<std::uint64_t> in_use = node_.etcd->bytes_in_use();
  if (!in_use) return trimmed;
  const std::uint64_t limit = node_.settings.quota_bytes / 2;
  const std::uint64_t full_at = *in_use >= limit ? limit : 0;
  if (node_.replica.log_full_at_bytes.exchange(full_at) == full_at) return trimmed;
  server::log_warning(full_at == 0
                          ? "etcd has room again"
                          : "etcd is half full, so new orders are refused: is a standby up?");
  return trimmed;
}

}  // namespace usher::cluster
