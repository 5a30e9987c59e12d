// The threads, real sockets and a real folder, in one process.
#include "server/server.hpp"

#include <atomic>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

#include "client/cpp/transport/connection.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/memory_disk.hpp"
#include "tests/support/temp_folder.hpp"

namespace usher::server {
namespace {

using msg::Status;
using ::testing::HasSubstr;

client::Deadline patience() { return client::deadline_in(std::chrono::minutes(1)); }

// Sends what is queued, and returns `count` replies or as many as came before the end.
std::vector<msg::Reply> await_replies(client::Connection& connection, std::size_t count) {
  std::vector<msg::Reply> replies;
  while (replies.size() < count && connection.flush() && connection.wait(patience()) &&
         connection.receive([&](const msg::Reply& reply) { replies.push_back(reply); })) {
  }
  return replies;
}

msg::Reply call(client::Connection& connection, msg::Operation operation) {
  connection.queue({2, std::move(operation)});
  return await_replies(connection, 1).at(0);
}

class ThreadedServerTest : public ::testing::Test {
 protected:
  static constexpr std::uint32_t kSeats = 400;

  // Tiny rings, so that every thread often has to wait for another. That must not count as
  // overload.
  ThreadedServerTest() {
    settings_.pipeline = {
        .request_slots = 16, .batch_slots = 2, .burst_time = std::chrono::hours(1)};
  }

  persistence::Store recover() {
    SystemRandom random;
    return *persistence::open_store(*disk_, clock_, random,
                                    {.segment_bytes = 1 << 18, .min_free_bytes = min_free_bytes_});
  }

  void start() { server_ = *Server::start(settings_, recover(), clock_, snapshotter_); }

  void start_sale() {
    start();
    client::Connection admin = connect();
    ASSERT_EQ(call(admin, hall_of(kSeats)).status, Status::ok);
    ASSERT_EQ(call(admin, gala_after(clock_.wall())).status, Status::ok);
  }

  client::Address address() const { return {"127.0.0.1", server_->port()}; }
  client::Connection connect() const { return *client::Connection::open(address(), patience()); }

  testing::TempFolder folder_;
  std::unique_ptr<persistence::Disk> disk_ =
      *persistence::open_posix_disk(folder_.path(), persistence::FolderAccess::kOwner);
  std::uint64_t min_free_bytes_ = 0;
  SystemClock clock_;
  FakeSnapshotter snapshotter_;
  ServerSettings settings_{.pin_engine = false};
  std::unique_ptr<Server> server_;
};

TEST_F(ThreadedServerTest, RacingBuyersGetEachSeatOnceAndKeepItOverARestart) {
  start_sale();
  std::atomic<std::uint32_t> granted = 0;
  std::atomic<std::uint32_t> taken = 0;
  {
    std::vector<std::jthread> buyers;
    for (std::uint8_t buyer = 1; buyer <= 4; ++buyer) {
      buyers.emplace_back([&, buyer] {
        client::Connection connection = connect();
        for (std::uint32_t seat = 0; seat < kSeats; ++seat) {
          connection.queue({2 + seat, lock_of(seat, buyer)});
        }
        for (const msg::Reply& reply : await_replies(connection, kSeats)) {
          granted += reply.status == Status::ok;
          taken += reply.status == Status::seat_taken;
        }
      });
    }
  }
  EXPECT_EQ(granted, kSeats);
  EXPECT_EQ(taken, 3 * kSeats);
  server_.reset();
  EXPECT_EQ(engine::summarize(*recover().state).orders, kSeats);
}

TEST_F(ThreadedServerTest, StoppingUnderLoadAnswersExactlyWhatItDecided) {
  start_sale();
  client::Connection connection = connect();
  for (std::uint32_t seat = 0; seat < kSeats; ++seat) connection.queue({2 + seat, lock_of(seat)});
  std::size_t answered = await_replies(connection, 1).size();
  std::jthread stopper([this] { server_.reset(); });
  answered += await_replies(connection, SIZE_MAX).size();
  stopper.join();
  EXPECT_EQ(engine::summarize(*recover().state).orders, answered);
}

TEST_F(ThreadedServerTest, StoppingAnswersAWaitingSnapshot) {
  start();
  client::Connection connection = connect();
  connection.queue({3, msg::TakeSnapshot{}});
  ASSERT_EQ(call(connection, msg::GetStatus{}).id, 2U);
  server_.reset();
  EXPECT_EQ(await_replies(connection, 1).at(0).status, Status::internal_error);
}

TEST_F(ThreadedServerTest, ARefusalReachesAClientThatKeepsSending) {
  start();
  const client::Socket socket = *client::Socket::connect(address(), patience());
  const Bytes junk(std::size_t{8} << 20, 'G');
  for (ByteView rest = junk; !rest.empty() && socket.wait(true, patience());) {
    rest = rest.subspan(*socket.write(rest));
  }
  Bytes frame(4096);
  ASSERT_TRUE(socket.wait(false, patience()));
  frame.resize(*socket.read(frame));
  msg::Reply reply;
  ASSERT_TRUE(msg::decode_reply(frame, reply));
  EXPECT_EQ(reply.status, Status::frame_too_large);
}

TEST_F(ThreadedServerTest, AHalfClosedClientGetsMoreRepliesThanItsSocketHolds) {
  constexpr std::size_t kPages = 300;
  start_sale();
  client::Connection connection = connect();
  for (std::size_t page = 0; page < kPages; ++page) connection.queue({2, msg::GetPlan{"hall"}});
  ASSERT_TRUE(connection.flush() && !connection.has_unsent());
  ASSERT_EQ(::shutdown(connection.fd(), SHUT_WR), 0);
  EXPECT_EQ(await_replies(connection, SIZE_MAX).size(), kPages);
}

TEST_F(ThreadedServerTest, RefusesLocksWhenShortOfMemoryOrDisk) {
  start_sale();
  for (const bool memory : {true, false}) {
    server_.reset();
    settings_.memory_limit_bytes = memory ? 1 : 0;
    min_free_bytes_ = memory ? 0 : UINT64_MAX / 2;
    start();
    client::Connection connection = connect();
    const msg::Reply reply = call(connection, lock_of(0));
    ASSERT_EQ(reply.status, Status::at_capacity);
    EXPECT_THAT(std::get<msg::Refusal>(reply.body).message, HasSubstr(memory ? "memory" : "disk"));
  }
}

TEST_F(ThreadedServerTest, SaysHowToFixAPortInUse) {
  start();
  persistence::Store store{.state = engine::make_state(1)};
  const auto second =
      Server::start({.port = server_->port()}, std::move(store), clock_, snapshotter_);
  EXPECT_THAT(second.error().message, HasSubstr("--listen"));
}

TEST_F(ThreadedServerTest, AFailedSyncEndsTheProcess) {
  const auto serve_on_a_broken_disk = [this] {
    // This process will not get to remove a folder.
    std::filesystem::remove_all(folder_.path());
    testing::MemoryDisk disk;
    SystemRandom random;
    persistence::Store store = *persistence::open_store(disk, clock_, random);
    auto log = std::make_unique<FakeLog>();
    log->broken = true;
    store.log = std::move(log);
    server_ = *Server::start(settings_, std::move(store), clock_, snapshotter_);
    client::Connection connection = connect();
    call(connection, hall_of(1));
  };
  // The default style forks without exec, which is unsafe beside a sanitizer's thread.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(serve_on_a_broken_disk(), ::testing::ExitedWithCode(1), "the sync failed");
}

}  // namespace
}  // namespace usher::server
