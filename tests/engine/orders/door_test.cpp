#include <algorithm>
#include <set>

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Door : public BoxOffice {
 protected:
  // Entry to the gala has just opened.
  void SetUp() override {
    BoxOffice::SetUp();
    wait(228h);
  }

  std::vector<std::string> codes(const Uuid& order) {
    std::vector<std::string> all;
    const auto tickets = send(msg::GetTickets{order});
    for (const msg::Ticket& ticket : tickets->tickets) all.push_back(ticket.code);
    return all;
  }
  Outcome<msg::Admission> scan(const std::string& code, const std::string& at = "") {
    return send(msg::ScanTicket{code, random.uuid(), at});
  }
  Outcome<msg::Admission> unscan(const std::string& code) {
    return send(msg::UnscanTicket{code, random.uuid()});
  }
};

TEST_F(Door, EachTicketAdmitsOnceAndAResendIsNotASecondScan) {
  const Uuid order = buy("li", {seats({0}), floor(2)}, "pay");
  const auto all = codes(order);
  EXPECT_THAT(std::set(all.begin(), all.end()), SizeIs(3));
  const msg::ScanTicket first{all[1], random.uuid()};
  const auto admitted = send(first);
  EXPECT_EQ(admitted->area, "floor");
  restart();
  wait(1min);
  EXPECT_EQ(codes(order), all);
  EXPECT_EQ(send(first).answer, admitted.answer);
  const auto second = scan(all[1]);
  EXPECT_EQ(second.status, Status::already_scanned);
  EXPECT_EQ(second.refusal.scanned_at, in_ms(-1min));
  EXPECT_EQ(second.refusal.area, "floor");
  EXPECT_EQ(scan(all[2]).status, Status::ok);
}

TEST_F(Door, OnlyTheOwnerOfASoldOrderGetsCodesAndNoNearMissIsOne) {
  EXPECT_EQ(send(msg::GetTickets{lock("wu", {seats({1})})}).status, Status::wrong_state);
  const Uuid order = buy("li", {seats({0})}, "pay");
  EXPECT_EQ(send(msg::GetTickets{order, "wu"}).status, Status::not_owner);
  const std::string code = codes(order).at(0);
  for (std::size_t at = 0; at < code.size(); ++at) {
    std::string near = code;
    near[at] = near[at] == '2' ? '4' : '2';
    EXPECT_EQ(scan(near).status, Status::unknown_ticket);
  }
  EXPECT_EQ(scan(code.substr(1)).status, Status::unknown_ticket);
  std::string small = code;
  std::ranges::transform(code, small.begin(), [](char letter) { return letter | 0x20; });
  EXPECT_EQ(scan(small).status, Status::ok);
}

TEST_F(Door, AReissueVoidsTheOldCodeOnceAndKeepsAScan) {
  const Uuid order = buy("li", {seats({0, 1})}, "pay");
  const auto old = codes(order);
  scan(old[1]);
  for (const std::string& code : old) send(msg::ReissueTicket{order, "li", code});
  const auto fresh = codes(order);
  EXPECT_EQ(send(msg::ReissueTicket{order, "li", old[0]})->tickets.at(0).code, fresh[0]);
  EXPECT_EQ(scan(old[0]).status, Status::unknown_ticket);
  EXPECT_EQ(scan(fresh[0]).status, Status::ok);
  EXPECT_EQ(scan(fresh[1]).status, Status::already_scanned);
}

TEST_F(Door, RefundsTakeUnscannedPlacesAndTheirCodesAreRefused) {
  const Uuid order = buy("li", {floor(2)}, "pay");
  const auto all = codes(order);
  scan(all[0]);
  send(msg::RefundOrder{random.uuid(), order, {floor(1)}});
  EXPECT_EQ(scan(all[1]).status, Status::ticket_refunded);
  EXPECT_THAT(codes(order), ElementsAre(all[0]));
}

