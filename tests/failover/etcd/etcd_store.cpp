#include "tests/failover/etcd/etcd_store.hpp"

#include <algorithm>

namespace usher::failover {
namespace {

using cluster::KeyStep;

// etcd's defaults for --max-txn-ops and --max-request-bytes.
constexpr std::size_t kMostSteps = 128;
constexpr std::uint64_t kMostRequestBytes = 1536 << 10;

bool changes(const KeyStep& step, const std::string& key) {
  if (step.kind == KeyStep::Kind::get) return false;
  if (is_put(step) || step.value_or_end.empty()) return step.key == key;
  return step.key <= key && key < step.value_or_end;
}

// Returns how many bytes it puts.
Result<std::uint64_t> check_branch(const std::vector<KeyStep>& steps) {
  if (steps.size() > kMostSteps) return Error{"etcdserver: too many operations in txn request"};
  std::uint64_t bytes = 0;
  for (const KeyStep& step : steps) {
    if (!is_put(step)) continue;
    bytes += step.key.size() + step.value_or_end.size();
    const auto touches_it = [&](const KeyStep& other) { return changes(other, step.key); };
    if (std::ranges::count_if(steps, touches_it) > 1) {
      return Error{"etcdserver: duplicate key given in txn request"};
    }
  }
  return bytes;
}

}  // namespace

Result<cluster::Transacted> EtcdStore::transact(const cluster::Transaction& transaction) {
  USHER_TRY_LET(then_bytes, check_branch(transaction.then));
  USHER_TRY_LET(other_bytes, check_branch(transaction.otherwise));
  if (then_bytes + other_bytes > kMostRequestBytes)
    return Error{"etcdserver: request is too large"};
  // Whichever branch would run.
  if (then_bytes + other_bytes > 0) USHER_TRY(check_room(std::max(then_bytes, other_bytes)));

  cluster::Transacted done;
  done.held = std::ranges::all_of(transaction.expect, [&](const auto& it) { return holds(it); });
  const std::vector<KeyStep>& steps = done.held ? transaction.then : transaction.otherwise;
  for (const KeyStep& step : steps) {
    if (is_put(step) && step.lease_or_limit != 0 && !leases_.contains(step.lease_or_limit)) {
      return Error{"etcdserver: requested lease not found"};
    }
  }
  done.found.resize(steps.size());
  bool has_changed = false;
  for (std::size_t at = 0; at < steps.size(); ++at) has_changed |= run(steps[at], done.found[at]);
  if (has_changed) end_revision();
  done.revision = revision_;
  return done;
}

Result<void> EtcdStore::check_room(std::uint64_t bytes) {
  has_alarm_ = has_alarm_ || bytes_in_use() + bytes >= quota_bytes_;
  if (!has_alarm_) return {};
  return Error{"etcdserver: mvcc: database space exceeded"};
}

bool EtcdStore::holds(const cluster::Expectation& expectation) const {
  const auto found = values_.find(expectation.key);
  return found == values_.end() ? !expectation.value : expectation.value == found->second.text;
}

auto EtcdStore::range_of(const KeyStep& step) -> std::pair<Values::iterator, Values::iterator> {
  if (step.value_or_end.empty()) return values_.equal_range(step.key);
  return {values_.lower_bound(step.key),
          values_.lower_bound(std::max(step.key, step.value_or_end))};
}

bool EtcdStore::run(const KeyStep& step, std::vector<cluster::StoredKey>& found) {
  if (is_put(step)) {
    const auto [stored, is_new] = values_.try_emplace(step.key, Value{.created_in = revision_ + 1});
    if (!is_new) keep_as_history(*stored);
    stored->second.text = step.value_or_end;
    stored->second.lease = step.lease_or_limit;
    bytes_ += step.key.size() + step.value_or_end.size();
    return true;
  }
  const auto [first, end] = range_of(step);
  if (step.kind == KeyStep::Kind::erase) {
    if (first == end) return false;
    std::for_each(first, end, [&](const auto& old) { keep_as_history(old); });
    values_.erase(first, end);
    return true;
  }
  for (auto stored = first; stored != end; ++stored) {
    found.push_back({stored->first, stored->second.text, stored->second.created_in});
    if (std::ssize(found) == step.lease_or_limit) break;
  }
  return false;
}

void EtcdStore::keep_as_history(const Values::value_type& old) {
  history_.emplace_back(revision_ + 1, old.first.size() + old.second.text.size());
}

void EtcdStore::end_revision() {
  ++revision_;
  if (on_change_) on_change_();
}

Result<void> EtcdStore::grant_lease(std::int64_t id, Duration time, Time now) {
  USHER_TRY(check_room(1));
  const Duration whole = std::chrono::ceil<std::chrono::seconds>(time);
  leases_.try_emplace(id, Lease{whole, now + whole});
  return {};
}

bool EtcdStore::renew_lease(std::int64_t id, Time now) {
  end_overdue_leases(now);
  const auto lease = leases_.find(id);
  if (lease == leases_.end()) return false;
  lease->second.ends_at = now + lease->second.time;
  return true;
}

void EtcdStore::revoke_lease(std::int64_t id) {
  if (leases_.erase(id) == 0) return;
  const auto erased = std::erase_if(values_, [&](const auto& stored) {
    if (stored.second.lease == id) keep_as_history(stored);
    return stored.second.lease == id;
  });
  if (erased > 0) end_revision();
}

void EtcdStore::end_overdue_leases(Time now) {
  for (auto next = leases_.begin(); next != leases_.end();) {
    if (const auto lease = next++; lease->second.ends_at <= now) revoke_lease(lease->first);
  }
}

void EtcdStore::renew_all_leases(Time now) {
  for (auto& [id, lease] : leases_) lease.ends_at = now + lease.time;
}

Result<void> EtcdStore::compact(std::int64_t revision) {
  if (revision > revision_)
    return Error{"etcdserver: mvcc: required revision is a future revision"};
  for (; !history_.empty() && history_.front().first <= revision; history_.pop_front()) {
    bytes_ -= history_.front().second;
  }
  return {};
}

}  // namespace usher::failover
