#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Fairness : public BoxOffice {
 protected:
  void set(std::vector<msg::Setting> settings) {
    ASSERT_EQ(send(msg::UpdateShowing{.showing = "gala", .settings = std::move(settings)}).status,
              Status::ok);
  }
  msg::Lock on_phone(const std::string& buyer, std::vector<msg::Item> items) {
    msg::Lock request = lock_of(buyer, std::move(items));
    request.device = "phone";
    return request;
  }
};

TEST_F(Fairness, ADeviceCannotPassItsLimitByAnyRoute) {
  set({{"seats_per_device", "3"}});
  const Uuid lapsed = send(on_phone("a", {seats({0, 1})}))->order;
  jump(5min);
  const Uuid held = send(on_phone("b", {seats({2, 3})}))->order;

  const auto locked = send(on_phone("c", {floor(2)}));
  EXPECT_EQ(locked.status, Status::limit_exceeded);
  EXPECT_EQ(locked.refusal.limit, "seats_per_device");
  EXPECT_EQ(locked.refusal.allowed, 3);
  EXPECT_EQ(
      send(msg::Book{.order = random.uuid(), .buyer = "c", .items = {floor(2)}, .device = "phone"})
          .status,
      Status::limit_exceeded);
  EXPECT_EQ(send(msg::Sell{lapsed, "late", 9000}).refusal.refund->reason,
            RefundReason::limit_exceeded);
  EXPECT_EQ(send(msg::Swap{held, "b", 1, {seats({4, 5, 6, 7})}}).status, Status::limit_exceeded);
  EXPECT_EQ(send(msg::Swap{held, "b", 1, {seats({4, 5, 6})}}).status, Status::ok);
  send(msg::Release{held, "b"});
  EXPECT_EQ(send(on_phone("c", {floor(3)})).status, Status::ok);
}

TEST_F(Fairness, AnIdentityIsCountedButNeverStored) {
  set({{"seats_per_identity", "1"}, {"seats_per_address", "2"}});
  const auto ask = [&](const std::string& buyer, const std::string& identity) {
    msg::Lock request = lock_of(buyer, {floor(1)});
    request.identity = identity;
    request.address = "12 Harbour Road";
    return send(request).refusal.limit;
  };
  EXPECT_EQ(ask("a", "110101199003070000"), "");
  restart();
  EXPECT_EQ(ask("b", "110101199003070000"), "seats_per_identity");
  EXPECT_EQ(ask("b", "another"), "");
  EXPECT_EQ(ask("c", "a third"), "seats_per_address");
  for (const char* secret : {"110101199003070000", "Harbour"}) {
    EXPECT_EQ(text_of(journal).find(secret), std::string_view::npos);
  }
  std::string printed;
  ASSERT_TRUE(
      print_records(1, journal, [&](Sequence, const std::string& line) { printed += line; }));
  EXPECT_THAT(printed, HasSubstr(R"("secret":"hidden")"));
}

TEST_F(Fairness, NightsOfATourShareTheirLimits) {
  for (const char* night : {"friday", "saturday"}) {
    msg::AddShowing request = showing(night, {{"seats_per_buyer", "3"}, {"limit_scope", "group"}});
    request.group = "tour";
    send(request);
  }
  EXPECT_EQ(send(lock_of("li", {floor(2, "friday"), floor(2, "saturday")})).status,
            Status::limit_exceeded);
  const Uuid both = lock("li", {floor(2, "friday"), floor(1, "saturday")});
  EXPECT_EQ(send(lock_of("li", {floor(1, "saturday")})).status, Status::limit_exceeded);
  EXPECT_EQ(send(msg::Swap{both, "li", 1, {floor(2, "saturday")}}).status, Status::limit_exceeded);
  EXPECT_EQ(send(lock_of("li", {floor(4)})).status, Status::ok);
}