TEST_F(Door, ARefundTakesTheUnscannedPlaceThoughItHadAnotherPrice) {
  const Uuid order = lock("li", {floor(1)});
  send(msg::UpdateShowing{.showing = "gala", .prices = {{"", 6000}}});
  ASSERT_EQ(send(msg::Swap{order, "li", 1, {floor(2)}})->total, 10500);
  ASSERT_EQ(send(msg::Sell{order, "pay", 10500}).status, Status::ok);
  const auto all = codes(order);
  scan(all[0]);
  send(msg::RefundOrder{random.uuid(), order, {floor(1)}});
  EXPECT_EQ(refunds_due().at(0).amount, 6000);
  EXPECT_EQ(scan(all[1]).status, Status::ticket_refunded);
}

TEST_F(Door, ASwapKeepsTheCodesOfKeptSeatsAndCannotRenewAUsedTicket) {
  const Uuid order = buy("li", {seats({0, 1})}, "pay");
  const auto old = codes(order);
  EXPECT_EQ(send(msg::Swap{order, "li", 2, {seats({1, 2})}}).status, Status::ok);
  EXPECT_EQ(scan(old[0]).status, Status::unknown_ticket);
  EXPECT_THAT(scan(old[1])->seats, ElementsAre(1));
  EXPECT_EQ(send(msg::Swap{order, "li", 3, {seats({5, 6})}}).status, Status::wrong_state);
}

TEST_F(Door, ATicketForAnotherNightStaysUnused) {
  add_showing("matinee");
  const auto all = codes(buy("li", {seats({0, 1})}, "pay"));
  EXPECT_EQ(scan(all[0], "matinee").refusal.showing, "gala");
  EXPECT_EQ(scan(all[0], "gala").status, Status::ok);
  wait(14h);
  EXPECT_EQ(scan(all[1]).status, Status::too_late);
}

TEST_F(Door, ATicketShowsItsShareOfTheTotal) {
  const msg::Book booking{random.uuid(), "li", {seats({0, 1})}, {{"coupon", -1001}}};
  ASSERT_EQ(send(booking)->total, 7999);
  send(msg::RefundOrder{random.uuid(), booking.order, {seats({0})}});
  EXPECT_EQ(send(msg::GetTickets{booking.order})->tickets.at(0).share, 3999);
}

TEST_F(Door, ASecondScanNamesTheSeat) {
  const std::string code = codes(buy("li", {seats({12})}, "pay")).at(0);
  scan(code);
  const msg::Refusal second = scan(code).refusal;
  EXPECT_EQ(second.showing, "gala");
  EXPECT_THAT(second.seats, ElementsAre(12));
  EXPECT_THAT(second.message, HasSubstr("B-3"));
}

TEST_F(Door, ATicketForNextWeekIsTooEarlyAndStaysUnused) {
  send(msg::UpdateShowing{.showing = "gala", .starts_at = in_ms(168h)});
  const std::string code = codes(buy("li", {seats({0})}, "pay")).at(0);
  const auto early = scan(code);
  EXPECT_EQ(early.status, Status::too_early);
  EXPECT_EQ(Duration(early.refusal.retry_after_ms), 156h);
  wait(156h - 1ms);
  EXPECT_EQ(scan(code, "gala").status, Status::too_early);
  wait(1ms);
  EXPECT_EQ(scan(code).status, Status::ok);
}

TEST_F(Door, EachTicketOfAPassAdmitsWhenItsOwnShowingSays) {
  add_showing("fair", {{"entry_before", "none"}});
  add_showing("talk", {{"entry_before", "0s"}});
  const auto all = codes(buy("li", {seats({0}, "fair"), seats({0}, "talk")}, "pay"));
  send(msg::UpdateShowing{.showing = "fair", .starts_at = in_ms(1000h)});
  EXPECT_EQ(scan(all[0]).status, Status::ok);
  EXPECT_EQ(scan(all[1]).status, Status::too_early);
  wait(12h);
  EXPECT_EQ(scan(all[1]).status, Status::ok);
}

