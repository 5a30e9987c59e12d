// The generator against the real executable.
#include "bench/load.hpp"

#include <filesystem>
#include <optional>
#include <thread>

#include <gmock/gmock.h>

#include "client/cpp/transport/connection.hpp"
#include "tests/support/server_process.hpp"

namespace usher::bench {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class LoadOnServer : public ::testing::Test {
 protected:
  Load& set_up(std::string_view name, std::uint64_t requests, std::uint64_t rate = 0) {
    const Workload& workload = **workload_named(name);
    shape = {.pace = workload.pace, .seats = 400, .preset = preset};
    shape.pace.requests = requests;
    shape.pace.rate = rate;
    load.emplace(client::Options{.addresses = {server.address()}, .timeout = patience}, workload,
                 shape);
    const auto ready = load->set_up();
    if (!ready) throw std::runtime_error(ready.error().message);
    return *load;
  }

  boost::json::value finding(std::string_view pointer) {
    return boost::json::value(load->findings().fields).at_pointer(pointer);
  }

  std::vector<std::string> violations() { return load->audit()->first; }

  // On the same port, where the generator will look for it.
  void start_again() {
    restarted.emplace(std::vector<std::string>{"serve", "--data", server.data_folder(), "--listen",
                                               to_string(server.address())});
  }

  Observer crash_after(std::uint64_t answers) {
    return [this, answers](const Tally& tally) {
      if (restarted || tally.answered() < answers) return;
      server.kill();
      start_again();
    };
  }

  testing::ServerProcess server;
  std::optional<testing::UsherProcess> restarted;
  Duration patience = std::chrono::minutes(1);
  std::string preset;
  Shape shape;
  std::optional<Load> load;
};

TEST_F(LoadOnServer, GrantAndSingleAreGrantedEverythingOnOneServer) {
  for (const auto* name : {"grant", "single", "grant"}) {
    EXPECT_EQ(set_up(name, 500).run()->granted, 500);
    EXPECT_EQ(load->log().sale().showings().size(), 3);
    EXPECT_THAT(violations(), IsEmpty());
  }
}

TEST_F(LoadOnServer, AStampedeWinsEachPairOnce) {
  const auto tally = set_up("stampede", 4000).run();
  EXPECT_EQ(tally->granted, 200);
  EXPECT_EQ(tally->refusals.at(msg::Status::seat_taken), 3800);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, NobodyMeetsALimitAtOneConcertOrTheNext) {
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(set_up("concert", 500).run()->granted, 500);
    EXPECT_THAT(violations(), IsEmpty());
  }
  testing::UsherProcess list(
      {"showing", "list", "--json", "--server", to_string(server.address())});
  EXPECT_EQ(list.wait(), 0);
  EXPECT_THAT(list.output(), HasSubstr(R"("seats_per_device":"8")"));
}

