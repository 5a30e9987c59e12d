// The limits that only a whole process shows. tests/gateway/limits_test.cpp has the others.
#include <iostream>

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/machine.hpp"
#include "tests/access/guarded_server.hpp"
#include "tests/support/fake_client.hpp"

namespace usher::testing {
namespace {

class Capacity : public GuardedServer {
 protected:
  client::Socket dial_and_say_hello() const {
    client::Socket socket = dial();
    static_cast<void>(socket.write(frame_of(1, msg::Hello{kProtocolVersion})));
    return socket;
  }

  // One of the server's files in /proc, by its fields.
  std::uint64_t proc_field(const std::string& file, std::size_t index) {
    const std::string text = text_in(fmt::format("/proc/{}/{}", server_->process().pid(), file));
    return *parse_number<std::uint64_t>(split(text, ' ').at(index));
  }
  std::uint64_t resident_bytes() { return proc_field("statm", 1) * ::sysconf(_SC_PAGESIZE); }
  std::uint64_t processor_ticks() { return proc_field("stat", 13) + proc_field("stat", 14); }
};

std::string limit_met(const client::Failure& failure) {
  return fmt::format("{} {} {}", failure.name(), failure.facts.limit, failure.facts.allowed);
}

TEST_F(Capacity, APlanOverTheLimitIsRefusedAndASmallerOneSells) {
  start("limits.plan_seats = 10");
  client::Client admin = connect();
  EXPECT_EQ(limit_met(admin.call(server::hall_of(11)).error()), "limit_exceeded plan_seats 10");
  open_sale(admin);
  EXPECT_TRUE(connect().call(server::lock_of(0)));
}

TEST_F(Capacity, ShortOfMemoryOrDiskNewOrdersAreRefusedAndOldOnesEnd) {
  start("");
  client::Client admin = connect();
  open_sale(admin);
  for (const std::uint32_t seat : {0, 1}) ASSERT_TRUE(admin.call(server::lock_of(seat)));
  std::uint32_t seat = 0;
  for (const auto& [toml, refusal] :
       {std::pair("limits.memory = '1MiB'", "at_capacity memory 1048576"),
        std::pair("limits.free_disk = '1024TiB'", "at_capacity free_disk 1125899906842624")}) {
    server_->stop();
    std::ofstream(path("usher.toml")) << toml;
    server_->start();
    EXPECT_EQ(limit_met(connect().call(server::lock_of(5)).error()), refusal);
    const msg::Lock old = server::lock_of(seat++);
    EXPECT_TRUE(connect().call(msg::Release{old.order, old.buyer}));
  }
}

TEST_F(Capacity, ACrowdCannotTakeTheDescriptorsOfTheJournalAndSnapshots) {
  constexpr unsigned kOpenFiles = 100;
  start("journal.segment_bytes = '1MiB'", kOpenFiles);
  EXPECT_THAT(log(), HasSubstr("ulimit -n"));
  client::Client admin = connect();
  open_sale(admin);

  std::vector<client::Socket> crowd;
  std::size_t told = 0;
  while (crowd.size() < 2 * std::size_t{kOpenFiles}) {
    const Result<msg::Reply> reply = await_reply(crowd.emplace_back(dial_and_say_hello()));
    told += reply && reply->status == Status::too_many_connections ? 1 : 0;
  }
  EXPECT_GT(told, 0U);
  // Each of these takes a page of the journal, so they fill more than a file.
  for (std::uint8_t buyer = 1; buyer <= 150; ++buyer) {
    const msg::Lock lock = server::lock_of(0, buyer);
    ASSERT_TRUE(admin.call(lock) && admin.call(msg::Release{lock.order, lock.buyer}));
  }
  EXPECT_TRUE(admin.call(msg::TakeSnapshot{}));

  crowd.clear();
  EXPECT_TRUE(holds_within_a_minute([&] { return connect().call(msg::GetStatus{}).ok(); }));
  EXPECT_EQ(server_->stop(), 0);
}

TEST_F(Capacity, WithNoDescriptorLeftNewcomersWaitAndTheServerDoesNotSpin) {
  // Short of disk, the server prepares no journal file, and so needs no descriptor of its own.
  start("limits.free_disk = '1024TiB'");
  client::Client regular = connect();
  ASSERT_TRUE(regular.call(msg::GetStatus{}));
  const pid_t pid = server_->process().pid();
  rlimit usual{};
  ASSERT_EQ(::prlimit(pid, RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none{0, usual.rlim_max};
  ASSERT_EQ(::prlimit(pid, RLIMIT_NOFILE, &none, nullptr), 0);

  const client::Socket newcomer = dial_and_say_hello();
  const std::uint64_t ticks = processor_ticks();
  EXPECT_FALSE(newcomer.wait(false, client::deadline_in(std::chrono::milliseconds(600))));
  // A spinning thread would have used 60, and a loaded machine only makes it fewer.
  EXPECT_LT(processor_ticks() - ticks, 20U);
  EXPECT_TRUE(regular.call(msg::GetStatus{}));

  ASSERT_EQ(::prlimit(pid, RLIMIT_NOFILE, &usual, nullptr), 0);
  EXPECT_EQ(await_reply(newcomer)->status, Status::ok);
}

TEST_F(Capacity, TenThousandOpenConnectionsEachLockASeat) {
  constexpr std::uint32_t kClients = 10'000;
  if (server::raise_descriptor_limit() < kClients + 1000) GTEST_SKIP() << "raise `ulimit -Hn`";
  // A slow build would shed some of the locks.
  start("limits.burst_time = '1h'");
  client::Client admin = connect();
  open_sale(admin, kClients);

  const std::uint64_t before = resident_bytes();
  std::vector<client::Socket> crowd;
  while (crowd.size() < kClients) {
    // In waves that the listener's backlog can hold.
    for (int wave = 0; wave < 100; ++wave) crowd.push_back(dial_and_say_hello());
    for (const client::Socket& socket : std::span(crowd).last(100)) {
      ASSERT_EQ(await_reply(socket)->status, Status::ok);
    }
  }
  std::cout << "resident bytes per connection: "
            << static_cast<std::int64_t>(resident_bytes() - before) / kClients << '\n';

  for (std::uint32_t seat = 0; seat < kClients; ++seat) {
    ASSERT_TRUE(crowd[seat].write(frame_of(2, server::lock_of(seat))));
  }
  for (const client::Socket& socket : crowd) ASSERT_EQ(await_reply(socket)->status, Status::ok);
  EXPECT_EQ(admin.call(msg::GetStatus{})->orders, kClients);
}

}  // namespace
}  // namespace usher::testing
