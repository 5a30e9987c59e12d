// The real stages and the real journal on one thread, with a disk in memory.

#include <numeric>

#include <gmock/gmock.h>

#include "persistence/snapshots/snapshot.hpp"
#include "persistence/store.hpp"
#include "schemas/cpp/event_cursor.hpp"
#include "server/reads/reader_stage.hpp"
#include "tests/server/stages_rig.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

// While it is held, appends reach the file and are not reported as durable.
struct HeldLog final : persistence::Log {
  explicit HeldLog(Log& real) : log(real) {}
  std::size_t commit_bytes() const override { return log.commit_bytes(); }
  Result<void> begin_append(Sequence first, Sequence last, ByteView bytes) override {
    USHER_TRY(log.begin_append(first, last, bytes));
    while (!*log.poll()) {
    }
    return {};
  }
  Result<bool> poll() override { return !held; }
  Result<void> seal() override { return log.seal(); }

  Log& log;
  bool held = false;
};

struct FeedStore {
  persistence::Store store;
  HeldLog log{*store.log};
  FakeSnapshotter snapshotter;
};

// One run of a server, with one client.
struct FeedServer : FeedStore, Stages {
  FeedServer(persistence::Disk& disk, testing::FakeClock& clock, Random& random)
      : FeedStore{*persistence::open_store(
            disk, clock, random,
            {.block_bytes = 512, .frame_bytes = 1024, .segment_bytes = 8192, .min_free_bytes = 0})},
        Stages({.pipeline = {.folder_reads = 4}, .journal = {.sync_gap = {}}}, store, log, clock,
               random, snapshotter) {
    client->say_hello();
    run();
  }

  std::vector<msg::Reply> run() {
    for (bool active = true; active;) {
      active = client->pump();
      active |= replies.take_requests();
      engine_step = engine.step();
      active |= engine_step.published || engine_step.sent_read;
      active |= reader.step().answered;
      active |= journal.step()->released;
      active |= replies.step() || gateway.has_work();
      gateway.flush();
    }
    return client->take_replies();
  }

  std::shared_ptr<testing::FakeClient> client = testing::FakeClient::connect(gateway);
  EngineStage::Step engine_step;
};

std::vector<Sequence> sequences_of(const std::vector<msg::Event>& events) {
  std::vector<Sequence> sequences(events.size());
  std::ranges::transform(events, sequences.begin(), &msg::Event::sequence);
  return sequences;
}

class Feed : public ::testing::Test {
 protected:
  Feed() {
    start(disk_);
    ask(hall_of(200));
    ask(gala_after(clock_.wall()));
  }

  void start(persistence::Disk& disk) { server_.emplace(disk, clock_, random_); }
  std::vector<msg::Reply> pass(Duration time) {
    clock_.advance(time);
    return server_->run();
  }
  void send(msg::Operation operation) { server_->client->send(2, std::move(operation)); }
  msg::Reply ask(msg::Operation operation) {
    send(std::move(operation));
    return server_->run().at(0);
  }
  static msg::EventPage page_in(const msg::Reply& reply) {
    return std::get<msg::EventPage>(reply.body);
  }
  msg::EventPage read(const msg::ReadEvents& request = {}) { return page_in(ask(request)); }
  std::string now() { return read({.from_now = true}).next; }
  // Three to a commit.
  void lock_seats(std::uint32_t first, std::uint32_t end) {
    for (std::uint32_t seat = first; seat < end; ++seat) {
      send(lock_of(seat));
      if (seat % 3 == 0 || seat + 1 == end) pass(1ms);
    }
  }
  void snapshot_and_forget_history() {
    pass(1ms);
    ASSERT_TRUE(
        persistence::take_snapshot(disk_, clock_, random_, server_->pipeline.durable_sequence,
                                   {.bytes_per_second = 0, .history = {}, .history_bytes = 0}));
  }

  testing::FakeClock clock_;
  SeededRandom random_{1};
  testing::MemoryDisk disk_;
  // Declared here to outlive the server.
  std::optional<testing::MemoryDisk> other_disk_;
  std::optional<FeedServer> server_;
};

