#include <algorithm>
#include <set>

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Door : public BoxOffice {
 protected:
  std::vector<std::string> codes(const Uuid& order) {
    std::vector<std::string> all;
    const auto tickets = send(msg::GetTickets{order});
    for (const msg::Ticket& ticket : tickets->tickets) all.push_back(ticket.code);
    return all;
  }
  Outcome<msg::Admission> scan(const std::string& code, const std::string& at = "") {
    return send(msg::ScanTicket{code, random.uuid(), at});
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
  wait(242h);
  EXPECT_EQ(scan(all[1]).status, Status::too_late);
}

}  // namespace
}  // namespace usher::engine
