// Backup, replay and repair with the real executable.

#include <atomic>
#include <fstream>
#include <thread>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "base/clock.hpp"
#include "client/cpp/client.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/server_process.hpp"

namespace usher::cli {
namespace {

class Restore : public ::testing::Test {
 protected:
  static constexpr std::uint32_t kSeats = 3000;

  void SetUp() override {
    ASSERT_TRUE(shop_.call(server::hall_of(kSeats)));
    ASSERT_TRUE(shop_.call(server::gala_after(SystemClock().wall())));
  }

  client::Client connect() const {
    return client::Client({.addresses = {server_.address()},
                           .timeout = std::chrono::minutes(1),
                           .connect_timeout = std::chrono::minutes(1)});
  }
  void sell(std::uint32_t seat) {
    const msg::Lock lock = server::lock_of(seat);
    ASSERT_TRUE(shop_.call(msg::Book{.order = lock.order, .buyer = "li", .items = lock.items}));
  }
  std::string output(std::vector<std::string> words, int exit_code = 0) {
    testing::UsherProcess process(std::move(words),
                                  {"USHER_SERVER=" + to_string(server_.address())});
    EXPECT_EQ(process.wait(), exit_code) << process.output() << process.errors();
    return process.output();
  }
  boost::json::value usher(std::vector<std::string> words, int exit_code = 0) {
    words.insert(words.end(), {"--json"});
    return boost::json::parse(output(std::move(words), exit_code));
  }

  testing::ServerProcess server_;
  client::Client shop_ = connect();
  const std::string data_ = server_.data_folder();
  const std::string copy_ = server_.folder() / "copy";
};

TEST_F(Restore, ABackupUnderLoadHasEverySaleConfirmedBeforeIt) {
  std::atomic<std::uint32_t> sold = 0;
  for (; sold < 20; ++sold) sell(sold);
  std::jthread load([&](const std::stop_token& stop) {
    for (; sold < kSeats && !stop.stop_requested(); ++sold) sell(sold);
  });
  output({"snapshot", "--timeout", "1m"});
  const std::uint32_t confirmed = sold;
  const auto backup = usher({"backup", copy_, "--timeout", "1m"});
  load = {};
  ASSERT_EQ(backup.at("status"), "ok");
  server_.kill();
  const std::string sequence = std::to_string(backup.at("sequence").as_int64());
  EXPECT_EQ(usher({"replay", "--data", data_, "--until", sequence}).at("state_hash"),
            backup.at("state_hash"));

  std::filesystem::remove_all(data_);
  std::filesystem::rename(copy_, data_);
  server_.start();
  shop_ = connect();
  for (std::uint32_t seat = 0; seat < confirmed; ++seat) {
    const auto order = shop_.call(msg::GetOrder{.order = server::lock_of(seat).order});
    ASSERT_TRUE(order && order->state == msg::OrderState::sold) << seat;
  }
  EXPECT_NE(usher({"status"}).at("store"), backup.at("source_store"));
}

TEST_F(Restore, ABackupOverwritesNothingAndAFailedOneLeavesNoFolder) {
  EXPECT_THAT(output({"backup", server_.folder(), "--json"}, 2), ::testing::HasSubstr("not empty"));
  // The server stays up, so that no stranger can take its port, but does not answer.
  ::kill(server_.process().pid(), SIGSTOP);
  EXPECT_EQ(usher({"backup", copy_, "--timeout", "50ms"}, 3).at("status"), "unreachable");
  ::kill(server_.process().pid(), SIGCONT);
  EXPECT_FALSE(std::filesystem::exists(copy_));
}

TEST_F(Restore, ARepairWaitsToBeToldAndLeavesAFolderThatStarts) {
  for (std::uint32_t seat = 0; seat < 3; ++seat) sell(seat);
  EXPECT_THAT(output({"repair", "--data", data_, "--json"}, 2), ::testing::HasSubstr("in use"));
  server_.stop();
  EXPECT_EQ(usher({"repair", "--data", data_, "--apply"}).at("repaired"), false);
  const auto printed = output({"replay", "--data", data_, "--print", "--from", "5"});
  EXPECT_EQ(boost::json::parse(printed).at("type"), "order_booked");

  // Spoils the commit of the second sale.
  const Uuid order = server::lock_of(1).order;
  for (const auto& entry : std::filesystem::directory_iterator(data_)) {
    std::fstream file(entry.path());
    std::string bytes(1 << 18, '\0');
    file.read(bytes.data(), std::ssize(bytes));
    const std::size_t at = bytes.find(std::string(text_of(order.bytes)) + "\x01\x02li");
    file.clear();
    if (at != std::string::npos) file.seekp(static_cast<std::streamoff>(at)).put('x');
  }
  const auto plan = usher({"repair", "--data", data_}, 1);
  EXPECT_EQ(plan.at("sequence"), 3);
  EXPECT_EQ(plan.at("unreadable"), boost::json::parse(R"([{"first": 4, "last": 4}])"));
  EXPECT_EQ(plan.at("dropped_sales").at(0), boost::json::parse(printed));
  EXPECT_THAT(output({"repair", "--data", data_, "--apply"}), ::testing::HasSubstr(printed));
  server_.start();
  EXPECT_EQ(usher({"status"}).at("orders"), 1);
}

}  // namespace
}  // namespace usher::cli