TEST_F(LoadOnServer, EveryPurchaseIsPaidForAcrossAKillNine) {
  const auto tally = set_up("purchase", 6000).run(crash_after(2000));
  ASSERT_TRUE(tally) << tally.error().message;
  EXPECT_EQ(tally->granted, 6000);
  EXPECT_EQ(tally->sent_as(Action::checkout), 2000);
  for (const Entry& entry : load->log().entries()) ASSERT_TRUE(entry.is(msg::OrderState::sold));
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, PurchasesAtASetRateMayEndBetweenTwoSteps) {
  ASSERT_TRUE(set_up("purchase", 599, 100'000).run());
  EXPECT_EQ(load->log().entries().size(), 200);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, ARefusedLockEndsItsPurchase) {
  const std::string showing = set_up("purchase", 900).log().sale().showings().front();
  testing::UsherProcess pause(
      {"showing", "update", showing, "--pause", "--server", to_string(server.address())});
  ASSERT_EQ(pause.wait(), 0);
  const auto tally = load->run();
  EXPECT_EQ(tally->refused, 200);
  EXPECT_EQ(tally->granted, 300);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, ALaunchPassesItsAudit) {
  const auto tally = set_up("launch", 1000, 1000).run();
  EXPECT_GT(tally->granted, 0);
  EXPECT_EQ(tally->answered(), tally->sent);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, ALaunchUnderTheConcertPolicyPassesItsAudit) {
  preset = "concert";
  EXPECT_GT(set_up("launch", 1000, 1000).run()->granted, 500);
  EXPECT_THAT(violations(), IsEmpty());

  testing::UsherProcess list(
      {"showing", "list", "--json", "--server", to_string(server.address())});
  EXPECT_EQ(list.wait(), 0);
  EXPECT_THAT(list.output(), HasSubstr(R"("seats_per_buyer":"4")"));
}

TEST_F(LoadOnServer, ALaunchThatTheServerCannotKeepUpWithStopsSending) {
  const auto tally = set_up("launch", 20'000, 1'000'000).run([&](const Tally& so_far) {
    if (so_far.elapsed < kMaxLateness) std::this_thread::sleep_for(kMaxLateness);
    ASSERT_LE(so_far.sent - so_far.answered(), shape.pace.connections * shape.pace.in_flight);
  });
  EXPECT_LT(tally->sent, 20'000);
  EXPECT_FALSE(rate_held(*tally, shape.pace));
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, AnExpiryRunsUntilEverySeatOfTheCrowdIsFree) {
  const auto tally = set_up("expiry", 1000).run();
  EXPECT_EQ(finding("/expired"), 1000);
  EXPECT_FALSE(finding("/expiry_ms").is_null());
  EXPECT_GT(tally->granted, 0);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, BuyersWhoJoinAcrossAKillNineEachHaveOnePlace) {
  const auto tally = set_up("join", 3000).run(crash_after(1000));
  ASSERT_TRUE(tally) << tally.error().message;
  EXPECT_EQ(tally->granted, 3000);
  EXPECT_GT(finding("/admitted").as_uint64(), 0);
  EXPECT_GT(finding("/across_opening/max_ms").as_double(), 0);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, ScriptsInAQueueMeetTheLimitsAndStayWithinThem) {
  const auto tally = set_up("queue", 1'000'000).run();
  ASSERT_TRUE(tally) << tally.error().message;
  EXPECT_TRUE(finding("/sold_out").as_bool());
  EXPECT_GT(finding("/honest/seats").as_uint64(), 0);
  EXPECT_GT(finding("/scripts/seats").as_uint64(), 0);
  EXPECT_GT(tally->refusals.at(msg::Status::not_admitted), 0);
  EXPECT_GT(finding("/limits/seats_per_buyer").as_uint64(), 0);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, TheAuditFindsALimitLiftedBehindItsBack) {
  const std::string showing = set_up("queue", 1'000'000).log().sale().showings().front();
  bool lifted = false;
  ASSERT_TRUE(load->run([&](const Tally&) {
    if (std::exchange(lifted, true)) return;
    testing::UsherProcess update({"showing", "update", showing, "--set", "seats_per_device=none",
                                  "--set", "admit_per_second=1000", "--set", "seats_per_buyer=none",
                                  "--server", to_string(server.address())});
    EXPECT_EQ(update.wait(), 0) << update.errors();
  }));
  EXPECT_THAT(violations(), Contains(HasSubstr("seats, and the limit is")));
}

TEST_F(LoadOnServer, KillNineUnderGrantLosesNothing) {
  const auto tally = set_up("grant", 4000).run(crash_after(1000));
  EXPECT_GT(tally->reconnections, 0);
  EXPECT_EQ(tally->granted, 4000);
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, KillNineUnderALaunchLosesNothing) {
  ASSERT_TRUE(set_up("launch", 2000, 2000).run(crash_after(500)));
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_F(LoadOnServer, GivesUpOnAServerThatStaysAway) {
  patience = std::chrono::seconds(3);
  const auto tally = set_up("single", 1000).run([&](const Tally&) { server.kill(); });
  ASSERT_FALSE(tally);
  EXPECT_EQ(tally.error().kind, client::Failure::Kind::outcome_unknown);
}

TEST_F(LoadOnServer, TheAuditFindsAnOrderReleasedBehindItsBack) {
  ASSERT_TRUE(set_up("grant", 100).run());
  const Sale& sale = load->log().sale();
  const client::Deadline deadline = client::deadline_in(patience);
  auto other = client::Connection::open(server.address(), deadline);
  other->queue(Sale(sale).request({Action::release, 42}, 1));
  ASSERT_TRUE(other->flush());
  ASSERT_TRUE(other->wait(deadline));
  EXPECT_THAT(violations(), Contains(HasSubstr("was confirmed as locked, but is released")));
}

TEST_F(LoadOnServer, TheAuditFindsAServerRestartedOnAnOlderCopy) {
  set_up("grant", 100);
  const std::filesystem::path copy = server.folder() / "older";
  server.stop();
  std::filesystem::copy(server.data_folder(), copy, std::filesystem::copy_options::recursive);
  start_again();
  ASSERT_TRUE(load->run());
  restarted->stop(SIGKILL);
  std::filesystem::remove_all(server.data_folder());
  std::filesystem::rename(copy, server.data_folder());
  start_again();

  const auto found = load->audit();
  // Each order is missing, and its seats are free.
  EXPECT_EQ(found->count, 200);
  EXPECT_THAT(found->first, Contains(HasSubstr("but is missing")));
}

TEST_F(LoadOnServer, TheCommandReportsItsFiguresAsJson) {
  testing::UsherProcess command({"load", "stampede", "--requests", "400", "--seats", "20", "--json",
                                 "--server", to_string(server.address())});
  EXPECT_EQ(command.wait(), 0) << command.errors();
  for (const auto* part : {R"("status":"ok")", R"("granted":10,)", R"({"seat_taken":390})",
                           R"("violations":0)", "per_second", "p999_ms"}) {
    EXPECT_THAT(command.output(), HasSubstr(part));
  }
}

TEST_F(LoadOnServer, TheCommandNamesWhatIsWrongWithItsArguments) {
  const std::map<std::string, std::vector<std::string>> mistakes{
      {"choose from grant", {"riot"}},
      {"needs a --rate", {"grant", "--duration", "1s"}},
      {"not both", {"launch", "--duration", "1s", "--requests", "5"}},
      {"--rate must be from 1", {"launch", "--rate", "0"}},
      {"requests must be from 1", {"grant", "--requests", "0"}},
      {"such as 5%", {"queue", "--scripts", "0.05"}},
      {"from 0 to 100", {"queue", "--scripts", "101%"}},
      {"only for the workload queue", {"join", "--scripts", "5%"}},
      {"sets its own policy", {"queue", "--policy", "concert"}},
      {"concert sets its own policy", {"concert", "--policy", "cinema"}},
      {"only for the workload crowd", {"grant", "--watchers", "5"}},
      {"and no --requests", {"crowd", "--requests", "5"}},
      {"--waiting must be from 1", {"crowd", "--waiting", "0"}},
      {"from 2s to 4m", {"crowd", "--duration", "1h"}},
      {"needs --seats 14000", {"crowd", "--seats", "100"}},
      {"give --jwt-secret-file", {"crowd"}},
      {"give --seats", {"queue", "--requests", "5"}},
      {"must be even", {"grant", "--seats", "101"}}};
  for (auto [message, words] : mistakes) {
    words.insert(words.begin(), {"load", "--server", to_string(server.address())});
    testing::UsherProcess command(words);
    EXPECT_EQ(command.wait(), 2);
    EXPECT_THAT(command.errors(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace usher::bench