TEST_F(Fairness, TheBucketSaysWhenToRetryAndNeverStopsAResend) {
  set({{"locks_per_second", "2"}});
  const msg::Lock first = lock_of("li", {seats({0})});
  EXPECT_EQ(send(first).status, Status::ok);
  EXPECT_EQ(send(lock_of("li", {seats({0})})).status, Status::seat_taken);
  const auto third = send(lock_of("li", {seats({1})}));
  EXPECT_EQ(third.status, Status::rate_limited);
  EXPECT_EQ(third.refusal.limit, "locks_per_second");
  EXPECT_EQ(third.refusal.retry_after_ms, 500);
  EXPECT_EQ(send(first).status, Status::ok);
  EXPECT_EQ(send(lock_of("wu", {seats({2})})).status, Status::ok);
  jump(499ms);
  EXPECT_EQ(send(lock_of("li", {seats({1})})).status, Status::rate_limited);
  jump(1ms);
  EXPECT_EQ(send(lock_of("li", {seats({1})})).status, Status::ok);
}

TEST_F(Fairness, AbandonedLocksEarnAPauseEvenBeforeTheWheelHasTurned) {
  EXPECT_THAT(send(showing("odd", {{"abandon_limit", "2"}})).refusal.message,
              HasSubstr("needs an abandon_pause"));
  set({{"abandon_limit", "2"}, {"abandon_pause", "10m"}});
  send(msg::Release{lock("li", {seats({0})}), "li"});
  lock("li", {seats({0})});
  wait(5min);
  lock("li", {seats({0})});
  jump(5min);
  const auto paused = send(lock_of("li", {seats({1})}));
  EXPECT_EQ(paused.status, Status::rate_limited);
  EXPECT_EQ(paused.refusal.limit, "abandon_limit");
  EXPECT_EQ(paused.refusal.retry_after_ms, 600'000);
  restart();
  wait(10min - 1ms);
  EXPECT_EQ(send(lock_of("li", {seats({1})})).status, Status::rate_limited);
  jump(1ms);
  EXPECT_EQ(send(lock_of("li", {seats({1})})).status, Status::ok);
}

TEST_F(Fairness, ABanStopsNewSeatsAndLatePaymentsUntilItIsLiftedOrOver) {
  const Uuid order = send(on_phone("li", {seats({0})}))->order;
  EXPECT_EQ(send(msg::AddBan{.device = "phone", .reason = "script"})->by, "box-office");
  send(msg::AddBan{.buyer = "wu", .until_at = in_ms(1h)});
  EXPECT_EQ(send(msg::AddBan{.buyer = "wu", .device = "phone"}).status, Status::invalid_request);
  EXPECT_EQ(send(on_phone("xu", {seats({1})})).status, Status::banned);
  EXPECT_EQ(send(lock_of("wu", {seats({1})})).refusal.retry_after_ms, 3'600'000);
  EXPECT_EQ(send(msg::JoinQueue{"gala", "wu"}).status, Status::banned);
  const auto page = send(msg::ListBans{.limit = 1});
  EXPECT_EQ(page->bans.at(0).buyer, "wu");
  EXPECT_EQ(send(msg::ListBans{.after = page->next})->bans.at(0).device, "phone");

  jump(5min);
  EXPECT_EQ(send(msg::Sell{order, "late", 4500}).refusal.refund->reason, RefundReason::banned);
  wait(55min);
  send(msg::LiftBan{.device = "phone"});
  EXPECT_EQ(send(on_phone("wu", {seats({1})})).status, Status::ok);
  EXPECT_THAT(send(msg::ListBans{})->bans, IsEmpty());
}

TEST_F(Fairness, OverloadShedsNewLocksButNotPaymentsReleasesOrResends) {
  const msg::Lock first = lock_of("li", {seats({0})});
  send(first);
  const Uuid second = lock("wu", {seats({1})});
  context.overloaded = true;
  EXPECT_EQ(send(lock_of("xu", {seats({2})})).refusal.limit, "overload");
  EXPECT_EQ(send(first).status, Status::ok);
  EXPECT_EQ(send(msg::Sell{first.order, "pay", 4500}).status, Status::ok);
  EXPECT_EQ(send(msg::Release{second, "wu"}).status, Status::ok);
  EXPECT_EQ(send(msg::Book{random.uuid(), "xu", {seats({2})}, {}, "paid", 4500}).status,
            Status::ok);
}

TEST_F(Fairness, AFreeOnlyBookingNeverTakesAPricedSeat) {
  EXPECT_EQ(
      send(msg::Book{.order = random.uuid(), .buyer = "li", .items = {floor(1)}, .free_only = true})
          .status,
      Status::price_differs);
}

}  // namespace
}  // namespace usher::engine
