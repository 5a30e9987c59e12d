#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "cluster/etcd/etcd.hpp"
#include "tests/failover/scheduler.hpp"

namespace usher::failover {

inline bool is_put(const cluster::KeyStep& step) {
  return step.kind == cluster::KeyStep::Kind::put;
}

// What etcd's members agree on: keys, leases, the size of the history, and the alarm for want of
// space. contract_test.cpp holds it to what a real etcd does.
class EtcdStore {
 public:
  struct Value {
    std::string text;
    std::int64_t created_in = 0;
    std::int64_t lease = 0;
  };
  using Values = std::map<std::string, Value, std::less<>>;

  explicit EtcdStore(std::uint64_t quota_bytes) : quota_bytes_(quota_bytes) {}

  Result<cluster::Transacted> transact(const cluster::Transaction& transaction);
  Result<void> grant_lease(std::int64_t id, Duration time, Time now);
  bool renew_lease(std::int64_t id, Time now);
  void revoke_lease(std::int64_t id);
  Result<void> compact(std::int64_t revision);
  std::uint64_t bytes_in_use() const { return bytes_ + foreign_bytes_; }

  void end_overdue_leases(Time now);
  // As a new leader of etcd does.
  void renew_all_leases(Time now);
  // Another program's data. Passing the quota raises the alarm at the next write.
  void set_foreign_bytes(std::uint64_t bytes) { foreign_bytes_ = bytes; }
  void disarm_alarm() { has_alarm_ = false; }

  const Values& values() const { return values_; }
  // It is called after each new revision.
  void watch(std::function<void()> on_change) { on_change_ = std::move(on_change); }

 private:
  struct Lease {
    Duration time;
    Time ends_at;
  };

  Result<void> check_room(std::uint64_t bytes);
  bool holds(const cluster::Expectation& expectation) const;
  std::pair<Values::iterator, Values::iterator> range_of(const cluster::KeyStep& step);
  // Says if it changed anything.
  bool run(const cluster::KeyStep& step, std::vector<cluster::StoredKey>& found);
  void keep_as_history(const Values::value_type& old);
  void end_revision();

  const std::uint64_t quota_bytes_;
  Values values_;
  std::map<std::int64_t, Lease> leases_;
  std::int64_t revision_ = 1;
  // The size of each value that is gone, by the revision that replaced it.
  std::deque<std::pair<std::int64_t, std::uint64_t>> history_;
  std::uint64_t bytes_ = 0;
  std::uint64_t foreign_bytes_ = 0;
  bool has_alarm_ = false;
  std::function<void()> on_change_;
};

}  // namespace usher::failover