TEST_F(Door, WhatAScannerPutsRoundACodeIsIgnoredWhereverOneIsRead) {
  const Uuid order = buy("li", {seats({0})}, "pay");
  const std::string code = codes(order).at(0);
  for (const std::string& read :
       {code + "\r", code + "\r\n", " " + code + "\t", "\2" + code + "\3"}) {
    EXPECT_EQ(scan(read).status, Status::ok);
    EXPECT_EQ(unscan(read).status, Status::ok);
  }
  EXPECT_EQ(scan(" \r\n").status, Status::unknown_ticket);
  EXPECT_NE(send(msg::ReissueTicket{order, "li", code + "\r"})->tickets.at(0).code, code);
}

TEST_F(Door, AnUndoneScanLeavesTheTicketAsIfUnused) {
  const Uuid order = send(msg::Book{random.uuid(), "li", {seats({0, 1})}})->order;
  const std::string code = codes(order).at(0);
  EXPECT_EQ(unscan(code).status, Status::wrong_state);
  const Uuid slip = scan(code)->scan;
  EXPECT_EQ(send(msg::Cancel{order, "li"}).status, Status::wrong_state);

  const auto undone = unscan(code);
  EXPECT_EQ(undone->scan, slip);
  EXPECT_THAT(undone->seats, ElementsAre(0));
  EXPECT_EQ(undone->scanned_at, 0);
  EXPECT_EQ(send(msg::GetTickets{order})->tickets.at(0).scanned_at, 0);
  EXPECT_EQ(send(msg::Swap{order, "li", 1, {seats({0, 2})}}).status, Status::ok);
  EXPECT_EQ(send(msg::Cancel{order, "li"}).status, Status::ok);
  EXPECT_EQ(unscan(code).status, Status::ticket_refunded);
}

TEST_F(Door, ALateResendOfAnUnscanLeavesTheNextScanStanding) {
  const std::string code = codes(buy("li", {seats({0})}, "pay")).at(0);
  const Uuid slip = scan(code)->scan;
  const msg::UnscanTicket undoing{code, random.uuid()};
  ASSERT_EQ(send(undoing).status, Status::ok);
  wait(1min);
  ASSERT_EQ(scan(code).status, Status::ok);
  restart();
  const auto again = send(undoing);
  EXPECT_EQ(again->scan, slip);
  EXPECT_EQ(again->scanned_at, in_ms(0s));
  EXPECT_EQ(scan(code).status, Status::already_scanned);
}

TEST_F(Door, ALateResendOfAnUndoneScanDoesNotUseTheTicketUp) {
  const Uuid order = buy("li", {seats({0})}, "pay");
  const std::string code = codes(order).at(0);
  const msg::ScanTicket first{code, random.uuid()};
  const msg::ScanTicket second{code, random.uuid()};
  for (const msg::ScanTicket& slip : {first, second}) {
    ASSERT_EQ(send(slip).status, Status::ok);
    ASSERT_EQ(unscan(code).status, Status::ok);
  }
  restart();
  EXPECT_EQ(send(first).status, Status::wrong_state);
  EXPECT_THAT(send(second).refusal.message, HasSubstr("undone"));
  EXPECT_EQ(scan(code).status, Status::ok);
}

TEST_F(Door, AnOrderKeepsOnlySoManyUndoneScans) {
  const std::string code = codes(buy("li", {seats({0})}, "pay")).at(0);
  for (int slip = 0; slip < 1000; ++slip) {
    scan(code);
    ASSERT_EQ(unscan(code).status, Status::ok);
  }
  EXPECT_EQ(scan(code).status, Status::ok);
  EXPECT_EQ(unscan(code).refusal.limit, "unscans_per_order");
}

}  // namespace
}  // namespace usher::engine
