// What Usher relies on in etcd. These run against the simulated one, or against a real one at
// USHER_TEST_ETCD, as real_etcd.test.js has them do.
#include <cstdlib>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/clock.hpp"
#include "cluster/etcd/grpc_etcd.hpp"
#include "tests/failover/etcd/simulated_etcd.hpp"

namespace usher::failover {
namespace {

using namespace std::chrono_literals;
using cluster::KeyStep;
using cluster::Transacted;
using cluster::Transaction;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class EtcdContract : public ::testing::Test {
 protected:
  // real_etcd.test.js gives the same.
  static constexpr std::uint64_t kQuotaBytes = 16 << 20;

  void SetUp() override { run({.then = {KeyStep::erase("a", "z")}}); }

  Transacted run(const Transaction& transaction) {
    auto done = etcd->transact(transaction);
    if (!done) throw std::runtime_error(done.error().message);
    return *std::move(done);
  }
  static std::string refusal(const auto& result) { return result ? "" : result.error().message; }
  std::string refusal_of(const Transaction& sent) { return refusal(etcd->transact(sent)); }

  Transacted put(const std::string& key, const std::string& value, std::int64_t lease = 0) {
    return run({.then = {KeyStep::put(key, value, lease)}});
  }
  std::vector<std::string> keys(KeyStep step = KeyStep::get("a", "z")) {
    const Transacted read = run({.then = {std::move(step)}});
    std::vector<std::string> found;
    for (const cluster::StoredKey& stored : read.found[0]) found.push_back(stored.key);
    return found;
  }
  bool holds(const cluster::Expectation& expectation) {
    return run({.expect = {expectation}}).held;
  }
  bool comes_true(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 1200; ++tries) {
      if (condition()) return true;
      address_ != nullptr ? SystemClock().sleep_for(50ms) : scheduler_.sleep(50ms);
    }
    return false;
  }

 private:
  const char* const address_ = std::getenv("USHER_TEST_ETCD");
  SeededRandom random_{1};
  Tally tally_;
  Scheduler scheduler_{random_};
  SimulatedEtcd simulated_{scheduler_, random_, tally_, kQuotaBytes};
  EtcdRoute route_;

