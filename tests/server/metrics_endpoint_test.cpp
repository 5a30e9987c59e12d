// /metrics and /healthz over real sockets.
#include <atomic>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/cpp/client.hpp"
#include "server/server.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

client::Socket connect_and_say(std::uint16_t port, const std::string& text) {
  client::Socket socket = *client::Socket::connect({"127.0.0.1", port}, client::deadline_in(1min));
  const Bytes bytes(text.begin(), text.end());
  for (ByteView rest = bytes; !rest.empty() && socket.wait(true, client::deadline_in(1min));) {
    rest = rest.subspan(*socket.write(rest));
  }
  return socket;
}

std::string read_to_end(const client::Socket& socket) {
  std::string text;
  for (Bytes chunk(4096); socket.wait(false, client::deadline_in(1min));) {
    const auto count = socket.read(chunk);
    if (!count) return text;
    text += text_of(ByteView(chunk).first(*count));
  }
  return "the connection stayed open";
}

std::string fetch(std::uint16_t port, const std::string& path, const std::string& method = "GET") {
  return read_to_end(connect_and_say(port, method + " " + path + " HTTP/1.1\r\nHost: x\r\n\r\n"));
}

// Its syncs block, as a real disk's do, for as long as another thread says.
struct HangingLog final : persistence::Log {
  std::size_t commit_bytes() const override { return 1 << 18; }
  Result<void> begin_append(Sequence, Sequence, ByteView) override { return {}; }
  Result<void> seal() override { return {}; }
  Result<bool> poll() override {
    ++syncs;
    syncs.notify_all();
    hanging.wait(true);
    return true;
  }

  std::atomic<int> syncs = 0;
  std::atomic<bool> hanging = false;
};

class MetricsEndpointTest : public ::testing::Test {
 protected:
  std::uint16_t start() {
    SystemRandom random;
    persistence::Store store =
        *persistence::open_store(disk, clock, random, {.segment_bytes = 1 << 16});
    auto owned = std::make_unique<HangingLog>();
    log = owned.get();
    store.log = std::move(owned);
    server = *Server::start(settings, std::move(store), clock, snapshotter);
    return server->metrics_port();
  }

  testing::MemoryDisk disk;
  SystemClock clock;
  FakeSnapshotter snapshotter;
  ServerSettings settings{
      .pin_engine = false,
      .metrics = {.host = "127.0.0.1", .health_time = 1min, .client_time = 2min}};
  HangingLog* log = nullptr;
  std::unique_ptr<Server> server;
};

TEST_F(MetricsEndpointTest, IsOffUnlessAskedFor) {
  settings.metrics = {};
  EXPECT_EQ(start(), 0);
}

TEST_F(MetricsEndpointTest, AnIdleServerIsHealthyWithoutASync) {
  const std::uint16_t port = start();
  EXPECT_THAT(fetch(port, "/healthz"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\nok\n")));
  EXPECT_THAT(fetch(port, "/healthz?from=balancer", "HEAD"),
              AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n\r\n")));
  EXPECT_EQ(log->syncs, 0);
}

TEST_F(MetricsEndpointTest, AHangingSyncFailsTheCheckWhileMetricsAreStillServed) {
  settings.metrics.health_time = 50ms;
  const std::uint16_t port = start();
  log->hanging = true;
  std::jthread admin([&] {
    client::Client client({.addresses = {{"127.0.0.1", server->port()}}, .timeout = 1min});
    EXPECT_TRUE(client.call(hall_of(1)));
  });
  log->syncs.wait(0);
  EXPECT_THAT(fetch(port, "/healthz"),
              AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("the journal is stuck")));
  EXPECT_THAT(fetch(port, "/metrics"),
              AllOf(HasSubstr("\nusher_orders 0\n"), HasSubstr("\nusher_connections 1\n")));
  log->hanging = false;
  log->hanging.notify_all();
}

TEST_F(MetricsEndpointTest, RefusesWhatItDoesNotServe) {
  const std::uint16_t port = start();
  EXPECT_THAT(fetch(port, "/"), AllOf(StartsWith("HTTP/1.1 404"), HasSubstr("/metrics")));
  EXPECT_THAT(fetch(port, "/metrics", "POST"), StartsWith("HTTP/1.1 405"));
  EXPECT_THAT(fetch(port, "/" + std::string(100'000, 'x')), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(read_to_end(connect_and_say(port, "\x01\x02 not HTTP\r\n\r\n")),
              StartsWith("HTTP/1.1 400"));
}

TEST_F(MetricsEndpointTest, IdleConnectionsMakeWayForAHealthCheck) {
  settings.metrics.connections = 2;
  const std::uint16_t port = start();
  const client::Socket oldest = connect_and_say(port, "");
  const client::Socket newer = connect_and_say(port, "GET /met");
  EXPECT_THAT(fetch(port, "/healthz"), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(read_to_end(oldest), "");
}

TEST_F(MetricsEndpointTest, ARequestThatNeverEndsIsDropped) {
  settings.metrics.client_time = 20ms;
  EXPECT_EQ(read_to_end(connect_and_say(start(), "GET /metrics HTTP/1.1\r\n")), "");
}

TEST_F(MetricsEndpointTest, SaysHowToFixAPortInUse) {
  settings.metrics.port = start();
  const auto second = Server::start(settings, {.state = engine::make_state(1)}, clock, snapshotter);
  EXPECT_THAT(second.error().message, HasSubstr("give --metrics a free port"));
}

}  // namespace
}  // namespace usher::server