TEST_F(Feed, PagesOfAnySizeGiveEachEventOnceAcrossCommitsAndSegments) {
  lock_seats(0, 100);
  const std::vector<msg::Event> all = read().events;
  std::vector<Sequence> expected(102);
  std::iota(expected.begin(), expected.end(), 1);
  ASSERT_EQ(sequences_of(all), expected);

  for (const std::uint32_t limit : {1, 7}) {
    std::vector<msg::Event> paged;
    for (msg::EventPage page{.behind = 1}; page.behind > 0;) {
      page = read({.after = page.next, .limit = limit});
      paged.insert(paged.end(), page.events.begin(), page.events.end());
      EXPECT_EQ(page.behind, all.size() - paged.size());
    }
    EXPECT_EQ(paged, all);
  }
}

TEST_F(Feed, EveryEventsCursorStillWorksAfterAPowerCut) {
  lock_seats(0, 60);
  const std::vector<msg::Event> all = read().events;
  server_.reset();
  disk_.lose_power(random_);
  start(disk_);
  for (std::size_t at = all.size() - 1; at > 0; --at) {
    EXPECT_THAT(read({.after = all[at - 1].cursor, .limit = 1}).events, ElementsAre(all[at]));
  }
  EXPECT_THAT(read({.after = all.back().cursor}).events, IsEmpty());
}

TEST_F(Feed, FollowingDoesNotReadItsSegmentAgain) {
  lock_seats(0, 7);
  const std::string cursor = read().next;
  const std::string segment = persistence::file_name(persistence::FileKind::kSegment, 1);
  Bytes damaged = disk_.contents(segment);
  damaged.at(600) ^= 1;
  disk_.put(segment, damaged);

  lock_seats(7, 8);
  EXPECT_THAT(sequences_of(read({.after = cursor}).events), ElementsAre(10));
  EXPECT_EQ(ask(msg::ReadEvents{}).status, Status::internal_error);
}

TEST_F(Feed, FromNowLeavesOutWhatCameBefore) {
  lock_seats(0, 2);
  const std::string cursor = now();
  lock_seats(2, 3);
  EXPECT_THAT(sequences_of(read({.after = cursor}).events), ElementsAre(5));
  EXPECT_EQ(ask(msg::ReadEvents{.after = cursor, .from_now = true}).status,
            Status::invalid_request);
}

