// The meters and the health check, on the stages alone.
#include "server/metrics/metrics.hpp"

#include <fstream>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/server/stages_rig.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

class MetricsTest : public ::testing::Test {
 protected:
  // NaN, which equals nothing, if there is no such sample.
  double value(const std::string& sample) const {
    const std::string text = rig.metrics.text();
    const std::string start = "\nusher_" + sample + " ";
    const std::size_t at = text.find(start);
    return at == std::string::npos ? NAN : std::stod(text.substr(at + start.size()));
  }

  double requests(const std::string& operation, const std::string& status) const {
    return value("requests_total{operation=\"" + operation + "\",status=\"" + status + "\"}");
  }

  StagesRig rig{{.memory_limit_bytes = 1 << 30}};
};

TEST_F(MetricsTest, CountRequestsByOperationAndStatusWhoeverAnswered) {
  rig.ask(4, lock_of(0));
  rig.ask(5, lock_of(0, 2));
  rig.ask(6, lock_of(0, 3));
  rig.ask(7, msg::GetStatus{});
  rig.ask(8, msg::Hello{kProtocolVersion});
  rig.client->send_bytes(Bytes(16, 0xff));
  rig.run();
  EXPECT_EQ(requests("lock", "ok"), 1);
  EXPECT_EQ(requests("lock", "seat_taken"), 2);
  EXPECT_EQ(requests("get_status", "ok"), 1);
  EXPECT_EQ(requests("sell", "ok"), 0);
  EXPECT_EQ(requests("hello", "ok"), 1);
  EXPECT_EQ(requests("hello", "invalid_request"), 1);
  EXPECT_EQ(requests("none", "frame_too_large"), 1);
}

TEST_F(MetricsTest, ASlowSyncShowsInTheRingsAndThenInBothHistograms) {
  const double quick_syncs = value("sync_duration_seconds_count");
  rig.log.stalled = true;
  rig.ask(4, lock_of(0));
  rig.pass(20ms);
  rig.client->send(5, msg::GetStatus{});
  rig.ask(6, msg::GetStatus{});
  EXPECT_EQ(value(R"(ring_depth{stage="journal"})"), 2);
  EXPECT_EQ(value("sequence"), 2);

  rig.clock.advance(10ms);
  rig.log.stalled = false;
  rig.run();
  EXPECT_EQ(value(R"(ring_depth{stage="journal"})"), 0);
  EXPECT_EQ(value("sequence"), 3);
  EXPECT_EQ(value(R"(sync_duration_seconds_bucket{le="0.025"})"), quick_syncs);
  EXPECT_EQ(value(R"(sync_duration_seconds_bucket{le="0.05"})"), quick_syncs + 1);
  EXPECT_EQ(value("commit_size_bytes_sum"), rig.log.records.size());
  // The two that set up the sale took no time, the two reads 10 ms, and the lock 30.
  EXPECT_EQ(value(R"(request_duration_seconds_bucket{le="0.005"})"), 2);
  EXPECT_EQ(value(R"(request_duration_seconds_bucket{le="0.01"})"), 4);
  EXPECT_EQ(value("request_duration_seconds_count"), 5);
  EXPECT_DOUBLE_EQ(value("request_duration_seconds_sum"), 0.05);
}

TEST_F(MetricsTest, TellOfSnapshotsThatFailAndThoseThatDoNot) {
  rig.pass(1min);
  rig.ask(4, msg::TakeSnapshot{});
  rig.snapshotter.outcome = Error{"no space left"};
  rig.run();
  EXPECT_EQ(value("snapshot_failures_total"), 1);
  EXPECT_EQ(value("snapshot_age_seconds"), 60);
  EXPECT_EQ(requests("take_snapshot", "internal_error"), 1);

  rig.ask(5, msg::TakeSnapshot{});
  rig.snapshotter.succeed();
  rig.pass(2s);
  EXPECT_EQ(value("snapshot_age_seconds"), 2);
  EXPECT_EQ(value("snapshot_sequence"), 2);
}

TEST_F(MetricsTest, ShowTheStateTheClockAndWhatIsShort) {
  rig.ask(4, lock_of(0));
  rig.ask(5, msg::Sell{.order = {{9}}, .payment = "stray", .amount = 100});
  EXPECT_EQ(value("at_capacity"), 0);
  rig.clock.step_wall(-90s);
  rig.pipeline.disk_low = true;
  rig.run();
  EXPECT_EQ(value("orders"), 1);
  EXPECT_EQ(value("showings"), 1);
  EXPECT_EQ(value("refunds_due"), 1);
  EXPECT_EQ(value("clock_skew_seconds"), -90);
  EXPECT_EQ(value("disk_low"), 1);
  EXPECT_EQ(value("at_capacity"), 1);
  EXPECT_EQ(value("memory_limit_bytes"), 1 << 30);
}