 protected:
  const std::unique_ptr<cluster::Etcd> etcd =
      address_ == nullptr
          ? simulated_.connect(route_, 1s)
          : std::make_unique<cluster::GrpcEtcd>(cluster::EtcdAccess{.endpoints = {address_}}, 30s);
};

TEST_F(EtcdContract, AnExpectationIsOfAValueOrOfAbsence) {
  put("head", "7");
  put("empty", "");
  EXPECT_TRUE(holds({"head", "7"}));
  EXPECT_FALSE(holds({"head", "70"}));
  EXPECT_FALSE(holds({"head"}));
  EXPECT_TRUE(holds({"owner"}));
  EXPECT_FALSE(holds({"owner", ""}));
  EXPECT_FALSE(holds({"empty"}));
}

TEST_F(EtcdContract, OneBranchRunsAndSeesItsOwnWrites) {
  const Transaction claim{.expect = {{"head"}, {"owner"}},
                          .then = {KeyStep::put("owner", "me"), KeyStep::get("owner")},
                          .otherwise = {KeyStep::get("owner")}};
  const Transacted first = run(claim);
  EXPECT_TRUE(first.held);
  EXPECT_THAT(first.found[0], IsEmpty());
  EXPECT_EQ(first.value(1), "me");

  const Transacted again = run(claim);
  EXPECT_FALSE(again.held);
  ASSERT_EQ(again.found.size(), 1U);
  EXPECT_EQ(again.value(0), "me");
}

TEST_F(EtcdContract, ARangeIsInOrderAndLeavesOutItsEnd) {
  for (const char* key : {"d", "b", "c/2", "c/1"}) put(key, "x");
  EXPECT_THAT(keys(KeyStep::get("b", "d")), ElementsAre("b", "c/1", "c/2"));
  EXPECT_THAT(keys(KeyStep::get("b", "z", 2)), ElementsAre("b", "c/1"));
  EXPECT_THAT(keys(cluster::get_all("c/")), ElementsAre("c/1", "c/2"));
  EXPECT_THAT(keys(KeyStep::get("c")), IsEmpty());
  EXPECT_THAT(keys(KeyStep::get("d", "b")), IsEmpty());
  run({.then = {KeyStep::erase("b", "c/2"), KeyStep::erase("d")}});
  EXPECT_THAT(keys(), ElementsAre("c/2"));
}

TEST_F(EtcdContract, OnlyAChangeMakesARevisionAndAKeyKeepsItsFirst) {
  const std::int64_t first =
      run({.then = {KeyStep::put("b", "1"), KeyStep::put("c", "1")}}).revision;
  EXPECT_EQ(run({.then = {KeyStep::erase("d"), KeyStep::get("b")}}).revision, first);
  EXPECT_EQ(put("b", "1").revision, first + 1);
  run({.then = {KeyStep::erase("c")}});
  put("c", "2");
  const Transacted read = run({.then = {KeyStep::get("a", "z")}});
  EXPECT_EQ(read.found[0].at(0).created_in, first);
  EXPECT_EQ(read.found[0].at(1).created_in, first + 3);
}

TEST_F(EtcdContract, ATransactionThatIsRefusedChangesNothing) {
  const KeyStep good = KeyStep::put("b", "1");
  EXPECT_THAT(refusal_of({.then = {good, good}}), HasSubstr("duplicate key"));
  EXPECT_THAT(refusal_of({.then = {good, KeyStep::erase("a", "c")}}), HasSubstr("duplicate key"));
  EXPECT_THAT(refusal_of({.then = {good, KeyStep::put("c", "1", 404)}}),
              HasSubstr("lease not found"));
  EXPECT_THAT(refusal_of({.then = {good}, .otherwise = std::vector(129, KeyStep::get("b"))}),
              HasSubstr("too many operations"));
  EXPECT_THAT(refusal_of({.then = {KeyStep::put("b", std::string(1600 << 10, 'x'))}}),
              HasSubstr("too large"));
  EXPECT_THAT(keys(), IsEmpty());
}

TEST_F(EtcdContract, RevokingALeaseErasesItsKeysAndEachCallCanBeRepeated) {
  for (int twice = 0; twice < 2; ++twice) ASSERT_EQ(refusal(etcd->grant_lease(11, 10min)), "");
  put("b", "leased", 11);
  put("c", "leased", 11);
  put("c", "no longer");
  EXPECT_TRUE(*etcd->renew_lease(11));
  for (int twice = 0; twice < 2; ++twice) ASSERT_EQ(refusal(etcd->revoke_lease(11)), "");
  EXPECT_THAT(keys(), ElementsAre("c"));
  EXPECT_FALSE(*etcd->renew_lease(11));

  // So a grant that comes late brings a lease back, though not its keys.
  ASSERT_EQ(refusal(etcd->grant_lease(11, 10min)), "");
  EXPECT_TRUE(*etcd->renew_lease(11));
  EXPECT_THAT(keys(), ElementsAre("c"));
}

TEST_F(EtcdContract, ALeaseEndsByItself) {
  ASSERT_EQ(refusal(etcd->grant_lease(12, 10min)), "");
  ASSERT_EQ(refusal(etcd->grant_lease(13, 2s)), "");
  put("b", "long", 12);
  put("c", "short", 13);
  ASSERT_TRUE(comes_true([&] { return holds({"c"}); }));
  EXPECT_THAT(keys(), ElementsAre("b"));
  EXPECT_FALSE(*etcd->renew_lease(13));
}

TEST_F(EtcdContract, OnlyCompactionFreesWhatWasErased) {
  constexpr std::uint64_t kValueBytes = 1 << 20;
  const auto in_use = [&] { return *etcd->bytes_in_use(); };
  put("b", std::string(kValueBytes, 'x'));
  put("c", "kept");
  const std::int64_t revision = run({.then = {KeyStep::erase("b")}}).revision;
  EXPECT_TRUE(comes_true([&] { return in_use() >= kValueBytes; }));

  EXPECT_THAT(refusal(etcd->compact(revision + 1)), HasSubstr("future revision"));
  for (int twice = 0; twice < 2; ++twice) ASSERT_EQ(refusal(etcd->compact(revision)), "");
  // Its database counts pages as free only after further writes.
  EXPECT_TRUE(comes_true([&] { return put("d", "x").held && in_use() < kValueBytes; }));
  EXPECT_THAT(keys(), ElementsAre("c", "d"));
}

// It must be the last, since the alarm stays.
TEST_F(EtcdContract, AFullStoreTakesNoPutAndNoLeaseButKeepsThoseThatItHas) {
  ASSERT_EQ(refusal(etcd->grant_lease(14, 10min)), "");
  const Transaction large{.then = {KeyStep::put("b", std::string(1 << 20, 'x'))}};
  ASSERT_TRUE(comes_true([&] { return !etcd->transact(large); }));

  const auto is_full = HasSubstr("database space exceeded");
  EXPECT_THAT(refusal_of({.then = {KeyStep::put("c", "x")}}), is_full);
  EXPECT_THAT(refusal_of({.expect = {{"b"}}, .then = {KeyStep::put("c", "x")}}), is_full);
  EXPECT_THAT(refusal(etcd->grant_lease(15, 10min)), is_full);
  EXPECT_TRUE(*etcd->renew_lease(14));
  EXPECT_EQ(refusal(etcd->revoke_lease(14)), "");
}

}  // namespace
}  // namespace usher::failover