TEST_F(Feed, ALockRunsOutOnAServerWithNoTrafficAndTheEventIsPublished) {
  msg::Lock lock = lock_of(7);
  lock.duration_ms = 2000;
  ask(lock);
  send(msg::ReadEvents{.after = now(), .wait_ms = 30'000});

  // Time passes only as far as the engine itself asks to sleep.
  std::vector<msg::Reply> replies = server_->run();
  const Instant locked_at = clock_.wall();
  while (replies.empty()) replies = pass(std::max(server_->engine_step.wait, Duration(1)));
  EXPECT_LT(clock_.wall() - locked_at, 2100ms);
  const msg::Event event = page_in(replies[0]).events.at(0);
  EXPECT_EQ(event.type, msg::EventType::order_expired);
  EXPECT_THAT(event.order->items.at(0).seats, ElementsAre(7));
  EXPECT_EQ(std::get<msg::SeatMap>(ask(msg::GetSeatMap{"gala"}).body).counts->free, 200);
}

TEST_F(Feed, NoEventIsVisibleBeforeItIsDurable) {
  const std::string cursor = now();
  server_->log.held = true;
  send(lock_of(1));
  server_->client->send(3, msg::ReadEvents{.after = cursor});
  server_->client->send(4, msg::ReadEvents{.after = cursor, .wait_ms = 30'000});
  EXPECT_THAT(pass(1s), IsEmpty());
  EXPECT_THAT(pass(1s), IsEmpty());

  server_->log.held = false;
  const std::vector<msg::Reply> replies = pass(0ms);
  ASSERT_THAT(replies, SizeIs(3));
  // This page was read while the lock was in the file already.
  EXPECT_THAT(page_in(replies[1]).events, IsEmpty());
  EXPECT_THAT(sequences_of(page_in(replies[2]).events), ElementsAre(3));
}

TEST_F(Feed, AWaitEndsEmptyAtItsTimeAndHoldsUpNoOtherRequest) {
  const std::string cursor = read().next;
  for (int consumer = 0; consumer < 50; ++consumer)
    send(msg::ReadEvents{.after = cursor, .wait_ms = 1000});
  EXPECT_THAT(read().events, SizeIs(2));
  EXPECT_THAT(pass(999ms), IsEmpty());
  const std::vector<msg::Reply> replies = pass(1ms);
  ASSERT_THAT(replies, SizeIs(50));
  for (const msg::Reply& reply : replies)
    EXPECT_EQ(page_in(reply), (msg::EventPage{.next = cursor}));
}

TEST_F(Feed, AServerThatStopsAnswersThoseWhoWait) {
  send(msg::ReadEvents{.after = now(), .wait_ms = 30'000});
  EXPECT_THAT(pass(1s), IsEmpty());
  server_->gateway.stop();
  EXPECT_THAT(pass(EventPolls::kInterval), SizeIs(1));
  EXPECT_TRUE(server_->client->saw_end());
}

TEST_F(Feed, HousekeepingMovesTheCursorWithoutAnEvent) {
  ask(lock_of(1));
  pass(6min);
  const std::string cursor = read().next;
  pass(2h);
  const msg::EventPage page = read({.after = cursor});
  EXPECT_THAT(page.events, IsEmpty());
  EXPECT_NE(page.next, cursor);
  EXPECT_EQ(page.behind, 0);
}

TEST_F(Feed, ACursorOlderThanTheKeptHistoryIsToldWhatToDo) {
  lock_seats(0, 100);
  const std::vector<msg::Event> all = read().events;
  read({.limit = 3});
  snapshot_and_forget_history();
  lock_seats(100, 101);
  snapshot_and_forget_history();

  const Sequence oldest = read().events.at(0).sequence;
  ASSERT_GT(oldest, 10);
  EXPECT_EQ(read({.after = all.at(oldest - 2).cursor}).events.at(0).sequence, oldest);
  for (const Sequence lost : {Sequence{4}, oldest - 1}) {
    const msg::Reply reply = ask(msg::ReadEvents{.after = all.at(lost - 2).cursor});
    EXPECT_EQ(reply.status, Status::history_gone);
    EXPECT_THAT(std::get<msg::Refusal>(reply.body).message, HasSubstr("usher report orders"));
  }
}

TEST_F(Feed, ACursorIsRefusedAfterARestoreEvenOnceTheStoreHasGrownPastIt) {
  const std::string before_backup = now();
  other_disk_.emplace(disk_);
  lock_seats(0, 3);
  const std::array undone{read().next, now()};

  clock_.advance(1min);
  start(*other_disk_);
  for (const std::uint32_t seat : {10, 20}) {
    for (const std::string& cursor : undone) {
      EXPECT_EQ(ask(msg::ReadEvents{.after = cursor}).status, Status::history_rewound);
    }
    lock_seats(seat, seat + 5);
  }
  EXPECT_THAT(read({.after = before_backup}).events, SizeIs(10));
}

TEST_F(Feed, ACursorOfAnotherStoreOrCutShortIsRefusedWithoutWaiting) {
  const std::string cursor = now();
  for (const std::string& bad : {cursor.substr(0, cursor.size() - 1), cursor + "0",
                                 std::string("12"), std::string(cursor.size(), 'x')}) {
    EXPECT_EQ(ask(msg::ReadEvents{.after = bad, .wait_ms = 1000}).status, Status::invalid_request);
  }
  start(other_disk_.emplace());
  EXPECT_EQ(ask(msg::ReadEvents{.after = cursor, .wait_ms = 1000}).status, Status::foreign_cursor);

  const msg::EventPage empty = read();
  EXPECT_THAT(empty.events, IsEmpty());
  ask(hall_of(1));
  EXPECT_THAT(sequences_of(read({.after = empty.next}).events), ElementsAre(1));
}

}  // namespace
}  // namespace usher::server