TEST_F(MetricsTest, TheOperationGivesTheSameFiguresAsThePage) {
  rig.ask(4, lock_of(0));
  ASSERT_EQ(rig.ask(5, msg::GetMetrics{}), only(5));
  const auto& metrics = rig.answer<msg::Metrics>();
  EXPECT_EQ(metrics.requests_total, 4U);
  EXPECT_THAT(metrics.requests, ::testing::Contains(msg::RequestCount{"lock", "ok", 1}));
  EXPECT_EQ(metrics.latency->count, 3U);
  EXPECT_EQ(metrics.latency->buckets.front(), (msg::LatencyBucket{0.0001, 3}));
  EXPECT_EQ(metrics.gauges.size(), 22U);
  for (const auto& [name, number] : metrics.gauges) {
    if (name.starts_with("ring_depth_")) continue;
    EXPECT_EQ(number, value(name)) << name;
  }
}

TEST_F(MetricsTest, TheManualListsEachOneWithItsType) {
  std::set<std::pair<std::string, std::string>> served;
  std::istringstream page(rig.metrics.text());
  for (std::string word, name, type; page >> word;) {
    if (word == "TYPE" && page >> name >> type) served.emplace('`' + name + '`', type);
  }
  std::set<std::pair<std::string, std::string>> listed;
  std::ifstream manual(USHER_SOURCE_DIR "/docs/reference/metrics.md");
  for (std::string line, bar, name, type; std::getline(manual, line);) {
    if (!line.starts_with("| `usher_")) continue;
    std::istringstream(line) >> bar >> name >> bar >> type;
    listed.emplace(name, type);
  }
  EXPECT_GT(served.size(), 20U);
  EXPECT_EQ(listed, served);
}

// "" while there is no verdict.
std::string verdict_of(HealthCheck& check) {
  const auto verdict = check.poll();
  if (!verdict) return "";
  return *verdict ? "ok" : verdict->error().message;
}

TEST(Health, NeedsEveryStageAndMakesAnIdleServerWriteNothing) {
  StagesRig rig;
  rig.pass(1min);
  const auto writes = std::pair(rig.log.commits, rig.log.seals);
  HealthCheck check(rig.pipeline, rig.clock, 2s);
  EXPECT_EQ(verdict_of(check), "");
  rig.engine.step();
  EXPECT_EQ(verdict_of(check), "");
  ASSERT_TRUE(rig.journal.step());
  EXPECT_EQ(verdict_of(check), "");
  rig.replies.step();
  EXPECT_EQ(verdict_of(check), "ok");
  rig.pass(1min);
  EXPECT_EQ(std::pair(rig.log.commits, rig.log.seals), writes);
}

TEST(Health, NamesTheStageThatIsStuck) {
  StagesRig rig;
  HealthCheck check(rig.pipeline, rig.clock, 2s);
  rig.clock.advance(2s);
  EXPECT_THAT(verdict_of(check), HasSubstr("the engine is stuck"));
  rig.engine.step();
  EXPECT_THAT(verdict_of(check), HasSubstr("the journal is stuck"));
  ASSERT_TRUE(rig.journal.step());
  EXPECT_THAT(verdict_of(check), HasSubstr("the gateway is stuck"));
}

TEST(Health, BlamesAStalledSyncEvenWhenItHasBroughtTheEngineToAHalt) {
  StagesRig rig({.pipeline = {.batch_slots = 2}});
  rig.log.stalled = true;
  rig.ask(4, lock_of(0));
  rig.ask(5, lock_of(1));
  HealthCheck check(rig.pipeline, rig.clock, 2s);
  rig.pass(1999ms);
  ASSERT_TRUE(rig.engine_step.blocked);
  EXPECT_EQ(verdict_of(check), "");
  rig.pass(1ms);
  EXPECT_THAT(verdict_of(check), HasSubstr("the journal is stuck"));

  rig.log.stalled = false;
  HealthCheck next(rig.pipeline, rig.clock, 2s);
  rig.run();
  EXPECT_EQ(verdict_of(next), "ok");
}

}  // namespace
}  // namespace usher::server
