// Seasons: one order and one code for many games, giving back, and resale.

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class SeasonTickets : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    add_games(3);
  }

  void add_games(int count) {
    season_.showings.clear();
    for (int game = 1; game <= count; ++game) {
      msg::AddShowing request = showing("game-" + std::to_string(game));
      request.starts_at = to_ms(testing::kTestEpoch + game * 24h);
      season_.showings.push_back(send(request)->name);
    }
    season_.season = std::to_string(count) + " games";
    ASSERT_EQ(send(season_).status, Status::ok);
  }

  msg::Lock season_lock(msg::Item item) {
    msg::Lock request = lock_of("li", {std::move(item)});
    request.season = season_.season;
    return request;
  }

  Uuid buy_season(msg::Item item = seats({0}, "game-1")) {
    const auto locked = send(season_lock(std::move(item)));
    return send(msg::Sell{locked->order, "wx-1", locked->to_pay})->order;
  }

  Outcome<msg::Admission> scan(const std::string& code) {
    return send(msg::ScanTicket{code, random.uuid()});
  }

  msg::AddSeason season_{.prices = {{.amount = 10'000}}};
};

TEST_F(SeasonTickets, ThePriceIsSharedOverTheGames) {
  const auto order = send(season_lock(seats({0}, "game-2")));
  EXPECT_EQ(order->total, 10'000);
  ASSERT_THAT(order->items, SizeIs(3));
  EXPECT_EQ(order->items[0].shares[0], 3334);
  EXPECT_EQ(order->items[2].shares[0], 3333);
  wait(27h);
  EXPECT_EQ(send(season_lock({.best = msg::BestSeats{2}}))->total, 2 * 6666);
}

TEST_F(SeasonTickets, ItHasAtMostAHundredShowings) {
  add_games(100);
  EXPECT_THAT(send(season_lock({.best = msg::BestSeats{2}}))->items, SizeIs(100));
  EXPECT_THAT(send(season_lock(seats({30, 31}, "game-1")))->items, SizeIs(100));
  season_.season = "longer";
  season_.showings.emplace_back("gala");
  EXPECT_EQ(send(season_).refusal.limit, "showings_per_season");
}

TEST_F(SeasonTickets, OneCodeAdmitsOnceToEachGame) {
  const auto tickets = send(msg::GetTickets{buy_season()});
  const std::string code = tickets->tickets[0].code;
  EXPECT_EQ(tickets->tickets[2].code, code);
  wait(23h);
  const msg::ScanTicket first{code, random.uuid()};
  EXPECT_EQ(send(first)->showing, "game-1");
  EXPECT_EQ(scan(code).status, Status::already_scanned);
  wait(24h);
  EXPECT_EQ(send(first)->showing, "game-1");
  EXPECT_EQ(scan(code)->showing, "game-2");
  EXPECT_EQ(send(msg::UnscanTicket{code, random.uuid()})->showing, "game-2");

  const std::string fresh = send(msg::ReissueTicket{tickets->order, "li", code})->tickets[1].code;
  EXPECT_EQ(scan(code).status, Status::unknown_ticket);
  EXPECT_EQ(scan(fresh)->showing, "game-2");
}

TEST_F(SeasonTickets, AGameThatIsGivenBackIsPaidOutOnlyWhenItResells) {
  const Uuid order = buy_season();
  const std::string code = send(msg::GetTickets{order})->tickets[0].code;
  const msg::GiveBack give{order, "li", "game-1", {}, random.uuid()};
  EXPECT_THAT(send(give)->given_back_items, SizeIs(1));
  wait(23h);
  EXPECT_EQ(scan(code).status, Status::ticket_refunded);

  const Uuid other = lock("wu", {seats({0}, "game-1")});
  EXPECT_EQ(send(msg::Reclaim{order, "li", "game-1", {}, random.uuid()}).status,
            Status::seat_taken);
  wait(1s);
  EXPECT_THAT(refunds_due(), IsEmpty());
  send(msg::Sell{other, "wx-2", 4500});
  restart();
  wait(1ms);
  ASSERT_THAT(refunds_due(), SizeIs(1));
  EXPECT_EQ(std::pair(refunds_due()[0].reason, refunds_due()[0].amount),
            std::pair(RefundReason::resold, 3334L));
  EXPECT_THAT(send(give)->given_back_items, IsEmpty());
  for (const std::vector<msg::Item>& items : {std::vector<msg::Item>{}, {seats({0}, "game-1")}}) {
    EXPECT_EQ(send(msg::Reclaim{order, "li", "game-1", items, random.uuid()}).status,
              Status::seat_taken);
  }
}

TEST_F(SeasonTickets, TheHolderReclaimsAGameUntilSomeoneLocksIt) {
  const Uuid order = buy_season();
  const std::string code = send(msg::GetTickets{order})->tickets[0].code;
  const msg::GiveBack give{order, "li", "game-1", {}, random.uuid()};
  send(give);
  EXPECT_THAT(send(msg::Reclaim{order, "li", "game-1", {}, random.uuid()})->items, SizeIs(3));
  EXPECT_THAT(send(give)->items, SizeIs(3));
  wait(23h);
  EXPECT_EQ(scan(code).status, Status::ok);
}

TEST_F(SeasonTickets, ASeatOfAnAllocationGoesOnPublicSale) {
  msg::BlockSeats members{.allocation = "members"};
  for (const std::string& game : season_.showings) members.items.push_back({game, {0}, "floor", 1});
  send(members);
  msg::Lock request = season_lock(seats({0}, "game-1"));
  request.items.push_back(floor(1, "game-1"));
  request.allocation = "members";
  send(msg::Sell{request.order, "wx-1", send(request)->to_pay});
  send(msg::GiveBack{request.order, "li", "game-2", {}, random.uuid()});
  EXPECT_EQ(counts("game-2").free, 44);
}

TEST_F(SeasonTickets, ACancelledGameRefundsItsShareAlsoIfItWasGivenBack) {
  const Uuid order = buy_season(seats({0, 1}, "game-1"));
  send(msg::GiveBack{order, "li", "game-2", {seats({1}, "game-2")}, random.uuid()});
  send(msg::CancelShowing{"game-2"});
  wait(1ms);
  const auto after = send(msg::GetOrder{order});
  EXPECT_EQ(std::pair(after->state, after->refunded), std::pair(OrderState::sold, 6666L));
  EXPECT_THAT(after->given_back_items, IsEmpty());
}

TEST_F(SeasonTickets, AFreeGameThatIsGivenBackOutlastsTheRestAndEndsWithItsShowing) {
  send(msg::AddVoucher{.code = "GUEST", .off_share = 10'000});
  const Uuid order = random.uuid();
  send(msg::Book{.order = order,
                 .buyer = "li",
                 .items = {seats({0}, "game-1")},
                 .voucher = "GUEST",
                 .season = season_.season});
  send(msg::GiveBack{order, "li", "game-1", {}, random.uuid()});
  EXPECT_EQ(send(msg::Cancel{order, "li"})->state, OrderState::sold);
  EXPECT_EQ(send(msg::GetVoucher{"GUEST"})->used, 1);

  send(msg::CancelShowing{"game-1"});
  wait(1ms);
  EXPECT_THAT(send(msg::GetOrder{order})->given_back_items, IsEmpty());
  EXPECT_EQ(send(msg::GetVoucher{"GUEST"})->used, 0);
}

TEST_F(SeasonTickets, WhatWasKeptCanBePaidBackAfterTheLastGameHasResold) {
  const Uuid order = buy_season();
  send(msg::GiveBack{order, "li", "game-1", {}, random.uuid()});
  send(msg::RefundOrder{.refund = random.uuid(),
                        .order = order,
                        .items = {seats({0}, "game-2"), seats({0}, "game-3")},
                        .amount = 6000});
  send(msg::Sell{lock("wu", {seats({0}, "game-1")}), "wx-2", 4500});
  wait(1ms);
  EXPECT_EQ(send(msg::RefundOrder{.refund = random.uuid(), .order = order, .amount = 666}).status,
            Status::ok);
  EXPECT_EQ(send(msg::GetOrder{order})->refunded, 10'000);
}

TEST_F(SeasonTickets, APaymentForOneThatIsOverIsDueBackInItsCurrency) {
  wait(80h);
  const auto booked = send(msg::Book{.order = random.uuid(),
                                     .buyer = "li",
                                     .items = {seats({0}, "game-1")},
                                     .payment = "wx-1",
                                     .amount = 10'000,
                                     .season = season_.season});
  EXPECT_EQ(booked.refusal.refund->currency, "CNY");
}

TEST_F(SeasonTickets, AnUnpaidSeasonCannotGiveBack) {
  const auto booked = send(msg::Book{.order = random.uuid(),
                                     .buyer = "li",
                                     .items = {seats({0}, "game-1")},
                                     .season = season_.season});
  EXPECT_EQ(send(msg::GiveBack{booked->order, "li", "game-1", {}, random.uuid()}).refusal.message,
            "the season is not paid for yet");
}

}  // namespace
}  // namespace usher::engine
